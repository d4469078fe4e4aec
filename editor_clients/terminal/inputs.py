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
from apeqe_core.settings import Settings, SettingsError
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.options import Request
from editor_clients.terminal.results import counted


def read_options(request: Request, settings: Settings) -> ReadOptions:
    return ReadOptions(settings.source_lang, settings.target_lang, encoding=request.encoding)


def open_requested(
    path: Path, request: Request, settings: Settings, terminal: Terminal
) -> OpenedFile:
    """Raises `FormatError` if nothing can be read. What else is amiss is told to the user."""
    opened = open_file(path, read_options(request, settings), request.source)
    for note in opened.document.notes:
        terminal.warn(f"{path}: {note}")
    return opened


def open_all(
    paths: Iterable[Path], request: Request, terminal: Terminal
) -> Iterator[tuple[OpenedFile, Settings]]:
    """One at a time, and each once. A file that cannot be read does not stop the others."""
    seen, passed_over = set(), 0
    for path, was_named in _files(paths, terminal):
        if (real := os.path.realpath(path)) in seen:
            continue
        seen.add(real)
        try:
            settings = request.settings_for(path)
            if was_named or real not in map(os.path.realpath, settings.glossary):
                yield open_requested(path, request, settings, terminal), settings
        except SettingsError as error:
            terminal.error(str(error))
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
