"""Where each platform keeps the source of a translation. Only names are looked at."""

import os
import re
from collections.abc import Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.sources.marks import Mark, find_marks, language_of, near_marks
from apeqe_core.formats.sources.patterns import source_by_pattern
from apeqe_core.languages import base_language, language_name, likely_subtags
from apeqe_core.pairs import Languages
from apeqe_core.windows import reachable

_NEUTRAL_NAMES = ("Base", "base", "default", "source", "templates")
_WITH_NEUTRAL_FILE = re.compile(
    r".*_\.properties|.*\.\.res[xw]|.*\.(?:srt|vtt|sbv)|.*_\.arb|.*\.i18n\.(?:json|ya?ml)"
    r"|.*(?:messages|strings|nls|l10n|i18n|translations?|locales?)[-_.]\.(?:json|ya?ml|properties)",
    re.IGNORECASE | re.DOTALL,
)
"""Names, less their language, whose source has none. Not so `tsconfig.es.json`."""
_FOR_TRANSLATIONS = re.compile(r"i18n|l10n|lang(?:uage)?s?|locales?|translations?", re.IGNORECASE)
"""Folders in which any name may have its source so."""
_OTHER_ENGLISH = ("en-GB", "eng", "en-CA", "en-AU", "en-001")
_SUBTITLES = (".srt", ".vtt", ".sbv")
_SUBTITLE_KIND = re.compile(r"\.(?:sdh|cc|forced)(?=\.(?:srt|vtt|sbv)\Z)", re.IGNORECASE)
"""Media players read it after the language. `sdh` is then not Southern Kurdish."""
_DEFAULT_LOCALE = re.compile(rb'"default_locale"\s*:\s*"([\w-]+)"')
_TEMPLATE = re.compile(rb"template-arb-file:\s*[\"']?[\w-]*?_([a-z]{2,3}(?:_[A-Z]\w+)?)\.arb")
_MAX_PROJECT_FILE = 2**20


class Location(NamedTuple):
    files: tuple[Path, ...]
    """The source, then any files that share its keys. None if the translation may hold it."""
    languages: Languages
    is_source: bool = False
    """Whether the file is itself what its neighbours translate."""


def locate_source(path: Path, options: ReadOptions) -> Location | None:
    """None if nothing suggests that the file is a translation."""
    path = Path(os.path.normpath(path.absolute()))
    if patterned := source_by_pattern(path, options.sources):
        source, target_lang = patterned
        location = named_source(path, source)
        languages = location.languages._replace(target=target_lang)
        return location._replace(languages=languages, is_source=source == path)
    marks = list(find_marks(path))
    if (kind := _SUBTITLE_KIND.search(path.name)) and "." in path.name[: kind.start()]:
        marks = [mark for mark in marks if mark.written != kind[0][1:]]
    for mark in marks:
        wanted = options.wanted().source or _declared_language(mark) or "en"
        for candidate, language in _candidates(mark, wanted):
            if _has_content(candidate):
                files = (candidate, *_sharing_keys(candidate))
                is_source = _has_content(path) and reachable(candidate).samefile(reachable(path))
                return Location(files, Languages(language, mark.language), is_source)
    own = next(filter(_may_hold_source, marks), None)
    return Location((), Languages(None, own.language)) if own else None


def source_state(path: Path, options: ReadOptions) -> Hashable:
    """Changes when a translation's source comes, goes or changes."""
    location = locate_source(path, options)
    try:
        found = [reachable(each).stat() for each in location.files] if location else []
    except (OSError, ValueError):
        found = []
    return location, tuple((each.st_size, each.st_mtime_ns) for each in found)


def named_source(path: Path, source: Path) -> Location:
    """Each one's language is the nearest mark in its path that the other's lacks."""
    ours, theirs = near_marks(path), near_marks(source)

    def own_language(marks: list[Mark], others: list[Mark]) -> str | None:
        shared = {mark.written for mark in others}
        return next((mark.language for mark in marks if mark.written not in shared), None)

    return Location((source,), Languages(own_language(theirs, ours), own_language(ours, theirs)))


def _candidates(mark: Mark, wanted: str) -> Iterator[tuple[Path, str | None]]:
    """Each with its language, if its name says."""
    is_usual = _WITH_NEUTRAL_FILE.fullmatch(mark.before + mark.after)
    is_neutral = not mark.below and (is_usual or _FOR_TRANSLATIONS.fullmatch(mark.folder.name))
    neutral = mark.unmarked() if is_neutral or mark.before == "values-" else None
    # Beside subtitles that name their language, one that does not may be in any.
    is_subtitle = mark.after.lower().endswith(_SUBTITLES)
    comes_first = mark.before == "values-" or (
        is_usual and not is_subtitle and not mark.after.endswith(".arb")
    )
    if neutral and comes_first:
        yield neutral, None
    for spelling in _spellings(wanted):
        for path in mark.namings(spelling):
            yield path, language_of(spelling)
    if neutral:
        yield neutral, None
    if not mark.before:
        yield from ((mark.naming(name), None) for name in _NEUTRAL_NAMES)
        yield mark.naming(f"{wanted}.default"), wanted  # As in a Shopify theme.
    if is_subtitle:
        yield from ((mark.naming(wanted).with_suffix(each), wanted) for each in _SUBTITLES)
    if _SUBTITLE_KIND.match(mark.after):
        yield from _candidates(mark._replace(after=_SUBTITLE_KIND.sub("", mark.after)), wanted)


def _spellings(tag: str) -> list[str]:
    base = base_language(tag)
    tags = [tag, base, f"{base}-{likely_subtags(tag).region}", *_OTHER_ENGLISH * (base == "en")]
    tags.append(language_name(tag))
    written = [form for each in tags for form in (each, each.replace("-", "_"))]
    cased = (form for each in written for form in (each, each.lower(), each.upper()))
    return list(dict.fromkeys(cased))


def _declared_language(mark: Mark) -> str | None:
    """By a browser extension's manifest, or a Flutter project's `l10n.yaml`."""
    if mark.folder.name == "_locales":
        pattern, files = _DEFAULT_LOCALE, [mark.folder.parent / "manifest.json"]
    elif mark.after.endswith(".arb"):
        pattern, files = _TEMPLATE, [each / "l10n.yaml" for each in mark.folder.parents[:4]]
    else:
        return None
    for file in filter(_has_content, files):
        try:
            with reachable(file).open("rb") as stream:
                found = pattern.search(stream.read(_MAX_PROJECT_FILE))
        except OSError:
            continue
        return language_of(found[1].decode()) if found else None
    return None


def _sharing_keys(source: Path) -> list[Path]:
    """Android joins the files of a folder, and its translations may be cut differently."""
    if source.parent.name != "values":
        return []
    names = ("strings.xml", "plurals.xml", "arrays.xml")
    return [p for name in names if name != source.name and _has_content(p := source.parent / name)]


def _may_hold_source(mark: Mark) -> bool:
    """Apple's and Laravel's keys are mostly the source itself, and Symfony's may be."""
    if base_language(mark.language) == "en":
        return False
    if mark.before:
        return mark.folder.name == "translations" and mark.after in (".yml", ".yaml")
    return mark.after == ".lproj" if mark.below else mark.after.lower() == ".json"


def _has_content(path: Path) -> bool:
    try:
        return reachable(path).is_file() and reachable(path).stat().st_size > 0
    except (OSError, ValueError):
        return False
