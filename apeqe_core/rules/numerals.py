"""Finds the numbers in running text, and the values that each may stand for."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol, get_group_symbol

from apeqe_core.spans import Span

_NUMERAL = re.compile(
    r"""
    \d{1,3}(?:\ \d{3})+(?!\d)(?:[.,]\d+)?       # 1 000 000,5
  | (?:(?<![^\s(=<>])[.,])?\d+(?:[.,'’٫٬·]\d+)*     # 1,000.5  .5  1.2.3
    """,
    re.VERBOSE,
)
_GROUPED = re.compile(r"[1-9]\d{0,2}([ .,'])(?:\d{2,3}\1)*\d{3}")
_FRACTIONAL = re.compile(r"(?P<whole>.*)(?P<point>[.,])(?P<fraction>\d+)")
_PLAIN_SEPARATORS = str.maketrans("’٬٫·", "''..")
_DATE = re.compile(r"\d{1,2}\.\d{1,2}\.(?:\d\d){1,2}|\d{4}\.\d{1,2}\.\d{1,2}")
_HALF_DAY = re.compile(
    r"(?::\d\d){0,2}(?: ?(?:[-–]|to|and) ?\d\d?(?:[:.]\d\d)?)? ?[ap]\.? ?m\b", re.IGNORECASE
)


@dataclass(frozen=True, slots=True)
class Numeral(Span):
    written: str
    """With ASCII digits."""
    values: frozenset[str]
    """What it may mean, without grouping, with a decimal point, and without needless zeros."""
    groups: tuple[str, ...]
    """Its runs of digits, for when it is a date, a time or a list rather than one number."""
    is_clock_hour: bool
    """Whether a.m. or p.m. follows."""

    @property
    def is_date(self) -> bool:
        return bool(_DATE.fullmatch(self.written))


def find_numerals(text: str, language: str | None = None) -> list[Numeral]:
    """With a language, `1,500` has the one value that it has there; else it has both."""
    numerals = []
    for match in _NUMERAL.finditer(text):
        written = re.sub(r"[^\D0-9]", lambda digit: str(unicodedata.decimal(digit[0])), match[0])
        written = written.translate(_PLAIN_SEPARATORS)
        groups = tuple(map(_trimmed, re.findall(r"\d+", written)))
        is_clock_hour = len(groups[0]) <= 2 and bool(_HALF_DAY.match(text, match.end()))
        values = _values(written, language)
        numerals.append(Numeral(*match.span(), written, values, groups, is_clock_hour))
    return numerals


def _values(written: str, language: str | None) -> frozenset[str]:
    whole = _integer(written)
    fractional = None
    if (parts := _FRACTIONAL.fullmatch(written)) and parts["point"] not in parts["whole"]:
        before = _integer(parts["whole"] or "0")
        fractional = before and f"{before}.{parts['fraction']}".rstrip("0").removesuffix(".")
        if whole and fractional and (own := separators(language)):
            return frozenset({fractional if parts["point"] == own[0] else whole})
    return frozenset(filter(None, (whole, fractional)))


def _integer(written: str) -> str | None:
    is_integer = written.isdigit() or _GROUPED.fullmatch(written)
    return _trimmed(re.sub(r"\D", "", written)) if is_integer else None


def _trimmed(digits: str) -> str:
    return digits.lstrip("0") or "0"


@lru_cache(maxsize=64)
def find_locale(language: str | None) -> Locale | None:
    for code in (language, language.partition("-")[0]) if language else ():
        try:
            return Locale.parse(code.replace("-", "_"))
        except (ValueError, UnknownLocaleError):
            continue
    return None


def separators(language: str | None) -> tuple[str, str] | None:
    """The language's decimal sign and its sign between thousands."""
    locale = find_locale(language)
    return (get_decimal_symbol(locale), get_group_symbol(locale)) if locale else None
