"""Whether a changed number is a typo to put back. It may be a conversion, or the local one."""

import re
from dataclasses import dataclass
from functools import cached_property

from apeqe_core.findings import Suggestion
from apeqe_core.rules.measures import Measure, find_measure, find_periods
from apeqe_core.rules.numerals import Numeral, separators
from apeqe_core.spans import Span

CENTURY = re.compile(r"centur|jahrhundert|jh\.|siècle|siglo|secolo", re.IGNORECASE)
SCALE = re.compile(
    r" ?(?:(?:[mb]illi[aoó]|trillio|thousand|tausend|lakh|crore|млн|млрд|тыс)|[万萬億亿千만억]"
    r"|(?:mio|mrd|tsd|bn|mil|mille|[km])\b)",
    re.IGNORECASE,
)
_COUNTED_LOCALLY = re.compile(
    r"\b(?:call|dial|phone|hotline|emergenc|sizes?\b|floor|store?y\b|grade|dozen|"
    r"notruf|telefon|größe|stock\b|etage|klasse|appel|taille|pointure|étage|llam|talla|piso)",
    re.IGNORECASE,
)
"""Telephone numbers, clothes, storeys and school years have other numbers in other countries."""
_SET_LOCALLY = re.compile(
    r"years?[ -]old|years of age|\baged? \d|\b(?:1[12]\d|2[234]0) ?(?:V\b|volt)|\bUS dollar",
    re.IGNORECASE,
)
"""So do the age of majority, the mains voltage and a price, though the unit stays."""
_DEGREES = frozenset({"angle-degree", "temperature-generic"})
"""Which may be Fahrenheit on one side and Celsius on the other."""
_HOUR = re.compile(r"\d\d?:\d\d")
_WHOSE_MONEY = re.compile(r"[A-Z]{1,3}(?= ?\$)|(?<=\$) ?[A-Z]{2,3}\b|(?<=\d )[A-Z]{3}\b")
"""Many currencies are written `$`, and told apart as in `R$`, `$ CA` or `$20 MXN`."""


@dataclass(frozen=True)
class Quantity:
    """A numeral in its running text."""

    numeral: Numeral
    text: str
    language: str | None

    @cached_property
    def measure(self) -> Measure:
        return find_measure(self.text, self.numeral, self.language)

    @property
    def digits(self) -> str:
        return re.sub(r"\D", "", self.numeral.written)

    @property
    def seems_scaled(self) -> bool:
        """Also by an abbreviation that CLDR lacks."""
        return bool(SCALE.match(self.text, self.numeral.end))

    @property
    def currency_marks(self) -> set[str]:
        near = self.text[max(0, self.numeral.start - 5) : self.numeral.end + 6]
        marks = _WHOSE_MONEY.findall(near) if "$" in near else []
        return {mark.strip()[:2] for mark in marks}

    @property
    def periods(self) -> set[str]:
        return find_periods(self.text, self.numeral, self.language)

    @property
    def is_hour(self) -> bool:
        return self.numeral.is_clock_hour or bool(_HOUR.match(self.text, self.numeral.start))


def number_fix(wanted: Quantity, found: Quantity, at: Span, is_alone: bool) -> Suggestion | None:
    """None where the source's number would be wrong beside the target's unit or scale."""
    own, other = wanted.measure, found.measure
    if own.scales != other.scales or (own.units and other.units and not own.units & other.units):
        return None
    if own.units or other.units:
        is_typo = bool(own.units and other.units)
    else:
        is_typo = bool(own.scales) or _is_slip(wanted, found)
    is_preferred = is_alone and is_typo and not _may_be_converted(wanted, found)
    return Suggestion(at.start, at.end, _spelling(wanted, found), is_preferred)


def _is_slip(wanted: Quantity, found: Quantity) -> bool:
    """One wrong digit, two swapped ones, or other separators, in a number that is not local."""
    if len(wanted.digits) != len(found.digits) or _COUNTED_LOCALLY.search(wanted.text):
        return False
    wrong = [i for i, digit in enumerate(found.digits) if digit != wanted.digits[i]]
    are_neighbours = len(wrong) == 2 and wrong[1] - wrong[0] == 1
    return len(wrong) <= 1 or (are_neighbours and sorted(wanted.digits) == sorted(found.digits))


def _may_be_converted(wanted: Quantity, found: Quantity) -> bool:
    return (
        wanted.is_hour
        or found.is_hour
        or wanted.currency_marks != found.currency_marks
        or bool(_SET_LOCALLY.search(wanted.text))
        or bool(wanted.measure.units & _DEGREES)
        or _is_other_period(wanted.periods, found.periods)
        or _is_remainder(wanted, found)
        or found.numeral.is_date
        or abs(len(wanted.digits.strip("0")) - len(found.digits.strip("0"))) > 2
        or bool(CENTURY.search(wanted.text + found.text))
        or (wanted.seems_scaled != found.seems_scaled and not wanted.measure.units)
        # A year of another calendar, which is named as a unit of time.
        or (len(wanted.digits) == 4 and "duration-year" in found.measure.units)
    )


def _is_other_period(own: set[str], other: set[str]) -> bool:
    return bool(own - other and other - own)


def _is_remainder(wanted: Quantity, found: Quantity) -> bool:
    """20% off is 80% of the price."""
    sums = (float(a) + float(b) for a in wanted.numeral.values for b in found.numeral.values)
    return "concentr-percent" in wanted.measure.units and 100 in sums


def _spelling(wanted: Quantity, found: Quantity) -> str:
    """The source's number, with the target's separators."""
    written, own = wanted.numeral.written, found.numeral.written
    runs, own_runs = re.split(r"\D", written), re.split(r"\D", own)
    is_grouped = wanted.digits in wanted.numeral.values
    if len(runs) == len(own_runs) == 2 and not is_grouped and len(runs[1]) == len(own_runs[1]):
        return own[len(own_runs[0])].join(runs)
    signs = separators(found.language)
    if len(wanted.numeral.values) != 1 or not signs or len(runs) == 1:
        return written
    point, group = signs
    return group.join(runs) if is_grouped else f"{group.join(runs[:-1]) or 0}{point}{runs[-1]}"
