"""Finds the numbers that are written in digits, and the values that each may stand for."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from apeqe_core.rules.quantities.locales import separators

_VULGAR = "¼½¾⅓⅔⅛⅜⅝⅞"
_NUMERAL = re.compile(
    rf"""
    (?=[\d.,{_VULGAR}])(?:
        (?P<fraction>(?:\d{{1,3}}\ ?)?[{_VULGAR}]
          | (?<![/\d])(?:\d{{1,3}}\ )?(?:1[/⁄]2|[12][/⁄]3|[13][/⁄]4|[1357][/⁄]8)(?![/\d]))
      | \d(?=['’]\d\d?["”])                                                    # The feet of 5'10"
      | \d{{1,3}}(?:\ \d{{3}})+(?!\d)(?:[.,]\d+)?                               # 1 000 000,5
      | (?:(?<![^\s(=<>])[.,])?\d+(?:(?:[.,'’٫٬·．]|[，،](?=\d{{3}}(?!\d)))\d+)*   # 1,000.5  .5
    )
    """,
    re.VERBOSE,
)
TWO_READINGS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[1-9]\d{0,2}([ .,'])(?:\d{2,3}\1)*\d{3}")
_FRACTIONAL = re.compile(r"(?P<whole>.*)(?P<point>[.,])(?P<fraction>\d+)")
_PLAIN_SEPARATORS = str.maketrans("’٬，،٫·．⁄", "''''.../")
_MOST_DIGITS = 24


class Numeral(NamedTuple):
    start: int
    end: int
    written: str
    """With ASCII digits."""
    values: tuple[Decimal, ...]
    """None for such as `1.2.3`, and two for `1,500` where the language does not decide."""


def find_numerals(text: str, language: str | None) -> list[Numeral]:
    numerals = []
    for match in _NUMERAL.finditer(text):
        written = match[0]
        if not written.isascii():
            written = "".join(map(_plain, written)).strip().replace("  ", " ")
        if len(written) > _MOST_DIGITS:
            values: tuple[Decimal, ...] = ()
        elif written.isdigit():
            values = (Decimal(written),)
        else:
            values = _fraction(written) if match["fraction"] else _values(written, language)
        numerals.append(Numeral(*match.span(), written, values))
    return numerals


def _plain(sign: str) -> str:
    if sign.isdecimal():
        return str(unicodedata.decimal(sign))
    spelled = " " + unicodedata.normalize("NFKC", sign) if sign in _VULGAR else sign
    return spelled.translate(_PLAIN_SEPARATORS)


def _fraction(written: str) -> tuple[Decimal, ...]:
    *whole, above, below = map(Decimal, re.findall(r"\d+", written))
    return (sum(whole) + round(above / below, 3),)


def _values(written: str, language: str | None) -> tuple[Decimal, ...]:
    whole, fractional = _integer(written), None
    if (parts := _FRACTIONAL.fullmatch(written)) and parts["point"] not in parts["whole"]:
        before = _integer(parts["whole"] or "0")
        fractional = before and f"{before}.{parts['fraction']}"
        # Arabic of no region may be the Maghreb's, where a point sets thousands apart.
        own = None if language == "ar" else separators(language)
        if whole and fractional and own and (parts["point"] in own or own[0] == ","):
            return (Decimal(fractional if parts["point"] == own[0] else whole),)
    return tuple(Decimal(value) for value in (whole, fractional) if value)


def _integer(written: str) -> str | None:
    is_integer = written.isdigit() or _GROUPED.fullmatch(written)
    return re.sub(r"\D", "", written) if is_integer else None
