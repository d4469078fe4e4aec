"""Which words of a translation are misspelt."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from apeqe_core.dictionaries.dictionary import Dictionary, script_of
from apeqe_core.dictionaries.installed import dictionaries_for
from apeqe_core.errors import ApeqeError
from apeqe_core.languages import likely_subtags
from apeqe_core.rules.options import RuleOptions
from apeqe_core.spans import OBJECT, Span

_MARKS = r"\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u200c\u200d"
_SIGNS = rf"[\w{_MARKS}{OBJECT}]+"
_WORD = re.compile(rf"{_SIGNS}(?:[-‐‑'’ʼ·]{_SIGNS})*")
_PART = re.compile(r"[^-‐‑]+")
_APOSTROPHE = re.compile("['’]")
_NOT_A_WORD = re.compile(rf"[\d_ºªᵒ{OBJECT}]")
_UNSPACED_SCRIPTS = frozenset({"Hans", "Hant", "Jpan", "Khmr", "Laoo", "Mymr", "Thai", "Tibt"})
_JOINING_NOUNS = frozenset({"af", "da", "de", "et", "is", "nb", "nl", "nn", "sv"})
_LONGEST_WORD = 50
_SHORTEST_STEM = 4
_LONGEST_ENDING = 4
_MOST_REMEMBERED = 500_000


class Speller:
    """Of one language. A word passes if any of its dictionaries has it."""

    def __init__(self, paths: Sequence[Path], joins_nouns: bool = False) -> None:
        self._joins_nouns = joins_nouns
        self._dictionaries: list[Dictionary] = []
        self.problem: str | None = None
        """Why a dictionary had to be left out."""
        self._right: set[str] = set()
        """Words that pass wherever they stand."""
        for path in paths:
            try:
                self._dictionaries.append(Dictionary(path))
            except ApeqeError as error:
                self.problem = str(error)

    def __bool__(self) -> bool:
        return bool(self._dictionaries)

    def misspellings(self, target: str, source: str, listed: frozenset[str]) -> Iterator[Span]:
        if len(self._right) > _MOST_REMEMBERED:
            self._right.clear()
        new = set(_WORD.findall(target)) - self._right
        self._right.update(word for word in new if self._passes(word))
        if new <= self._right:
            return
        given = _Given({word.casefold() for word in _words_and_parts(source)}, _folded(listed))
        transcribes = self._dictionaries[0].script not in map(script_of, set(source))
        for match in _WORD.finditer(target):
            if match[0] not in self._right and match[0].casefold() not in given:
                for part in _PART.finditer(target, *match.span()):
                    if not ((transcribes and _may_be_name(part)) or self._passes_here(part, given)):
                        yield Span(*part.span())

    def suggest(self, word: str) -> list[str]:
        return next(filter(None, (each.suggest(word) for each in self._dictionaries)), [])

    def _has(self, word: str) -> bool:
        word = word.replace("’", "'").replace("‑", "-").replace("‐", "-")
        return any(each.has(word) for each in self._dictionaries)

    def _passes(self, word: str) -> bool:
        """Also what is no ordinary word: `MP3`, `NATO`, `iPhone`, or one in another script."""
        if len(word) == 1 or len(word) > _LONGEST_WORD or self._has(word):
            return True
        return bool(_PART.fullmatch(word)) and (
            bool(_NOT_A_WORD.search(word))
            or any(letter.isupper() for letter in word[2 if word[0].isupper() else 1 :])
            or word.isupper()
            or self._dictionaries[0].script not in map(script_of, word)
            or (self._joins_nouns and self._is_compound(word))
        )

    def _is_compound(self, word: str) -> bool:
        """No dictionary can list them all: `Browserdaten`, `Kundgebungsrede`."""
        for at in range(_SHORTEST_STEM, len(word) - _SHORTEST_STEM + 1):
            head, tail = word[:at], word[at:]
            # A letter that is doubled by mistake must not make two words of one.
            is_joint = tail[0] != head[-1] and self._has(tail.title())
            if is_joint and (self._has(head) or self._has(head.removesuffix("s"))):
                return True
        return False

    def _passes_here(self, part: re.Match[str], given: "_Given") -> bool:
        word, text = part[0], part.string
        if self._passes(word) or self._is_given(word, given):
            return True
        before, after = text[part.start() - 1 : part.start()], text[part.end() : part.end() + 1]
        # `Abk.`, `dell'<b>`, `Verbindungs- und`, `-fehler`, `Datei(en)`, `PDF-ek`
        if after in (".", "-", "'", "’") and self._has(word + after):
            return True
        if after in ("'", "’") and len(word) <= _LONGEST_ENDING:
            return True
        if after == "-" and self._has(word.removesuffix("s")):
            return True
        if before and before in "-‐‑(/:*·" and part.start() > 1:
            is_ending = len(word) <= _LONGEST_ENDING and text[part.start() - 2] != " "
            if is_ending or self._has(word.title()):
                return True
        pieces = _APOSTROPHE.split(word)
        if len(pieces) > 1:  # `l'iPhone`, `Firefox'un`
            return any(len(each) > 2 and self._is_name(each, given) for each in pieces)
        return False

    def _is_name(self, word: str, given: "_Given") -> bool:
        return word.casefold() in given or (not word.islower() and self._passes(word))

    def _is_given(self, word: str, given: "_Given") -> bool:
        """As it is, inflected, or as the start of a compound: `Firefoxu`, `Firefoxbenutzer`."""
        if word.casefold() in given:
            return True
        for end in range(len(word) - 1, _SHORTEST_STEM - 1, -1):
            stem, rest = word[:end], word[end:]
            # What the dictionary has, it inflects by itself, and so `Informationn` is wrong.
            if stem.casefold() in given and not self._has(stem):
                return len(rest) <= _LONGEST_ENDING or self._has(rest.title())
        return False


def _may_be_name(word: re.Match[str]) -> bool:
    """By a capital inside a sentence, or one that another follows."""
    text = word.string
    before = text[max(0, word.start() - 3) : word.start()].rstrip(' «“„"(')
    is_inside = bool(before) and before[-1] not in ".!?"
    return word[0].istitle() and (is_inside or text[word.end() + 1 : word.end() + 2].isupper())


class _Given:
    """The source's words and the listed ones, in any case."""

    def __init__(self, *groups: Collection[str]) -> None:
        self._groups = groups

    def __contains__(self, word: str) -> bool:
        return any(word in group for group in self._groups)


def find_speller(language: str | None, options: RuleOptions) -> Speller:
    """It is false if the language has no dictionary."""
    return _find(language, options.dictionaries, options.downloaded)


@lru_cache(maxsize=64)
def _find(language: str | None, named: tuple[Path, ...], _downloaded: frozenset[str]) -> Speller:
    if not language or likely_subtags(language).script in _UNSPACED_SCRIPTS:
        return Speller(())
    joins_nouns = likely_subtags(language).language in _JOINING_NOUNS
    return _speller(tuple(dictionaries_for(language, named)), joins_nouns)


@lru_cache(maxsize=64)
def _speller(paths: tuple[Path, ...], joins_nouns: bool) -> Speller:
    return Speller(paths, joins_nouns)


@lru_cache(maxsize=8)
def _folded(listed: frozenset[str]) -> frozenset[str]:
    """A word that was added from a menu's text may have its accelerator in it."""
    texts = (re.sub("[&_~\xad]", "", entry) for entry in listed)
    return frozenset(word.casefold() for text in texts for word in _words_and_parts(text))


def _words_and_parts(text: str) -> list[str]:
    return _WORD.findall(text) + re.findall(_SIGNS, text)
