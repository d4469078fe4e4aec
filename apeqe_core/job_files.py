"""Which of the files in a folder are translations, and why the others are passed over."""

import os
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from apeqe_core.checker import reading_options
from apeqe_core.formats import (
    PAIRED_FORMATS,
    SUFFIXES,
    UNREAD_SUFFIXES,
    OpenedFile,
    UnknownFormatError,
    locate_source,
    open_file,
)
from apeqe_core.formats.options import language_tag, matching_languages
from apeqe_core.formats.sources.marks import near_marks
from apeqe_core.languages import base_language
from apeqe_core.settings import Settings
from apeqe_core.windows import reachable

REPORT_AUTHOR = "apeqe check"
_PROPERTIES = "docProps/core.xml"
_NOT_BILINGUAL = "not a bilingual file"
_SUBTITLES = (".srt", ".vtt", ".sbv")


@dataclass(frozen=True, slots=True)
class UnreadFile:
    path: str
    reason: str
    may_be_job: bool = True
    """Not so a picture or a program that lies beside the job."""


def is_report(path: Path) -> bool:
    """Whether it is an Excel report of ours, which looks much like a job."""
    try:
        with zipfile.ZipFile(reachable(path)) as archive, archive.open(_PROPERTIES) as member:
            return f">{REPORT_AUTHOR}</dc:creator>".encode() in member.read(2**16)
    except (OSError, KeyError, RuntimeError, zipfile.BadZipFile):
        return False


def open_found(
    path: Path, settings_for: Callable[[Path], Settings], encoding: str | None, sources: set[str]
) -> tuple[OpenedFile, Settings] | UnreadFile | None:
    """A file in a folder. None for one that is no job. Adds its source to `sources`."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx" and is_report(path):
        return None
    if suffix not in SUFFIXES and suffix not in PAIRED_FORMATS:
        kind = UNREAD_SUFFIXES.get(suffix)
        reason = f"{kind}, which apeqe does not read" if kind else _NOT_BILINGUAL
        return UnreadFile(str(path), reason, may_be_job=bool(kind))
    settings = settings_for(path)
    if os.path.realpath(path) in map(os.path.realpath, settings.files):
        return None
    options, location = reading_options(settings, encoding), None
    if suffix in PAIRED_FORMATS:
        if (location := locate_source(path, options)) is None:
            return _without_source(path)
        if location.is_source:
            return None
        sources.update(map(os.path.realpath, location.files))
        wanted = settings.target_lang or settings.only_lang
        if other := _in_other_language(path, [location.languages.target], wanted):
            return other
    try:
        opened = open_file(path, options)
    except UnknownFormatError:
        if location and suffix != ".xml":
            return _without_source(path)
        return UnreadFile(str(path), _NOT_BILINGUAL, may_be_job=suffix not in (".ts", ".xml"))
    targets = {segment.pair.target_lang for segment in opened.document.segments} - {None}
    return _in_other_language(path, [*targets], settings.only_lang) or (opened, settings)


def _in_other_language(path: Path, own: list[str | None], chosen: str | None) -> UnreadFile | None:
    wanted = language_tag(chosen)
    if wanted and own and not matching_languages(own, wanted):
        return UnreadFile(str(path), f"not in {wanted}", may_be_job=False)
    return None


def _without_source(path: Path) -> UnreadFile | None:
    """It is named only if its ending or a language in its path suggests a translation."""
    languages = {base_language(mark.language) for mark in near_marks(path)}
    is_likely = languages - {"en"} or (not languages and path.suffix.lower() in _SUBTITLES)
    return UnreadFile(str(path), "no source was found for it") if is_likely else None
