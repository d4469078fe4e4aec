"""The places in a path that name a language: `de.json`, `app_pt_BR.arb`, `values-zh-rCN/`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from apeqe_core.languages import base_language, normalize_language

_TAG = re.compile(
    r"(?P<code>[a-z]{2,3})(?:[-_](?:latn|cyrl|hans|hant|arab|deva|guru|mong|chs|cht))?"
    r"(?:[-_](?:r?[a-z]{2}|[0-9]{3}))?(?:[-_@](?:valencia|latin|formal|informal))?|[a-z]{4,12}",
    re.IGNORECASE | re.ASCII,
)
_WORD = re.compile(r"[^-_.@ ()\[\]]+")
_ANDROID = re.compile(r"values-(?:b\+([a-zA-Z0-9+]+)|([a-z]{2,3}(?:-r[A-Z]{2})?))(?:-.+)?")
_NO_LANGUAGES = frozenset({"src", "app", "res", "lib", "bin", "web", "api", "root"})
_MOST_WORDS = 3
_MOST_FOLDERS = 8


class Mark(NamedTuple):
    folder: Path
    before: str
    written: str
    after: str
    """The three make up the name of something in the folder."""
    below: tuple[str, ...]
    """The rest of the path, if that is a folder."""
    language: str

    def naming(self, language: str) -> Path:
        return self.folder.joinpath(self.before + language + self.after, *self.below)

    def namings(self, language: str) -> Iterator[Path]:
        """A path may name its language twice, as `de/app_de.json` does."""
        path = self.naming(language)
        yield path
        if self.below and self.written in path.stem:
            word = rf"(?<![^-_.]){re.escape(self.written)}(?![^-_.])"
            yield path.with_stem(re.sub(word, language, path.stem))

    def unmarked(self) -> Path | None:
        """The path without the language and the sign before it, or the brackets around it."""
        if self.before.endswith(("(", "[")) and self.after.startswith((")", "]")):
            stem, after = self.before[:-1].rstrip(" ._"), self.after[1:]
        else:
            stem, after = self.before[:-1], self.after
        return self.folder.joinpath(stem + after, *self.below) if stem else None


@lru_cache(maxsize=1024)
def language_of(written: str) -> str | None:
    """Stricter than for what is declared a language: ISO 639-3 has a code for most short words."""
    from babel import localedata

    tag = _TAG.fullmatch(written)
    if tag is None or written.lower() in _NO_LANGUAGES:
        return None
    language = normalize_language(re.sub("[-_@](in)?formal", "", written))
    base = base_language(language or "")
    return language if language and (len(base) == 2 or localedata.exists(base)) else None


def find_marks(path: Path) -> Iterator[Mark]:
    """The likeliest first: from the file's name outwards, and from the end of each name."""
    yield from _in_name(path.parent, path.name, len(path.stem), ())
    for folder in path.parents[:-1][:_MOST_FOLDERS]:
        below = path.relative_to(folder).parts
        if android := _ANDROID.fullmatch(folder.name):
            if language := language_of((android[1] or android[2]).replace("+", "-")):
                yield Mark(folder.parent, "values-", folder.name[7:], "", below, language)
        else:
            yield from _in_name(folder.parent, folder.name, len(folder.name), below)


def near_marks(path: Path) -> list[Mark]:
    """Those in the names of the file and of the two folders around it."""
    return [mark for mark in find_marks(path.absolute()) if len(mark.below) < 3]


def _in_name(folder: Path, name: str, length: int, below: tuple[str, ...]) -> Iterator[Mark]:
    words = list(_WORD.finditer(name, 0, length))
    for last in reversed(range(len(words))):
        is_region = False
        for word in words[max(last + 1 - _MOST_WORDS, 0) : last + 1]:
            start, end = word.start(), words[last].end()
            written = name[start:end]
            if not (is_region and written.isupper()) and (language := language_of(written)):
                yield Mark(folder, name[:start], written, name[end:], below, language)
                is_region = True
