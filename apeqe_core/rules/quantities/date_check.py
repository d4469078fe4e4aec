"""Compares the dates, months and weekdays of a source and its translation."""

import re

from apeqe_core.rules.quantities import rules
from apeqe_core.rules.quantities.dates import Date, format_date, period_name
from apeqe_core.rules.quantities.locales import find_locale
from apeqe_core.rules.quantities.reading import Reading
from apeqe_core.rules.quantities.report import Report, replacing
from apeqe_core.rules.rule import MAX_FINDINGS


def check_dates(source: Reading, target: Reading, report: Report) -> None:
    if source.periods and all(find_locale(side.text.language) for side in (source, target)):
        _check_copies(source, target, report)
        _check_periods(source, target, report)


def _check_copies(source: Reading, target: Reading, report: Report) -> None:
    originals, language = {_runs(date, source): date for date in source.dates}, target.text.language
    for copy in target.dates[:MAX_FINDINGS]:
        date = originals.get(_runs(copy, target))
        if date and _reads_otherwise(date, copy, language):
            names = f"{date.day} {period_name(date.period, 'en')}", ""
            fix, is_sure = replacing(copy, format_date(date, language)), not date.has_two_readings
            report.add(rules.DATE_ORDER, date, copy, fix, is_preferred=is_sure, names=names)
        elif date:
            report.settle(date, copy)


def _check_periods(source: Reading, target: Reading, report: Report) -> None:
    """One that is only lost or only added may have been put in other words."""
    gained = [period for period in target.periods if period not in source.periods]
    for period, wanted in source.periods.items():
        other = next((each for each in gained if each.is_month == period.is_month), None)
        if period in target.periods or other is None:
            continue
        gained.remove(other)
        found = target.periods[other]
        if report.is_open(wanted, found):
            name = None if isinstance(found, Date) else period_name(period, target.text.language)
            names = period_name(period, "en"), period_name(other, "en")
            report.add(rules.DATE, wanted, found, replacing(found, name), names=names)


def _runs(date: Date, side: Reading) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", date.of(side.text.written))))


def _reads_otherwise(date: Date, copy: Date, language: str | None) -> bool:
    """With dots and a short year it may be a version. English of no region may be British."""
    if date.year < 100 and date.is_dotted:
        return False
    return date.month != copy.month or (date.is_native and not copy.is_native and language != "en")
