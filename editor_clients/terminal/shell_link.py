"""Writes a Windows shortcut through the shell's own IShellLinkW, where scripts may be forbidden."""

import ctypes
import sys
import uuid
from pathlib import Path

_SHELL_LINK = "00021401-0000-0000-c000-000000000046"
_I_SHELL_LINK = "000214f9-0000-0000-c000-000000000046"
_I_PERSIST_FILE = "0000010b-0000-0000-c000-000000000046"
_IN_PROCESS = 1
# Places in the two interfaces' tables of methods.
_QUERY_INTERFACE, _SET_DESCRIPTION, _SET_ARGUMENTS, _SET_ICON, _SET_PATH = 0, 7, 11, 17, 20
_SAVE = 6


def write_shell_link(
    path: Path, program: Path, arguments: str, description: str, icon: Path
) -> None:
    """Raises `OSError`. For a process that is about to end, as it releases nothing."""
    if sys.platform == "win32":

        def call(instance: ctypes.c_void_p, index: int, *values: object) -> None:
            table = ctypes.cast(instance, ctypes.POINTER(ctypes.POINTER(ctypes.c_void_p)))[0]
            # Each argument is a pointer, a text or a small number, and so fits a pointer.
            kinds = [ctypes.c_void_p] * (len(values) + 1)
            ctypes.WINFUNCTYPE(ctypes.HRESULT, *kinds)(table[index])(instance, *values)

        kind, linking, saving = (
            uuid.UUID(name).bytes_le for name in (_SHELL_LINK, _I_SHELL_LINK, _I_PERSIST_FILE)
        )
        link, file = ctypes.c_void_p(), ctypes.c_void_p()
        ctypes.oledll.ole32.CoInitialize(None)
        ctypes.oledll.ole32.CoCreateInstance(kind, None, _IN_PROCESS, linking, ctypes.byref(link))
        call(link, _SET_PATH, str(program))
        call(link, _SET_ARGUMENTS, arguments)
        call(link, _SET_DESCRIPTION, description)
        call(link, _SET_ICON, str(icon), 0)
        call(link, _QUERY_INTERFACE, saving, ctypes.byref(file))
        call(file, _SAVE, str(path), 1)
