"""The folders of this computer, for the page's chooser: a browser tells a page no path."""

import os
import re
import string
from pathlib import Path

import platformdirs

from apeqe_core.errors import ApeqeError
from apeqe_core.formats import PAIRED_FORMATS, SUFFIXES
from apeqe_core.formats.previews import TABLE_SUFFIXES
from apeqe_core.windows import reachable
from lsp_server.workbench.messages import Entry, Folder

_SUFFIXES = {
    "job": {*SUFFIXES, *PAIRED_FORMATS},
    "glossary": {".tbx", ".xml", ".txt", *TABLE_SUFFIXES},
    "tm": SUFFIXES,
}
_HIDDEN = re.compile(r"[.$]|~\$")


def typed_path(text: str) -> Path:
    """Explorer's "Copy as path" puts quotes around it."""
    path = os.path.expanduser(text.strip().strip('"'))  # noqa: PTH111 - never raises.
    if "\0" in path or not os.path.exists(reachable(Path(path))):  # noqa: PTH110
        raise ApeqeError(f"There is no file or folder {path}")
    return Path(os.path.normpath(Path(path).absolute()))


def shown_path(path: Path | str) -> str:
    """From `~`, on the systems whose users know that sign."""
    home, text = os.path.expanduser("~"), str(path)  # noqa: PTH111
    is_below = os.name == "posix" and home != "/" and Path(text).is_relative_to(home)
    return f"~{text.removeprefix(home)}" if is_below else text


def browse(text: str, kind: str) -> Folder:
    """Without a path, the user's documents."""
    places = _places()
    path = typed_path(text or places[0].path)
    folder = path if os.path.isdir(reachable(path)) else path.parent  # noqa: PTH112
    try:
        with os.scandir(reachable(folder)) as listing:
            found = [Entry(e.name, str(folder / e.name), os.path.isdir(e)) for e in listing]  # noqa: PTH112
    except OSError as error:
        raise ApeqeError(f"{folder} cannot be opened: {error.strerror}") from None
    entries = [
        entry
        for entry in sorted(found, key=lambda each: (not each.is_folder, each.name.casefold()))
        if not _HIDDEN.match(entry.name)
        and (entry.is_folder or Path(entry.name).suffix.lower() in _SUFFIXES[kind])
    ]
    parent = None if folder.parent == folder else str(folder.parent)
    return Folder(
        shown_path(folder), parent, entries, places, None if folder == path else str(path)
    )


def _places() -> list[Entry]:
    drives = [f"{letter}:\\" for letter in string.ascii_uppercase[2:]] if os.name == "nt" else ["/"]
    places = {
        "Documents": platformdirs.user_documents_dir(),
        "Desktop": platformdirs.user_desktop_dir(),
        "Downloads": platformdirs.user_downloads_dir(),
        "Home": os.path.expanduser("~"),  # noqa: PTH111
        **{drive.rstrip("\\").replace("/", "Computer"): drive for drive in drives},
    }
    there = {name: path for name, path in places.items() if os.path.isdir(path)}  # noqa: PTH112
    return [Entry(name, shown_path(path), True) for name, path in there.items()]
