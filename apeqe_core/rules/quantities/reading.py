"""Reads the quantities of a text: each a value, with its sign, comparison, scale and unit."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import pairwise

from apeqe_core.pairs import Languages
from apeqe_core.rules.quantities.amounts import read_digits, read_words
from apeqe_core.rules.quantities.conversion import Size, in_unit
from apeqe_core.rules.quantities.dates import (
    Date,
    Period,
    find_dates,
    find_periods,
    full_period_names,
)
from apeqe_core.rules.quantities.frequencies import TIMES
from apeqe_core.rules.quantities.names import (
    UNSPACED,
    Mention,
    Text,
    beginnings,
    ending_length,
    fold,
)
from apeqe_core.rules.quantities.number_words import multiple_names, number_names
from apeqe_core.rules.quantities.numerals import TWO_READINGS, Numeral, find_numerals
from apeqe_core.rules.quantities.signs import find_comparison, find_sign
from apeqe_core.rules.quantities.units import find_measure, is_currency
from apeqe_core.spans import Span

_DIGIT = re.compile(r"[\d¼-¾⅓-⅞]")
_RANGE = re.compile(rf" ?(?:[-–—~～〜/x×,]|[^\W\d]{{1,4}}(?: [^\W\d]{{1,3}})?|[{UNSPACED}]) ?")
"""What may join two numbers that share a scale or unit: a dash, `to`, `and`, `et les`."""
_NAME_BEFORE = re.compile("(?:[A-Za-z]|[A-Za-z][A-Z][-‑])$")
_NOTHING: frozenset[str] = frozenset()


@dataclass(slots=True, eq=False)
class Quantity:
    text: Text
    start: int
    end: int
    """Of the digits, or of all the words."""
    written: str
    """With ASCII digits. Empty for a number in words."""
    figures: tuple[Decimal, ...]
    """What the digits may stand for without their scale."""
    values: frozenset[Decimal]
    """What it may stand for, without its sign."""
    scale: Mention[int] | None = None
    unit: Mention[str] | None = None
    per: Mention[str] | None = None
    sign: Mention[str] | None = None
    comparison: Mention[str] | None = None
    shares: bool = False
    """Whether its unit or scale is only that of its neighbour, as in `5 to 10 mg`."""
    is_dated: bool = False
    """Whether it is a date in digits, or a part of one."""

    @property
    def units(self) -> frozenset[str]:
        return self.unit.meanings if self.unit else _NOTHING

    @property
    def pers(self) -> frozenset[str]:
        return self.per.meanings if self.per else _NOTHING

    @property
    def is_negative(self) -> bool:
        return self.sign is not None and "-" in self.sign.meanings

    @property
    def digits(self) -> str:
        return re.sub(r"\D", "", self.written)

    @property
    def groups(self) -> list[int]:
        """Its runs of digits, for when it is a date, a time or a list rather than one number."""
        return [int(run[-18:]) for run in re.findall(r"\d+", self.written)]

    @property
    def is_in_name(self) -> bool:
        """As in MP3 or COVID-19."""
        return bool(_NAME_BEFORE.search(self.text.written, max(0, self.start - 3), self.start))

    @property
    def number(self) -> Span:
        return Span(self.start, self.end)

    @property
    def amount(self) -> Span:
        return Span(self.start, max(self.end, self.scale.end if self.scale else 0))

    @property
    def whole(self) -> Span:
        return self.span_with(None)

    def span_with(self, other: Span | None) -> Span:
        """From the first to the last of all that belongs to it, and of the other."""
        own = () if self.shares else (self.unit, self.per)
        parts = [self.amount, *filter(None, (*own, self.sign, other))]
        return Span(min(part.start for part in parts), max(part.end for part in parts))


def may_differ(source: str, target: str, languages: Languages) -> bool:
    """False for most texts, and quickly. Without digits, it takes words on both sides."""
    if _DIGIT.search(source) or _DIGIT.search(target):
        return True
    return bool(
        _telling_words(languages[0]).search(fold(source))
        and _telling_words(languages[1]).search(fold(target))
    )


@lru_cache(maxsize=32)
def _telling_words(language: str | None) -> re.Pattern[str]:
    return beginnings([*number_names(language), *full_period_names(language)])


class Reading:
    """One side's quantities, in the order of its text. Each kind is read when it is asked for."""

    def __init__(self, written: str, language: str | None) -> None:
        self.text = Text(written, language)
        self.dates: list[Date] = []
        self.in_digits: list[Quantity] = []
        if _DIGIT.search(written):
            self.dates = list(find_dates(self.text))
            self.in_digits = self._read_digits()

    @cached_property
    def in_words(self) -> list[Quantity]:
        text, found, done = self.text, [], 0
        starts = number_names(text.language).starts(text)
        spans = (one.whole for one in self.in_digits if starts)
        taken = {at for span in spans for at in range(span.start, span.end)}
        for start in starts:
            if start >= done and start not in taken and (amount := read_words(text, start)):
                values = frozenset({amount.value})
                quantity = Quantity(text, start, amount.end, "", (), values, amount.scale)
                quantity.unit, quantity.per = find_measure(text, start, amount.end)
                if quantity.number.of(text.folded) in multiple_names(text.language):
                    quantity.unit = Mention(start, amount.end, frozenset({TIMES}))
                found.append(quantity)
                done = amount.end
        return found

    @cached_property
    def quantities(self) -> list[Quantity]:
        return _shared(sorted(self.in_digits + self.in_words, key=lambda one: one.start))

    @cached_property
    def sizes(self) -> dict[Quantity, list[Size]]:
        """Each measure by itself, and together with its neighbour, as in `1 hour 30 minutes`."""
        sizes = {
            one: [Size(-v if one.is_negative else v, one.units, one.pers) for v in one.values]
            for one in self.quantities
            if one.unit
        }
        for one, own in sizes.items():
            if TIMES in one.units and one.per:  # Twice a day is every 12 hours.
                own += (Size(1 / count, one.pers) for count in one.values if count)
        for parts in pairwise(self.quantities):
            for whole in _sums(*parts):
                for part in parts:
                    sizes.setdefault(part, []).append(whole)
        return sizes

    @cached_property
    def distinct_sizes(self) -> set[Size]:
        return {size for sizes in self.sizes.values() for size in sizes}

    @cached_property
    def periods(self) -> dict[Period, Span]:
        """Where each month and weekday is first named."""
        dated = ((date.period, date) for date in self.dates)
        named = ((period, one) for one in find_periods(self.text) for period in one.meanings)
        return dict(reversed([*dated, *named]))

    def _read_digits(self) -> list[Quantity]:
        numerals = {one.start: one for one in find_numerals(self.text.written, self.text.language)}
        dated = {at for date in self.dates for at in range(date.start, date.end)}
        found: list[Quantity] = []
        done = 0
        for numeral in numerals.values():
            if numeral.start in dated:
                found += self._parts_of_date(numeral)
            elif numeral.start >= done:
                quantity, done = self._read(numeral, numerals)
                found.append(quantity)
        return _shared(found)

    def _parts_of_date(self, numeral: Numeral) -> Iterator[Quantity]:
        for part in re.finditer(r"\d+", numeral.written):
            start, end = (numeral.start + at for at in part.span())
            value = Decimal(part[0])
            yield Quantity(
                self.text, start, end, part[0], (value,), frozenset({value}), is_dated=True
            )

    def _read(self, numeral: Numeral, numerals: dict[int, Numeral]) -> tuple[Quantity, int]:
        """Also where it ends, as digits may follow that are part of it: `1億2000万`, `10 m2`."""
        text, amounts = self.text, read_digits(self.text, numeral, numerals)
        end, scale = (amounts[0].end, amounts[0].scale) if amounts else (numeral.end, None)
        quantity = Quantity(text, *numeral, frozenset(one.value for one in amounts), scale)
        quantity.unit, quantity.per = find_measure(text, numeral.start, end)
        if scale:
            _doubt_scale(quantity, scale)
        elif (
            not quantity.unit and "." in numeral.written and TWO_READINGS.fullmatch(numeral.written)
        ):
            # A count such as `42.000 people` is not a fraction, whatever the language says.
            quantity.values |= {Decimal(quantity.digits)}
        start = min(numeral.start, quantity.unit.start) if quantity.unit else numeral.start
        quantity.sign = find_sign(text, numeral.start)
        if start < numeral.start:
            quantity.sign = quantity.sign or find_sign(text, start)
        start = min(start, quantity.sign.start) if quantity.sign else start
        end = max(end, quantity.unit.end if quantity.unit else 0)
        quantity.comparison = find_comparison(text, start, end)
        return quantity, end


