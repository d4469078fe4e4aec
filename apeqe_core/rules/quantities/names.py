"""Looks up the names of units, scales, months and numbers in running text, however inflected."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from apeqe_core.spans import Span

_T = TypeVar("_T")

UNSPACED = r"\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af"
"""Scripts in which a name need not end at a space. Korean joins its particles to it."""
LETTER = rf"(?:[^\W\d_²³{UNSPACED}]|[\u0300-\u036f\u064b-\u0652\u0900-\u0963\u0981-\u0dff])"
_LETTERS = re.compile(f"{LETTER}*")
_ALIKE = str.maketrans("-‐‑’ʼµёأإآँ％٪＄￥￡＜＞／º˚", "   ''μеاااं%%$¥£<>/°°")
_HAS_ALIKE = re.compile(f"[{re.escape(''.join(map(chr, _ALIKE)))}]")
_OPTIONAL_MARKS = re.compile(r"[\u064b-\u0652\u093c]")
_LONGEST_SYMBOL = 3


def fold(text: str) -> str:
    """Of the same length, without what spellings of one name differ in."""
    if text.isascii():
        return text.lower().replace("-", " ")
    # Outside ASCII, translating all of a text is far slower.
    return _HAS_ALIKE.sub(lambda sign: sign[0].translate(_ALIKE), text.replace("İ", "i").lower())


def ending_length(text: str, at: int) -> int:
    """How many letters follow, in a script that sets its words apart."""
    return letters.end() - at if (letters := _LETTERS.match(text, at)) else 0


def is_word_end(text: str, at: int) -> bool:
    return ending_length(text, at - 1) <= 1


class Text:
    """Running text in a language."""

    __slots__ = ("folded", "language", "written")

    def __init__(self, written: str, language: str | None) -> None:
        self.written = written
        self.folded = fold(written)
        self.language = language


@dataclass(frozen=True, slots=True)
class Mention(Span, Generic[_T]):
    meanings: frozenset[_T]
    """All that the name may stand for, as `pound` does for a weight and for money."""


class Names(Generic[_T]):
    """Built from pairs of a name and a meaning. An earlier table hides a later one's names."""

    def __init__(self, *tables: Iterable[tuple[str, _T]], inflected: bool = True) -> None:
        self._meanings: dict[str, frozenset[_T]] = {}
        self._symbols: dict[str, frozenset[_T]] = {}
        """As they are written, since MB is not Mb."""
        self._inflected = inflected
        for table in reversed(tables):
            entries = [(variant, meaning) for name, meaning in table for variant in _variants(name)]
            meanings = _grouped((fold(name), meaning) for name, meaning in entries)
            self._meanings |= meanings
            # German's `nm` does not hide `Nm`.
            self._symbols = {
                symbol: own
                for symbol, own in self._symbols.items()
                if fold(symbol) not in meanings or (len(symbol) > 1 and not symbol.islower())
            }
            self._symbols |= _grouped(e for e in entries if len(e[0]) <= _LONGEST_SYMBOL)
        if inflected:
            stems = (
                (name[:-1], meaning)
                for name, meanings in self._meanings.items()
                for meaning in meanings
                if len(name) > 5 and not is_word_end(name, len(name) - 1)
            )
            self._meanings = _grouped(stems) | self._meanings
        lengths = _grouped((name[:2], len(name)) for name in self._meanings)
        self._lengths = {
            start: sorted(sizes | {1}, reverse=True) for start, sizes in lengths.items()
        }

    def __iter__(self) -> Iterator[str]:
        return iter(self._meanings)

    def at(self, text: Text, start: int, *, whole: bool = True) -> Mention[_T] | None:
        """The longest name that starts there. Unless `whole`, more letters may follow it."""
        folded = text.folded
        for length in self._lengths.get(folded[start : start + 2], (1,)):
            end = start + length
            if end <= len(folded) and (meanings := self._meanings.get(folded[start:end])):
                ending = max(0, ending_length(folded, end - 1) - 1) if whole else 0
                if length <= _LONGEST_SYMBOL:
                    # A lone letter in the other case is more likely a word, such as `a`.
                    is_letter = length == 1 and "a" <= folded[start] <= "z"
                    meanings = self._symbols.get(
                        text.written[start:end], None if is_letter else meanings
                    )
                if meanings and ending <= self._longest_ending(length):
                    return Mention(start, end + ending, meanings)
        return None

    def before(self, text: Text, end: int) -> Mention[_T] | None:
        """The longest name that ends there."""
        folded = text.folded
        for length in self._lengths_by_end.get(folded[end - 1 : end], ()):
            start = end - length
            meanings = self._meanings.get(folded[start:end]) if start >= 0 else None
            if meanings and (not start or is_word_end(folded, start)):
                return Mention(start, end, meanings)
        return None

    def starts(self, text: Text) -> list[int]:
        """Where a word begins as one of the names does."""
        return [match.start() for match in self._beginnings.finditer(text.folded)]

    def find_all(self, text: Text) -> Iterator[Mention[_T]]:
        done = 0
        for start in self.starts(text):
            if start >= done and (mention := self.at(text, start)):
                done = mention.end
                yield mention

    def _longest_ending(self, length: int) -> int:
        """Letters that a word may gain: `Tagen`, or as an adjective, `килограммовый`."""
        return 0 if length <= _LONGEST_SYMBOL or not self._inflected else 3 if length < 8 else 6

    @cached_property
    def _lengths_by_end(self) -> dict[str, list[int]]:
        lengths = _grouped((name[-1], len(name)) for name in self._meanings)
        return {last: sorted(sizes, reverse=True) for last, sizes in lengths.items()}

    @cached_property
    def _beginnings(self) -> re.Pattern[str]:
        return beginnings(self._meanings)


def beginnings(names: Iterable[str]) -> re.Pattern[str]:
    """Matches where a word of a folded text begins as one of the names does."""
    branches = []
    # With a plain first letter in each branch, the search skips all other places at once.
    for first, rests in _grouped((name[0], name[1:6]) for name in names).items():
        boundary = r"(?<![^\W\d_].)" if ending_length(first, 0) else ""
        branches.append(f"{re.escape(first)}{boundary}(?={'|'.join(map(re.escape, rests))})")
    return re.compile("|".join(branches) or "(?!)")


def _variants(name: str) -> set[str]:
    name = " ".join(re.sub("[\u200e\u200f\xad]", "", name).split())
    # The shortest abbreviations are words without their full stop.
    name = name.rstrip(".॰") if len(name) > _LONGEST_SYMBOL else name
    return {name, _OPTIONAL_MARKS.sub("", name)} - {""}


def _grouped(pairs: Iterable[tuple[str, _T]]) -> dict[str, frozenset[_T]]:
    groups: dict[str, set[_T]] = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return {key: frozenset(values) for key, values in groups.items()}
