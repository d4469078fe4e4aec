"""Keeps Python from two calls that Wine 8 lacks or gets wrong. It becomes `sitecustomize`."""

import _winapi
import ntpath

_MORE_DATA = 234
_final_path = ntpath._getfinalpathname


def _final_path_of_any_length(path: str) -> str:
    try:
        return _final_path(path)
    except OSError as error:
        if error.winerror != _MORE_DATA:
            raise
        return "\\\\?\\" + ntpath.abspath(path).removeprefix("\\\\?\\")


ntpath._getfinalpathname = _final_path_of_any_length
del _winapi.CopyFile2
