"""What else may differ between two quantities that have the same digits."""

import re

from apeqe_core.rules.quantities import rules
from apeqe_core.rules.quantities.conversion import kind_of
from apeqe_core.rules.quantities.dates import may_name_part_of_day
from apeqe_core.rules.quantities.equivalence import half_of_day
from apeqe_core.rules.quantities.fixes import respelled, with_separators
from apeqe_core.rules.quantities.names import Mention
from apeqe_core.rules.quantities.numerals import TWO_READINGS
from apeqe_core.rules.quantities.pairing import Couple
from apeqe_core.rules.quantities.reading import Quantity
from apeqe_core.rules.quantities.report import Report, replacing
from apeqe_core.rules.quantities.signs import are_contrary, may_be_negative, may_go_either_way
from apeqe_core.rules.quantities.units import is_currency, may_have_unit, names_unit
from apeqe_core.rules.rule import MAX_FINDINGS, Rule
from apeqe_core.spans import Span

_SYMBOL = re.compile(r"[A-Za-zµμ]{0,2}|[A-Z]{3}|[A-Z]{0,2}[^\w ]+[A-Z]{0,2}")
_HOUR = re.compile(r":\d\d| ?(?:uhr|h|heures|uur)(?![a-z])")
_LOOSE_KINDS = frozenset({"", "count", "duration"})
_NOTHING_FOLLOWS = re.compile(r"$|[.,;:!?)。](?!\w)")


def check_couples(couples: list[Couple], report: Report) -> None:
    differing = [couple for couple in couples if not _are_alike(*couple)][:MAX_FINDINGS]
    _check_swaps(differing, report)
    for wanted, found in differing:
        for check in (_check_separator, _check_unit, _check_sign, _check_comparison, _check_hour):
            if report.is_open(wanted.number, found.number):
                check(wanted, found, report)


def check_formats(couples: list[Couple], report: Report) -> None:
    """Without a unit, `2.5` may be a version or a section."""
    for wanted, found in couples[:MAX_FINDINGS]:
        is_copy = wanted.written == found.written and not found.written.isdigit()
        if not (is_copy and len(wanted.figures) == 1 and (found.unit or wanted.figures[0] >= 1000)):
            continue
        own = with_separators(wanted, found.text.language)
        is_foreign = re.findall("[.,]", own) != re.findall("[.,]", found.written)
        if is_foreign and report.is_open(wanted.number, found.number):
            report.add(rules.FORMAT, wanted.number, found.number, replacing(found.number, own))


def _are_alike(one: Quantity, other: Quantity) -> bool:
    """A quick test, which nearly all pass."""
    return (
        one.units == other.units
        and not (one.sign or other.sign or one.comparison or one.per)
        and (one.written != other.written or one.figures == other.figures)
        and not half_of_day(one)
    )


def _check_swaps(couples: list[Couple], report: Report) -> None:
    """The unit has left one number for another."""
    gains = [(rival, found) for rival, found in couples if _has_unit_alone(found, rival)]
    for wanted, twin in couples:
        for rival, found in gains if _has_unit_alone(wanted, twin) else ():
            has_moved = wanted.units & found.units and wanted.values != found.values
            if has_moved and report.is_open(wanted.number, found.number):
                text = found.text.written
                first, last = sorted((found.number, twin.number))
                both = Span(first.start, last.end)
                swapped = last.of(text) + text[first.end : last.start] + first.of(text)
                fix = replacing(both, swapped if found.written and twin.written else None)
                names = "", found.whole.of(text)
                report.add(rules.SWAPPED, wanted.whole, both, fix, names=names)
                report.settle(rival.number, None)


def _has_unit_alone(one: Quantity, twin: Quantity) -> bool:
    """Many languages say `the year` after one."""
    is_year = "duration-year" in one.units and len(one.written) == 4
    is_alone = one.unit and not (one.shares or is_year) and one.units.isdisjoint(twin.units)
    return bool(is_alone) and not may_have_unit(twin.text, twin.amount.end, one.units)


def _check_separator(wanted: Quantity, found: Quantity, report: Report) -> None:
    if wanted.written != found.written or not TWO_READINGS.fullmatch(wanted.written):
        return
    if not (len(wanted.figures) == len(found.figures) == 1 and wanted.figures != found.figures):
        return
    # Without a unit, `3.101` is rather the number of a section than a decimal.
    if wanted.unit or "," in wanted.written or wanted.figures[0] >= 1000:
        own, other = (f"{one.figures[0].normalize():f}" for one in (wanted, found))
        fix = replacing(found.number, respelled(wanted, found))
        report.add(
            rules.SEPARATOR, wanted.number, found.number, fix, is_preferred=True, names=(own, other)
        )


