"""`apeqe shortcut`: an entry in the system's menu that starts the workbench without a terminal."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import platformdirs

from editor_clients.terminal.console import Terminal
from editor_clients.web.launch import STATIC

_ARGUMENTS = ("-P", "-m", "editor_clients.terminal.windowless")
"""With -P, nothing is imported from the folder that it happens to start in."""
_DESCRIPTION = "Review a translation"


def set_shortcut(remove: bool, terminal: Terminal) -> None:
    path, write, menu = _for_this_system()
    if remove:
        was_there = path.exists()
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        terminal.say(f"Removed {path}" if was_there else f"apeqe was not in {menu}.")
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    write(path)
    terminal.say(f"apeqe is now in {menu}: {path}")


def _for_this_system() -> tuple[Path, Callable[[Path], None], str]:
    if os.name == "nt":
        programs = (
            platformdirs.user_data_path(roaming=True) / "Microsoft/Windows/Start Menu/Programs"
        )
        return programs / "apeqe.lnk", _write_link, "the Start menu"
    if sys.platform == "darwin":
        return Path.home() / "Applications/apeqe.app", write_app, "your Applications folder"
    entry = platformdirs.user_data_path() / "applications/apeqe.desktop"
    return entry, _write_desktop_entry, "the applications menu"


def _write_desktop_entry(path: Path) -> None:
    """Its command is quoted once as a shell would, and once as a value of the file."""
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("%", "%%")
    values = {
        "Type": "Application",
        "Name": "apeqe",
        "Comment": _DESCRIPTION,
        "Exec": f'"{quoted}" {" ".join(_ARGUMENTS)} %f',
        "Icon": str(STATIC / "icon.svg"),
        "Terminal": "false",
        "Categories": "Office;Translation;",
    }
    lines = (f"{key}={value}".replace("\\", "\\\\") for key, value in values.items())
    path.write_text("\n".join(["[Desktop Entry]", *lines, ""]), "utf-8")


def write_app(path: Path) -> None:
    """Its script ends at once, or macOS would not run it again while the workbench runs."""
    script = path / "Contents/MacOS/apeqe"
    script.parent.mkdir(parents=True, exist_ok=True)
    command = shlex.join([sys.executable, *_ARGUMENTS])
    script.write_text(f"#!/bin/sh\nnohup {command} >/dev/null 2>&1 &\n", "utf-8")
    script.chmod(0o755)
    properties = {
        "CFBundleName": "apeqe",
        "CFBundleIdentifier": "apeqe.workbench",
        "CFBundleExecutable": script.name,
        "CFBundlePackageType": "APPL",
        "LSUIElement": True,
    }
    (path / "Contents/Info.plist").write_bytes(plistlib.dumps(properties))


def _write_link(path: Path) -> None:
    from editor_clients.terminal.shell_link import write_shell_link

    program = Path(sys.executable).with_name("pythonw.exe")
    icon = STATIC / "icon.ico"
    write_shell_link(path, program, subprocess.list2cmdline(_ARGUMENTS), _DESCRIPTION, icon)
