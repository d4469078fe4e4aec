"""Dates in digits, and the names of months and weekdays."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import babel.dates

from apeqe_core.rules.quantities.locales import ENGLISH, date_pattern, find_locale
from apeqe_core.rules.quantities.names import Mention, Names, Text, fold
from apeqe_core.spans import Span

_DATE = re.compile(
    r"""
    (?=\d)(?<![\d./-])(?:
        (?P<year>[12]\d{3})(?P<a>[-/]|\.\ ?)(?P<month>\d\d?)(?P=a)(?P<day>\d\d?)
      | (?P<first>\d\d?)(?P<b>[-/]|\.\ ?)(?P<second>\d\d?)(?P=b)
        (?P<last>[12]\d{3}|(?<=/)\d\d|(?<=\d\d\.\d\d\.)\d\d)
    )(?!\d|[./-]\d)
    """,
    re.VERBOSE,
)
_DATED = re.compile(r"\d|\b(?:in|of|by|until|since|from) may\b")


class Period(NamedTuple):
    """A month from 1, or a weekday from 0."""

    is_month: bool
    number: int


@dataclass(frozen=True, slots=True)
class Date(Span):
    year: int
    month: int
    day: int
    is_year_first: bool
    is_native: bool
    """Whether its language puts the day and the month in this order."""
    is_dotted: bool

    @property
    def period(self) -> Period:
        return Period(True, self.month)

    @property
    def has_two_readings(self) -> bool:
        return not self.is_year_first and self.day <= 12 and self.day != self.month


def find_dates(text: Text) -> Iterator[Date]:
    """Read in the order of the text's language, unless only the other one makes a date."""
    for match in _DATE.finditer(text.written):
        if match["year"]:
            year, month, day = (int(match[part]) for part in ("year", "month", "day"))
            is_native = True
        else:
            day, month, year = (int(match[part]) for part in ("first", "second", "last"))
            pattern = date_pattern(text.language) or ""
            is_month_first = pattern.startswith("M") and match["b"][0] != "."
            if swaps := month > 12 or (is_month_first and day <= 12):
                day, month = month, day
            is_native = swaps == is_month_first
        if 1 <= month <= 12 and 1 <= day <= 31:
            yield Date(
                *match.span(), year, month, day, bool(match["year"]), is_native, "." in match[0]
            )


def format_date(date: Date, language: str | None) -> str | None:
    """None for a day that the month lacks, or a year without its century."""
    pattern, locale = date_pattern(language), find_locale(language)
    if not pattern or date.year < 100:
        return None
    try:
        written = babel.dates.format_date(
            datetime.date(date.year, date.month, date.day), pattern, locale
        )
    except ValueError:
        return None
    return written.replace("\u200f", "").removesuffix(".")


def find_periods(text: Text) -> Iterator[Mention[Period]]:
    """The months and weekdays that are surely meant: `March`, but `Mar` or `May` only in a date."""
    for mention in period_names(text.language).find_all(text):
        word = mention.of(text.written)
        if word.islower() and period_name(Period(True, 1), text.language).istitle():
            continue
        is_dated = _DATED.search(text.folded, max(0, mention.start - 6), mention.end + 4)
        if (
            is_dated
            or len(word) > 4
            or (word != "May" and fold(word) in full_period_names(text.language))
        ):
            yield mention


def may_name_part_of_day(text: Text) -> bool:
    """Such as `p.m.` or the afternoon, by the first letters of any word."""
    return bool(_parts_of_day(text.language).search(text.folded))


@lru_cache(maxsize=32)
def _parts_of_day(language: str | None) -> re.Pattern[str]:
    names = (
        fold(name)
        for context in ("format", "stand-alone")
        for period, name in (find_locale(language) or ENGLISH).day_periods[context]["wide"].items()
        if not period.startswith(("am", "morning"))
    )
    stems = {re.escape(max(name.split(), key=len)[:5]) for name in names}
    return re.compile("|".join([r"p\.? ?m\b", *stems]))


def period_name(period: Period, language: str | None) -> str:
    return next(name for name, named, _ in _calendar(language) if named == period)


@lru_cache(maxsize=32)
def period_names(language: str | None) -> Names[Period]:
    names = [(name, p) for name, p, is_full in _calendar(language) if is_full or p.is_month]
    # Chinese has `3月`, which is often typed with a space.
    return Names(names, ((re.sub(r"(?<=\d)(?=\D)", " ", name), period) for name, period in names))


@lru_cache(maxsize=32)
def full_period_names(language: str | None) -> frozenset[str]:
    return frozenset(fold(name) for name, _, is_full in _calendar(language) if is_full)


@lru_cache(maxsize=32)
def _calendar(language: str | None) -> list[tuple[str, Period, bool]]:
    """Each name, what it names, and whether it is in full."""
    locale = find_locale(language)
    return [
        (name.rstrip(".॰"), Period(is_month, number), width == "wide")
        for is_month, table in (((True, locale.months), (False, locale.days)) if locale else ())
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in table[context][width].items()
    ]