def _check_unit(wanted: Quantity, found: Quantity, report: Report) -> None:
    if wanted.shares or found.shares:
        return
    for own, other in ((wanted.unit, found.unit), (wanted.per, found.per)):
        if own and other and _are_other_units(own, other):
            is_money = all(any(map(is_currency, each.meanings)) for each in (own, other))
            rule = rules.CURRENCY if is_money else rules.UNIT
            _report_other_name(rule, (wanted, found), own, other, report)
            return
    if _has_lost_unit(wanted, found):
        report.add(rules.UNIT_MISSING, wanted.whole, found.number)
    elif _has_lost_rate(wanted, found):
        report.add(rules.UNIT_MISSING, wanted.whole, found.whole)


def _are_other_units(one: Mention[str], other: Mention[str]) -> bool:
    """Beside another kind of unit, money or a time is more likely a word that looks like one."""
    if not one.meanings.isdisjoint(other.meanings):
        return False
    kinds, others = (set(map(kind_of, each.meanings)) for each in (one, other))
    return bool(kinds & others) or not (kinds <= _LOOSE_KINDS or others <= _LOOSE_KINDS)


def _has_lost_unit(wanted: Quantity, found: Quantity) -> bool:
    """Any word after the number may be a name for it that CLDR lacks. An age needs no `years`."""
    return (
        bool(wanted.written and found.written and not found.unit)
        and any(kind_of(unit) not in ("count", "duration") for unit in wanted.units)
        and bool(_NOTHING_FOLLOWS.match(found.text.written, found.whole.end))
        and not names_unit(found.text, wanted.units)
    )


def _has_lost_rate(wanted: Quantity, found: Quantity) -> bool:
    """`5 mg/kg` as `5 mg`. A time can be said in too many ways, such as `Tagesdosis`."""
    text, own = found.text.folded, found.whole
    return (
        bool(wanted.per and found.unit)
        and found.pers.isdisjoint(wanted.pers)
        and all(kind_of(unit) not in _LOOSE_KINDS for unit in wanted.pers)
        and "/" in wanted.whole.of(wanted.text.written)
        and "/" not in text[: own.start] + text[own.end :]
        and not names_unit(found.text, wanted.pers)
    )


def _check_sign(wanted: Quantity, found: Quantity, report: Report) -> None:
    if wanted.sign and "±" in wanted.sign.meanings and not may_go_either_way(found.text):
        report.add(rules.SIGN, wanted.whole, found.whole)
        return
    if wanted.is_negative == found.is_negative:
        return
    negative, plain = (wanted, found) if wanted.is_negative else (found, wanted)
    # Without a unit, a dash that only the translation has is more likely punctuation.
    is_minus = negative is wanted or bool(wanted.unit)
    if plain.sign or (is_minus and not may_be_negative(plain.text, plain.whole.start)):
        at = found.sign or Span(found.whole.start, found.whole.start)
        is_word = at.of(found.text.written).isalpha()
        fix = replacing(at, None if is_word else "-" if wanted.is_negative else "")
        report.add(rules.SIGN, wanted.whole, found.whole, fix)


def _check_comparison(wanted: Quantity, found: Quantity, report: Report) -> None:
    own, other = wanted.comparison, found.comparison
    if own and other and are_contrary(own, wanted.text, other, found.text):
        _report_other_name(rules.COMPARISON, (wanted, found), own, other, report)


def _check_hour(wanted: Quantity, found: Quantity, report: Report) -> None:
    """`3:30 p.m.` as `3:30` is at night, to a reader with a clock of 24 hours."""
    if half_of_day(wanted) != "p" or not (found.written.isdigit() and 0 < found.groups[0] < 12):
        return
    if half_of_day(found) == "a" or (
        _HOUR.match(found.text.folded, found.end) and not may_name_part_of_day(found.text)
    ):
        fix = replacing(found.number, None if half_of_day(found) else str(found.groups[0] + 12))
        report.add(rules.TIME, wanted.number, found.number, fix)


def _report_other_name(rule: Rule, couple: Couple, own: Span, other: Span, report: Report) -> None:
    """A symbol can take a symbol's place. A word would have to be translated."""
    wanted, found = couple
    names = own.of(wanted.text.written), other.of(found.text.written)
    fix = replacing(other, names[0] if all(map(_SYMBOL.fullmatch, names)) else None)
    report.add(rule, wanted.span_with(own), found.span_with(other), fix)
