"""What the tests do otherwise on Windows, and those that cannot run there."""

import fnmatch
import signal
import subprocess
import sys

import pytest

WINDOWS = sys.platform == "win32"

_MSGFMT = "its oracle is GNU's msgfmt"
NOT_ON_MACOS = {
    "formats/test_files.py::test_an_interrupted_save*fsync-kill": "it has no unnamed files",
}
NOT_ON_WINDOWS = NOT_ON_MACOS | {
    "formats/test_msgfmt.py::test_no_typing_gives": _MSGFMT,
    "formats/test_msgfmt.py::test_only_a_mismatch": _MSGFMT,
    "formats/test_msgfmt.py::test_a_plural_is_confirmed": _MSGFMT,
    "formats/test_properties.py::test_a_fixed_po_file_passes_msgfmt": _MSGFMT,
    "formats/test_real_files.py::test_fixed_catalogues_pass_msgfmt": _MSGFMT,
    "rules/test_format_oracles.py::test_msgfmt": _MSGFMT,
    "terminal/test_fix.py::test_a_word_wrapped_across_lines": _MSGFMT,
    "rules/test_format_oracles.py::test_what_icu_rejects": "its oracle is Linux's ICU library",
    "formats/test_files.py::test_permissions_and_symbolic": "it has no modes, and Wine no links",
    "formats/test_files.py::test_a_write_that_fails_half_way": "it has no limit on a file's size",
    "memory/test_storage.py::test_a_file_that_is_deleted_while_open": "it deletes no open database",
    "server/documents/test_memory.py::test_saving_and_quitting*signal": "it has no SIGTERM",
    "terminal/test_console.py::test_a_terminal_gets_colour": "it has no POSIX pseudo-terminals",
}


def skip_what_cannot_run(items):
    skipped = {"win32": NOT_ON_WINDOWS, "darwin": NOT_ON_MACOS}.get(sys.platform, {})
    for pattern, reason in skipped.items():
        for item in items:
            if fnmatch.fnmatchcase(item.nodeid, f"tests/{pattern}*"):
                item.add_marker(pytest.mark.skip(f"{item.originalname}: {reason}"))


OWN_CONSOLE = {"creationflags": subprocess.CREATE_NO_WINDOW} if WINDOWS else {}
"""For `Popen`: Ctrl+C goes to every program in a console."""
_PRESS = """
import ctypes, sys
kernel = ctypes.WinDLL("kernel32")
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1]))
kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def press_ctrl_c(process):
    """It was started with `OWN_CONSOLE`."""
    if WINDOWS:
        subprocess.run([sys.executable, "-c", _PRESS, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)
