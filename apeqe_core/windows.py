"""What files need on Windows: long paths, access lists, and patience. Elsewhere it does nothing."""

import ctypes
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

_LONGEST_PLAIN_PATH = 220
"""Windows' limit is 260 characters. This leaves room for the names of backups and temporaries."""
_PAUSES_SECONDS = (0.05, 0.1, 0.25, 0.5, 1.0)
_ACCESS_LIST = 4
_READ, _WRITE_AND_DELETE = 0x80000000, 0x40010000
_SHARE_ALL, _OPEN_EXISTING = 7, 3


def extended(path: Path) -> Path:
    """The form of a path that has no limit of length."""
    if sys.platform != "win32":
        return path
    whole = os.path.abspath(path)  # noqa: PTH100 - the extended form may hold no `..`.
    if whole.startswith(("\\\\?\\", "\\\\.\\")):
        return path
    return Path(f"\\\\?\\UNC{whole[1:]}" if whole.startswith("\\\\") else f"\\\\?\\{whole}")


def reachable(path: Path) -> Path:
    """The path to use on the disk. It is not the one to show or compare."""
    is_long = sys.platform == "win32" and len(str(path.absolute())) > _LONGEST_PLAIN_PATH
    return extended(path) if is_long else path


def patiently(change: Callable[[], object]) -> None:
    """Virus scanners, indexers and cloud drives hold a new file for a moment."""
    for pause in _PAUSES_SECONDS if sys.platform == "win32" else ():
        try:
            change()
            return
        except PermissionError:
            time.sleep(pause)
    change()


def check_replaceable(path: Path) -> None:
    """Raises `OSError` if another program holds the file, or its access list forbids a change."""
    if sys.platform == "win32":
        os.close(_open(path, _WRITE_AND_DELETE))


def read_shared(path: Path) -> bytes:
    """Python's own way would keep other programs from renaming or deleting it meanwhile."""
    if sys.platform == "win32":
        with os.fdopen(_open(path, _READ), "rb") as file:
            return file.read()
    return path.read_bytes()


def copy_access_list(model: Path, path: Path) -> None:
    """A new file would get its folder's. Memory sticks have none, and some shares forbid this."""
    if sys.platform == "win32":
        security, size = ctypes.WinDLL("advapi32"), ctypes.c_ulong()
        security.GetFileSecurityW(str(model), _ACCESS_LIST, None, 0, ctypes.byref(size))
        found = ctypes.create_string_buffer(size.value)
        if security.GetFileSecurityW(str(model), _ACCESS_LIST, found, size, ctypes.byref(size)):
            security.SetFileSecurityW(str(path), _ACCESS_LIST, found)


if sys.platform == "win32":
    from msvcrt import open_osfhandle

    def _open(path: Path, rights: int) -> int:
        """A descriptor that holds the file against no other program."""
        create = ctypes.WinDLL("kernel32", use_last_error=True).CreateFileW
        create.restype = ctypes.c_ssize_t
        how = ctypes.c_ulong(rights), _SHARE_ALL, None, _OPEN_EXISTING, 0, None
        if (handle := create(str(path), *how)) == -1:
            raise ctypes.WinError(ctypes.get_last_error())
        return open_osfhandle(handle, os.O_NOINHERIT)