def _doubt_scale(quantity: Quantity, scale: Mention[int]) -> None:
    """`5 m` may be metres or millions, `5 milles` is miles, and the `M` of `5 Mo` is no scale."""
    text = quantity.text
    unit, per = find_measure(text, quantity.start, quantity.end)
    is_money = bool(quantity.units) and all(map(is_currency, quantity.units))
    is_short = ending_length(text.folded, scale.start) == 1 or min(scale.meanings) == 100
    if unit and unit.start == scale.start and unit.end > scale.end:
        quantity.scale, quantity.values = None, frozenset(quantity.figures)
        quantity.unit, quantity.per = unit, per
    elif not is_money and (is_short or (unit and unit.end == scale.end)):
        quantity.scale, quantity.values = None, quantity.values.union(quantity.figures)
        quantity.unit, quantity.per = unit, per


def _sums(larger: Quantity, smaller: Quantity) -> Iterator[Size]:
    if not (larger.unit and larger.values and smaller.values) or larger.shares:
        return
    if smaller.start - larger.whole.end <= len(" and "):
        for unit in larger.units:
            # `6 feet 2` leaves its inches out.
            units = smaller.units or frozenset({"length-inch"} if unit == "length-foot" else ())
            if rest := in_unit(Size(min(smaller.values), units - {unit}), unit):
                yield Size(min(larger.values) + rest, frozenset({unit}))


def _shared(quantities: list[Quantity]) -> list[Quantity]:
    """In `5 to 10 million euros` the 5 may be millions, and in `$5-10` the 10 is dollars."""
    for first, second in reversed(list(pairwise(quantities))):
        text = first.text.written
        if first.scale or not _RANGE.fullmatch(text, first.whole.end, second.whole.start):
            continue
        if second.scale and second.figures and second.figures[0]:
            times = max(second.values) / second.figures[0]
            first.values = first.values.union(each * times for each in first.figures)
        if second.unit and not first.unit:
            first.unit, first.per, first.shares = second.unit, second.per, True
        elif first.unit and first.unit.end <= first.start and not second.unit:
            second.unit, second.shares = first.unit, True
    return quantities
