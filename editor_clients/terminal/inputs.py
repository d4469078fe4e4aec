"""Opens the files and folders that a command was given."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from apeqe_core.checker import reading_options
from apeqe_core.formats import (
    PAIRED_FORMATS,
    SUFFIXES,
    UNREAD_SUFFIXES,
    FormatError,
    OpenedFile,
    ReadOptions,
    UnknownFormatError,
    locate_source,
    open_file,
)
from apeqe_core.formats.options import matching_languages
from apeqe_core.formats.sources.marks import near_marks
from apeqe_core.languages import base_language
from apeqe_core.settings import Settings, SettingsError
from apeqe_core.windows import reachable
from editor_clients.terminal.console import Terminal
from editor_clients.terminal.options import Request
from editor_clients.terminal.outputs import is_report
from editor_clients.terminal.results import UnreadFile
from editor_clients.terminal.walking import walk

_NOT_BILINGUAL = "not a bilingual file"
_SUBTITLES = (".srt", ".vtt", ".sbv")
_FAILED = "see its error"


def read_options(request: Request, settings: Settings) -> ReadOptions:
    return reading_options(settings, request.encoding)


def open_requested(
    path: Path, request: Request, settings: Settings, terminal: Terminal
) -> OpenedFile:
    """Raises `FormatError` if nothing can be read. What else is amiss is told to the user."""
    opened = open_file(path, read_options(request, settings), request.source)
    for note in opened.document.notes:
        terminal.warn(f"{path}: {note}")
    return opened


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
            elif isinstance(found := _open_found(path, request, terminal, sources), UnreadFile):
                unread[real] = found
            elif found:
                yield found
        except (SettingsError, FormatError) as error:
            terminal.error(str(error))
            yield UnreadFile(str(path), _FAILED)
    yield from (file for real, file in unread.items() if real not in sources)


def _open_found(
    path: Path, request: Request, terminal: Terminal, sources: set[str]
) -> tuple[OpenedFile, Settings] | UnreadFile | None:
    """A file in a folder. None for one that is no job. Adds its source to `sources`."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx" and is_report(path):
        return None
    if suffix not in SUFFIXES and suffix not in PAIRED_FORMATS:
        kind = UNREAD_SUFFIXES.get(suffix)
        reason = f"{kind}, which apeqe does not read" if kind else _NOT_BILINGUAL
        return UnreadFile(str(path), reason, may_be_job=bool(kind))
    settings = request.settings_for(path)
    if os.path.realpath(path) in map(os.path.realpath, settings.files):
        return None
    location = None
    if suffix in PAIRED_FORMATS:
        options = read_options(request, settings)
        if (location := locate_source(path, options)) is None:
            return _without_source(path)
        wanted = options.wanted().target
        if location.is_source:
            return None
        sources.update(map(os.path.realpath, location.files))
        if wanted and not matching_languages([location.languages.target], wanted):
            return UnreadFile(str(path), f"not in {wanted}", may_be_job=False)
    try:
        return open_requested(path, request, settings, terminal), settings
    except UnknownFormatError:
        if location and suffix != ".xml":
            return _without_source(path)
        return UnreadFile(str(path), _NOT_BILINGUAL, may_be_job=suffix not in (".ts", ".xml"))


def _without_source(path: Path) -> UnreadFile | None:
    """It is named only if its ending or a language in its path suggests a translation."""
    languages = {base_language(mark.language) for mark in near_marks(path)}
    is_likely = languages - {"en"} or (not languages and path.suffix.lower() in _SUBTITLES)
    return UnreadFile(str(path), "no source was found for it") if is_likely else None


def _files(
    paths: Iterable[Path], on_error: Callable[[OSError], None]
) -> Iterator[tuple[Path, bool]]:
    """Each with whether it was named, rather than found in a folder."""
    for path in paths:
        if os.path.isdir(reachable(path)):  # noqa: PTH112 (is_dir raises where it may not look)
            yield from ((found, False) for found in walk(path, on_error))
        else:
            yield path, True
