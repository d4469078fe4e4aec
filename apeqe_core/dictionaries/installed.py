"""Finds the dictionaries on this machine, and chooses among them for a language."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from glob import escape, glob
from pathlib import Path
from typing import TypeVar

from apeqe_core.languages import likely_subtags, normalize_language, stated_subtags
from apeqe_core.paths import model_dir

_T = TypeVar("_T")

_SYSTEM_FOLDERS = (
    "$APPDATA/OmegaT/spelling",
    "$ProgramFiles/LibreOffice/share/extensions/dict-*",
    "~/Library/Spelling",
    "/Library/Spelling",
    "/Applications/LibreOffice.app/Contents/Resources/extensions/dict-*",
    "~/.local/share/hunspell",
    "/usr/local/share/hunspell",
    "/usr/share/hunspell",
    "/usr/share/myspell",
)
_NAME = re.compile(r"([a-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_][A-Z]{2})?(?:-valencia)?)(?:[-_.].*)?")
_SPELLED_BY_REGION = {"en": ("US", "GB"), "pt": ("BR", "PT")}
"""Languages in which one region's dictionary would flag another's right words."""
_WITHOUT_SHARP_S = ("CH", "LI")


def download_folder() -> Path:
    return model_dir() / "dictionaries"


def downloaded_dictionaries() -> frozenset[str]:
    """Changes when one is downloaded or removed."""
    return frozenset(glob("*/*.dic", root_dir=download_folder()))  # noqa: PTH207


def language_of(path: Path) -> str | None:
    """By the file's name, such as `de_DE_frami.dic`."""
    return normalize_language(name[1]) if (name := _NAME.fullmatch(path.stem)) else None


def installed_dictionaries() -> dict[str, Path]:
    """A `.dic` file for each language. One that apeqe has downloaded comes first."""
    found: dict[str, Path] = {}
    for folder in _folders():
        for path in sorted(folder.glob("*.dic"), key=lambda path: (len(path.name), path.name)):
            if (language := language_of(path)) and os.path.isfile(path.with_suffix(".aff")):  # noqa: PTH113
                found.setdefault(language, path)
    return found


def dictionaries_for(language: str, named: Iterable[Path] = ()) -> list[Path]:
    """Those that the settings name for it, else the installed ones."""
    own = {language_of(path) or language: path for path in named}
    return choose(language, own) or choose(language, installed_dictionaries())


def choose(language: str, offered: Mapping[str, _T]) -> list[_T]:
    """The best by its language tag. English or Portuguese of no region gets both spellings."""
    wanted = likely_subtags(language)
    if language in offered:
        return [offered[language]]
    by_region = {
        tags.region: each
        for tag, each in sorted(offered.items(), key=lambda item: -len(item[0]))
        if (tags := likely_subtags(tag))._replace(region=wanted.region) == wanted
    }
    regions = _SPELLED_BY_REGION.get(wanted.language)
    if regions and not stated_subtags(language).region:
        return [by_region[region] for region in regions if region in by_region]
    if wanted.region in by_region:
        return [by_region[wanted.region]]
    if regions:
        return (
            [by_region[regions[1]]]
            if regions[1] in by_region and wanted.region != regions[0]
            else []
        )
    usual = likely_subtags(f"{wanted.language}-{wanted.script}").region
    return [
        by_region[region]
        for region in sorted(by_region, key=lambda region: region != usual)
        if wanted.language != "de"
        or (region in _WITHOUT_SHARP_S) == (wanted.region in _WITHOUT_SHARP_S)
    ][:1]


def _folders() -> Iterator[Path]:
    """Hunspell's `DICPATH` takes the place of the system's folders."""
    patterns = [os.path.join(escape(str(download_folder())), "*")]  # noqa: PTH118
    if (chosen := os.environ.get("DICPATH")) is None:
        patterns += (os.path.expanduser(os.path.expandvars(each)) for each in _SYSTEM_FOLDERS)  # noqa: PTH111
    else:
        patterns += map(escape, filter(None, chosen.split(os.pathsep)))
    for pattern in patterns:
        yield from map(Path, sorted(glob(pattern)))  # noqa: PTH207
