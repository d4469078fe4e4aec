"""Whether a changed number is a typo to put back. It may be a conversion, or the local one."""

import re
from decimal import Decimal
from itertools import islice

from apeqe_core.rules.quantities.conversion import kind_of
from apeqe_core.rules.quantities.equivalence import CENTURY, TENTHS, is_clock_hour
from apeqe_core.rules.quantities.locales import separators
from apeqe_core.rules.quantities.reading import Quantity
from apeqe_core.rules.quantities.units import find_units

_COUNTED_LOCALLY = re.compile(
    r"\b(?:call|dial|phone|hotline|emergenc|sizes?\b|floor|store?y\b|grade|dozen|"
    r"notruf|telefon|größe|stock\b|etage|klasse|appel|taille|pointure|étage|llam|talla|piso)"
)
"""Telephone numbers, clothes, storeys and school years have other numbers in other countries."""
_SET_LOCALLY = re.compile(
    r"years? old|years of age|\baged? \d|\b(?:1[12]\d|2[234]0) ?(?:v\b|volt)|\bus dollar"
)
"""So do the age of majority, the mains voltage and a price, though the unit stays."""
_DEGREES = frozenset({"temperature-celsius", "temperature-fahrenheit"})
_HOUR = re.compile(r"\d\d?:\d\d")
_WHOSE_MONEY = re.compile(r"[A-Z]{1,3}(?= ?\$)|(?<=\$) ?[A-Z]{2,3}\b|(?<=\d )[A-Z]{3}\b")
"""Many currencies are written `$`, and told apart as in `R$`, `$ CA` or `$20 MXN`."""
_NEAR = 30
"""Characters after a number, within which `a month` may still be its period."""


def can_take_number(wanted: Quantity, found: Quantity) -> bool:
    """Not where the source's digits would be wrong beside the target's unit or scale."""
    if not (wanted.written and found.written) or TENTHS.match(found.text.written, found.end):
        return False
    is_other_unit = wanted.unit and found.unit and wanted.units.isdisjoint(found.units)
    return _scales(wanted) == _scales(found) and not is_other_unit


def is_typo(wanted: Quantity, found: Quantity) -> bool:
    if _may_be_converted(wanted, found):
        return False
    if wanted.unit or found.unit:
        return bool(wanted.unit and found.unit)
    return bool(wanted.scale) or _is_slip(wanted, found)


def respelled(wanted: Quantity, found: Quantity) -> str:
    """The source's number, with the target's separators."""
    written, own = wanted.written, found.written
    runs, own_runs = re.split(r"\D", written), re.split(r"\D", own)
    if "/" in written or len(wanted.figures) != 1:
        return wanted.number.of(wanted.text.written)
    is_grouped = str(wanted.figures[0]) == wanted.digits
    has_own_point = len(runs) == len(own_runs) == 2 and len(runs[1]) == len(own_runs[1]) != 3
    if has_own_point and not is_grouped:
        return own[len(own_runs[0])].join(runs)
    return with_separators(wanted, found.text.language)


def with_separators(one: Quantity, language: str | None) -> str:
    """Its digits as that language sets them apart."""
    runs = re.split(r"\D", one.written)
    if not (signs := separators(language)) or len(runs) == 1 or "/" in one.written:
        return one.written
    point, group = signs
    if str(one.figures[0]) == one.digits:
        return group.join(runs)
    return f"{group.join(runs[:-1]) or 0}{point}{runs[-1]}"


def _scales(one: Quantity) -> set[Decimal]:
    """What its digits may be multiplied by."""
    if not one.scale:
        return set()
    return {value / figure for value in one.values for figure in one.figures if figure}


def _is_slip(wanted: Quantity, found: Quantity) -> bool:
    """One wrong digit, two swapped ones, or other separators, in a number that is not local."""
    if len(wanted.digits) != len(found.digits) or _COUNTED_LOCALLY.search(wanted.text.folded):
        return False
    wrong = [i for i, (a, b) in enumerate(zip(wanted.digits, found.digits, strict=True)) if a != b]
    are_neighbours = len(wrong) == 2 and wrong[1] - wrong[0] == 1
    return len(wrong) <= 1 or (are_neighbours and sorted(wanted.digits) == sorted(found.digits))


def _may_be_converted(wanted: Quantity, found: Quantity) -> bool:
    own, other = _periods(wanted), _periods(found)
    return (
        any(_is_hour(one) or one.is_dated for one in (wanted, found))
        or _currency_marks(wanted) != _currency_marks(found)
        or bool(_SET_LOCALLY.search(wanted.text.folded))
        or wanted.units >= _DEGREES
        or bool(own - other and other - own)
        or _is_remainder(wanted, found)
        or abs(len(wanted.digits.strip("0")) - len(found.digits.strip("0"))) > 2
        or bool(CENTURY.search(wanted.text.folded + found.text.folded))
        # A year of another calendar, which is named as a unit of time.
        or (len(wanted.digits) == 4 and "duration-year" in found.units)
    )


def _is_hour(one: Quantity) -> bool:
    return is_clock_hour(one) or bool(_HOUR.match(one.text.written, one.start))


def _currency_marks(one: Quantity) -> set[str]:
    near = one.text.written[max(0, one.start - 5) : one.end + 6]
    return {mark.strip()[:2] for mark in _WHOSE_MONEY.findall(near)} if "$" in near else set()


def _periods(one: Quantity) -> set[str]:
    """The units of time that follow it closely, as in `2 hours a day` or `$10/month`."""
    near = (unit for unit in find_units(one.text) if one.end <= unit.start < one.end + _NEAR)
    words = (unit for unit in near if unit.end - unit.start > 2)
    return {
        name for unit in islice(words, 2) for name in unit.meanings if kind_of(name) == "duration"
    }


def _is_remainder(wanted: Quantity, found: Quantity) -> bool:
    """20% off is 80% of the price."""
    sums = {a + b for a in wanted.values for b in found.values}
    return "concentr-percent" in wanted.units and Decimal(100) in sums
