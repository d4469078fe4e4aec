"""Whether a changed number is a typo to put back. It may be a conversion, or the local one."""

import re
from dataclasses import dataclass

from apeqe_core.findings import Suggestion
from apeqe_core.rules.measures import Measure, find_measure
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


@dataclass(frozen=True, slots=True)
class Quantity:
    """A numeral in its running text."""

    numeral: Numeral
    text: str
    language: str | None

    @property
    def measure(self) -> Measure:
        return find_measure(self.text, self.numeral, self.language)

    @property
    def digits(self) -> str:
        return re.sub(r"\D", "", self.numeral.written)

    @property
    def seems_scaled(self) -> bool:
        """Also by an abbreviation that CLDR lacks."""
        return bool(SCALE.match(self.text, self.numeral.end))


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
        wanted.numeral.is_clock_hour
        or found.numeral.is_clock_hour
        or found.numeral.is_date
        or abs(len(wanted.digits.strip("0")) - len(found.digits.strip("0"))) > 2
        or bool(CENTURY.search(wanted.text + found.text))
        or (wanted.seems_scaled != found.seems_scaled and not wanted.measure.units)
        # A year of another calendar, which is named as a unit of time.
        or (len(wanted.digits) == 4 and "duration-year" in found.measure.units)
    )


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
