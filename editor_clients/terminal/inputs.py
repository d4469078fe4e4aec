"""Opens the files and folders that a command was given."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from apeqe_core.checker import reading_options
from apeqe_core.formats import FormatError, OpenedFile, ReadOptions, open_file
from apeqe_core.job_files import UnreadFile, open_found
from apeqe_core.settings import Settings, SettingsError
from apeqe_core.walking import walk
from apeqe_core.windows import reachable
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.options import Request

_FAILED = "see its error"


def read_options(request: Request, settings: Settings) -> ReadOptions:
    return reading_options(settings, request.encoding)


def open_requested(
    path: Path, request: Request, settings: Settings, terminal: Terminal
) -> OpenedFile:
    """Raises `FormatError` if nothing can be read. What else is amiss is told to the user."""
    opened = open_file(path, read_options(request, settings), request.source)
    _tell_notes(opened, terminal)
    return opened


def _tell_notes(opened: OpenedFile, terminal: Terminal) -> None:
    for note in opened.document.notes:
        terminal.warn(f"{opened.path}: {note}")


def open_all(
    paths: Iterable[Path], request: Request, terminal: Terminal, as_found: bool = False
) -> Iterator[tuple[OpenedFile, Settings] | UnreadFile]:
    """One at a time, and each once. A file that cannot be read does not stop the others.

    With `as_found`, a file that was named may be no job, like one in a folder.
    """
    files: dict[str, tuple[Path, bool]] = {}
    closed: list[OSError] = []
    for path, was_named in _files(paths, closed.append):
        if (real := os.path.realpath(path)) not in files or was_named:
            files[real] = files.get(real, (path,))[0], was_named
    for error in closed:
        terminal.error(f"{error.filename}: cannot be read: {error.strerror}")
        yield UnreadFile(str(error.filename), _FAILED)
    unread, sources = {}, set[str]()
    for real, (path, was_named) in files.items():
        try:
            if was_named and not (as_found and os.path.isfile(reachable(path))):  # noqa: PTH113
                settings = request.settings_for(path)
                yield open_requested(path, request, settings, terminal), settings
                continue
            found = open_found(path, request.settings_for, request.encoding, sources)
            if isinstance(found, UnreadFile):
                unread[real] = found
            elif found:
                _tell_notes(found[0], terminal)
                yield found
        except (SettingsError, FormatError) as error:
            terminal.error(str(error))
            yield UnreadFile(str(path), _FAILED)
    yield from (file for real, file in unread.items() if real not in sources)


def _files(
    paths: Iterable[Path], on_error: Callable[[OSError], None]
) -> Iterator[tuple[Path, bool]]:
    """Each with whether it was named, rather than found in a folder."""
    for path in paths:
        if os.path.isdir(reachable(path)):  # noqa: PTH112 (is_dir raises where it may not look)
            yield from ((found, False) for found in walk(path, on_error))
        else:
            yield path, True
