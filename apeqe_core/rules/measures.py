"""What a number counts: the scale, unit or currency beside it, in CLDR's words for a language."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from babel import Locale
from babel.units import format_unit

from apeqe_core.rules.numerals import find_locale
from apeqe_core.spans import Span

_LONGEST_NAME = 30
_LONGEST_ENDING = 3
"""Letters that a name may gain by inflection: `Tage`, `Tagen`."""
_LENGTHS: tuple[Literal["long", "short"], ...] = ("long", "short")
_AMOUNTS = (1, 2, 5)
"""Enough for the plural forms of most languages."""
_LETTERS = re.compile(r"[A-Za-z\xc0-\u052f]*")
_LINK = re.compile(r"[ -]?(?:(?:de|of|di) |d['’])?")
_WORD = re.compile(r"[^\W\d_]+")
_RATE_WORDS = 3
_PERIOD = re.compile("duration-(?:second|minute|hour|day|week|month|year)")
_SIGN_BEFORE = re.compile(r"(\b[A-Z]{3}|\S) ?$")

Names = Mapping[str, frozenset[str]]
"""The things that each name, in lower case, may stand for."""


class Measure(NamedTuple):
    """Each is empty where nothing is known to stand there."""

    scales: frozenset[str]
    """Powers of ten."""
    units: frozenset[str]


def find_measure(text: str, number: Span, language: str | None) -> Measure:
    scales, end = _name_at(text, number.end, _names(_scales, language))
    units = _name_at(text, end, _names(_units, language))[0]
    if before := _SIGN_BEFORE.search(text, max(0, number.start - 5), number.start):
        sign = before[1]
        if len(sign) > 1 or sign == "%" or unicodedata.category(sign) == "Sc":
            units = _names(_units, language).get(sign.lower()) or units
    return Measure(scales, units)


def find_periods(text: str, number: Span, language: str | None) -> set[str]:
    """The units of time that follow it closely, as in `2 hours a day` or `$10/month`."""
    words = islice(_WORD.finditer(text, number.end, number.end + 2 * _LONGEST_NAME), _RATE_WORDS)
    names = _names(_units, language)
    units = (_name_at(text, word.start(), names)[0] for word in words if len(word[0]) > 2)
    return {unit for found in units for unit in found if _PERIOD.fullmatch(unit)}


def _name_at(text: str, at: int, names: Names) -> tuple[frozenset[str], int]:
    """The longest name there, and where it ends."""
    start = link.end() if (link := _LINK.match(text, at)) else at
    for end in range(min(len(text), start + _LONGEST_NAME), start, -1):
        if meanings := names.get(name := text[start:end].lower()):
            ending = len(letters[0]) if (letters := _LETTERS.match(text, end)) else 0
            is_word = bool(_LETTERS.fullmatch(name[-1]))
            if not is_word or ending <= (_LONGEST_ENDING if len(name) > 3 else 0):
                return meanings, end + ending * is_word
    return frozenset(), at


@lru_cache(maxsize=32)
def _names(entries: Callable[[Locale], Iterator[tuple[str, str]]], language: str | None) -> Names:
    """English's too, whose symbols are written everywhere, and whose words the language's hide."""
    if language == "en":
        return _grouped(entries(Locale("en")))
    locale = find_locale(language)
    own = _grouped(entries(locale)) if locale else {}
    return {**_names(entries, "en"), **own}


def _grouped(pairs: Iterator[tuple[str, str]]) -> Names:
    names: dict[str, set[str]] = defaultdict(set)
    for name, meaning in pairs:
        if name := " ".join(name.lower().split()).removesuffix("."):
            names[name].add(meaning)
    return {name: frozenset(meanings) for name, meanings in names.items()}


def _scales(locale: Locale) -> Iterator[tuple[str, str]]:
    """The pattern `00 Millionen` serves eight digits, and so its name stands for six zeros."""
    for length in _LENGTHS:
        for by_size in locale.compact_decimal_formats.get(length, {}).values():
            for size, pattern in by_size.items():
                name = re.sub("[0']", "", pattern.pattern).strip()
                # A lone letter is as likely a unit: 5 m, 5 t.
                if not (len(name) == 1 and name.isascii()):
                    yield name, str(len(size) - pattern.pattern.count("0"))


def _units(locale: Locale) -> Iterator[tuple[str, str]]:
    for unit in map(str, locale.unit_display_names):
        for length in _LENGTHS:
            for amount in _AMOUNTS:
                written = format_unit(amount, unit, length, locale=locale)
                yield written.partition(str(amount))[2], unit
    yield "%", "concentr-percent"
    for code, name in locale.currencies.items():
        words = re.findall(r"[^\W\d_]{3,}", name.partition("(")[0])
        yield from ((word, code) for word in (*words[:1], *words[-1:]))
    for code, symbol in locale.currency_symbols.items():
        yield from ((sign, code) for sign in (code, symbol) if len(sign) > 1 or not sign.isalpha())
