"""Opens the files and folders that a command was given."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from apeqe_core.formats import (
    SUFFIXES,
    FormatError,
    OpenedFile,
    ReadOptions,
    UnknownFormatError,
    open_file,
)
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.options import Request
from editor_clients.terminal.results import counted


def open_requested(path: Path, request: Request, terminal: Terminal) -> OpenedFile:
    """Raises `FormatError` if nothing can be read. What else is amiss is told to the user."""
    settings = request.settings
    options = ReadOptions(settings.source_lang, settings.target_lang, encoding=request.encoding)
    opened = open_file(path, options, request.source)
    for note in opened.document.notes:
        terminal.warn(f"{path}: {note}")
    return opened


def open_all(paths: Iterable[Path], request: Request, terminal: Terminal) -> Iterator[OpenedFile]:
    """One at a time, and each once. A file that cannot be read does not stop the others."""
    seen, passed_over = set(), 0
    for path, was_named in _files(paths, terminal):
        if (real := os.path.realpath(path)) in seen:
            continue
        seen.add(real)
        try:
            yield open_requested(path, request, terminal)
        except FormatError as error:
            if was_named or not isinstance(error, UnknownFormatError):
                terminal.error(str(error))
            else:
                passed_over += 1
    if passed_over:
        terminal.warn(f"passed over {counted(passed_over, 'file')} with no bilingual text")


def _files(paths: Iterable[Path], terminal: Terminal) -> Iterator[tuple[Path, bool]]:
    """Each with whether it was named, rather than found in a folder."""

    def unreadable(error: OSError) -> None:
        terminal.error(f"{error.filename}: cannot be read: {error.strerror}")

    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where it may not look)
            yield path, True
            continue
        for folder, inner, names in os.walk(path, onerror=unreadable):
            inner[:] = sorted(n for n in inner if not n.startswith(".") and n != "node_modules")
            for name in sorted(names):
                if Path(name).suffix.lower() in SUFFIXES and not name.startswith("."):
                    yield Path(folder, name), False
