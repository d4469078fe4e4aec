"""Opens the files and folders that a command was given."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from apeqe_core.formats import (
    SUFFIXES,
    UNREAD_SUFFIXES,
    FormatError,
    OpenedFile,
    ReadOptions,
    UnknownFormatError,
    open_file,
)
from apeqe_core.settings import Settings, SettingsError
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.options import Request
from editor_clients.terminal.results import UnreadFile

_NO_JOB = re.compile(r"\..*|.*\.bak\d*|apeqe\.toml|Thumbs\.db|desktop\.ini|~\$.*", re.DOTALL)
"""Hidden files, our own, and those that Windows and Office leave."""
_NOT_BILINGUAL = "not a bilingual file"
_FAILED = "see its error"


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
) -> Iterator[tuple[OpenedFile, Settings] | UnreadFile]:
    """One at a time, and each once. A file that cannot be read does not stop the others."""
    files: dict[str, tuple[Path, bool]] = {}
    closed: list[OSError] = []
    for path, was_named in _files(paths, closed.append):
        if (real := os.path.realpath(path)) not in files or was_named:
            files[real] = files.get(real, (path,))[0], was_named
    for error in closed:
        terminal.error(f"{error.filename}: cannot be read: {error.strerror}")
        yield UnreadFile(str(error.filename), _FAILED)
    for real, (path, was_named) in files.items():
        suffix = path.suffix.lower()
        if not (was_named or suffix in SUFFIXES):
            kind = UNREAD_SUFFIXES.get(suffix)
            reason = f"{kind}, which apeqe does not read" if kind else _NOT_BILINGUAL
            yield UnreadFile(str(path), reason, may_be_job=bool(kind))
            continue
        try:
            settings = request.settings_for(path)
            if was_named or real not in map(os.path.realpath, settings.glossary):
                yield open_requested(path, request, settings, terminal), settings
        except (SettingsError, FormatError) as error:
            if was_named or not isinstance(error, UnknownFormatError):
                terminal.error(str(error))
                yield UnreadFile(str(path), _FAILED)
            else:
                yield UnreadFile(str(path), _NOT_BILINGUAL, may_be_job=suffix != ".ts")


def _files(
    paths: Iterable[Path], on_error: Callable[[OSError], None]
) -> Iterator[tuple[Path, bool]]:
    """Each with whether it was named, rather than found in a folder."""
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where it may not look)
            yield path, True
            continue
        for folder, inner, names in os.walk(path, onerror=on_error):
            inner[:] = sorted(n for n in inner if not n.startswith(".") and n != "node_modules")
            for name in sorted(names):
                if not _NO_JOB.fullmatch(name):
                    yield Path(folder, name), False
            # A link to a folder is not followed, and so counts as a file that was not read.
            links = filter(Path.is_symlink, (Path(folder, name) for name in inner))
            yield from ((link, False) for link in links)
