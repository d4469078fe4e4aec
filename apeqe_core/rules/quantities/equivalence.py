"""Whether the other side says a quantity in another way: converted, as a time, in words."""

import re
from decimal import Decimal
from itertools import product

from apeqe_core.rules.quantities.conversion import Size, is_same_size
from apeqe_core.rules.quantities.paraphrases import may_say
from apeqe_core.rules.quantities.reading import Quantity, Reading
from apeqe_core.rules.quantities.units import find_units, is_currency

CENTURY = re.compile(
    r"centur|jahrhundert|jh\.|siècle|siglo|s[eé]c[ou]lo|eeuw|\bвек|стол[еі]т|\bwiek|století|yüzyıl"
    r"|قرن|सदी|शताब्द|世[纪紀]|세기"
)
_HALF_DAY = re.compile(r"(?:[:.]\d\d){0,2}(?: ?(?:[ –]|to|and) ?\d\d?(?:[:.]\d\d)?)? ?[ap]\.? ?m\b")
_OWN_HALF_DAY = re.compile(r"(?::\d\d)? ?([ap])\.? ?m\b")
_TIME_OF_DAY = re.compile(r"afternoon|evening|night|o'clock|[下晚]午|晚上|午後|오후")
_ON_THE_HOUR = re.compile(r"\d ?[:.h] ?00(?!\d)")
TENTHS = re.compile(" ?[折割成]")
_IMPLIED_COUNTS = tuple(map(Decimal, ("1", "0.5", "1.5", "2")))
"""Of a unit without a number: a week, half an hour, `anderthalb Jahre`, an Arabic dual."""
_CENTS = re.compile(
    r" ?(?:c[eéê]nt|ct\b|¢|pence|p\b|цент|美分|セント|센트|" r"basis ?p|bps?\b|points de base)"
)
_ERAS = {"令和": 2018, "平成": 1988, "昭和": 1925, "大正": 1911, "民國": 1911, "民国": 1911}
_IN_ERA = re.compile(rf"({'|'.join(_ERAS)}) ?(\d{{1,3}}|元)")
_CHANGE = re.compile(r"differen|(?:above|below) (?:average|normal)|warmer|colder|cooler|hotter")
_FAHRENHEIT_STEPS = Decimal("1.8")
_BUDDHIST_ERA = 543
_ALWAYS = "24/7"
_HALF = Decimal("0.5")


def is_clock_hour(quantity: Quantity) -> bool:
    """Whether a.m. or p.m. follows."""
    return bool(_HALF_DAY.match(quantity.text.folded, quantity.end))


def half_of_day(quantity: Quantity) -> str | None:
    """`a` or `p`, if it follows at once."""
    mark = _OWN_HALF_DAY.match(quantity.text.folded, quantity.end)
    return mark and mark[1]


def is_converted(one: Quantity, side: Reading, other: Reading, is_source: bool) -> bool:
    """28 miles are 45 km, and 6 ft 2 in are 1.88 m."""
    return any(
        is_same_size(own, size) if is_source else is_same_size(size, own)
        for own in side.sizes.get(one, ())
        for size in other.distinct_sizes
    ) or any(
        is_in_parts(one, rival) or is_in_parts(rival, one)
        for rival in other.quantities
        for is_in_parts in (_is_in_tenths, _is_in_cents)
    )


def is_said_otherwise(one: Quantity, side: Reading, other: Reading) -> bool:
    """For a quantity whose value the other side lacks."""
    if one.text.folded.startswith(_ALWAYS, one.start - 3 * (one.written == "7")):
        return True
    values = one.values if one.scale else one.values.union(one.figures)
    if any(may_say(other, value) or _is_time(value, one, other) for value in values):
        return True
    return (
        _is_in_halves_or_dozens(one, other)
        or _is_implied(one, other)
        or _is_so_many_and_a_half(one, other)
        or _is_second_price(one, side)
        or _is_in_another_era(one, other)
        or _is_change_of_temperature(one, other)
        or _is_one_in_so_many(one, other)
    )


def _is_in_tenths(percent: Quantity, tenths: Quantity) -> bool:
    """30% is `3割`, and 20% off is `8折`."""
    is_percent = "concentr-percent" in percent.units
    if not (is_percent and (mark := TENTHS.match(tenths.text.written, tenths.end))):
        return False
    shares = {value * 10 if value <= 10 else value for value in tenths.values}
    return not percent.values.isdisjoint({100 - s for s in shares} if "折" in mark[0] else shares)


def _is_in_cents(price: Quantity, cents: Quantity) -> bool:
    """Or in basis points."""
    return bool(_CENTS.match(cents.text.folded, cents.end)) and any(
        value * 100 in cents.figures for value in price.values
    )


def _is_in_another_era(one: Quantity, other: Reading) -> bool:
    """2021 is `令和3年` in Japan, and 2564 in Thailand."""
    values = {value for rival in other.in_digits for value in rival.values}
    own = (era for era in _IN_ERA.finditer(one.text.folded) if era.start(2) == one.start)
    return (
        any(_common_year(era) in values for era in own)
        or any(_common_year(era) in one.values for era in _IN_ERA.finditer(other.text.folded))
        or any(
            abs(year - value) == _BUDDHIST_ERA and _is_year(int(min(year, value)))
            for year, value in product(one.values, values)
        )
    )


def _common_year(era: re.Match[str]) -> int:
    return _ERAS[era[1]] + int(era[2].replace("元", "1"))


def _is_change_of_temperature(one: Quantity, other: Reading) -> bool:
    """20 degrees warmer in Fahrenheit is 11 in Celsius."""
    return bool(_CHANGE.search(one.text.folded + other.text.folded)) and any(
        abs(max(value, step) / _FAHRENHEIT_STEPS - min(value, step)) <= 1 < abs(value - step)
        for rival in other.quantities
        if "temperature-celsius" in one.units | rival.units
        for value, step in product(one.values, rival.values)
    )


def _is_one_in_so_many(percent: Quantity, other: Reading) -> bool:
    """25% are `one in four`."""
    counts = (value for rival in other.in_words if not rival.unit for value in rival.values)
    return "concentr-percent" in percent.units and any(
        count > 1 and round(100 / count) in percent.values for count in counts
    )


def _is_in_halves_or_dozens(one: Quantity, other: Reading) -> bool:
    """As in `half a million`, `two and a half million` or `two dozen`."""
    for value, scaled in product(one.values, other.in_words):
        scale = min(scaled.scale.meanings) if scaled.scale else 0
        if scale and value * 2 % scale == 0 != value % scale and may_say(other, _HALF):
            return value < scale or may_say(other, value // scale)
        if value / 12 in scaled.values and may_say(other, 12):
            return True
    return False


def _is_implied(one: Quantity, other: Reading) -> bool:
    """7 days are `a week`, and 1.3 cm are `half an inch`."""
    if not one.unit:
        return False
    counted = {rival.unit.start for rival in other.quantities if rival.unit}
    return any(
        is_same_size(Size(count, unit.meanings), Size(value, one.units))
        for unit in find_units(other.text)
        if unit.start not in counted and len(unit.of(other.text.written).encode()) > 2
        for count in _IMPLIED_COUNTS
        if count == 1 or may_say(other, count)
        for value in one.values
    )


def _is_so_many_and_a_half(one: Quantity, other: Reading) -> bool:
    """90 minutes are `una hora y media`."""
    return any(
        is_same_size(Size(count + _HALF, rival.units), Size(value, one.units))
        for rival in (other.quantities if one.unit and may_say(other, _HALF) else ())
        if rival.unit
        for count, value in product(rival.values, one.values)
    )


def _is_second_price(one: Quantity, side: Reading) -> bool:
    """`£5 ($6.50)` also gives the reader's money, which another reader does not need."""
    at = side.quantities.index(one)
    if not (at and any(map(is_currency, one.units))):
        return False
    first = side.quantities[at - 1]
    between = side.text.written[first.whole.end : one.whole.start]
    is_aside = len(between) < 20 and any(bracket in between for bracket in "(（[")
    return is_aside and any(map(is_currency, first.units)) and first.units != one.units


def is_said_in_groups(one: Quantity, other: Reading) -> bool:
    """A date, a time or a list may be taken apart. But 1.5 is neither 5.1 nor "one ... 5"."""
    if len(one.groups) < 2 or one.scale:
        return False
    on_clock = is_clock_hour(one) or any(map(is_clock_hour, other.in_digits))
    said = {
        group
        for rival in other.in_digits
        for group in rival.groups
        if on_clock or len(rival.groups) == 1
    }
    said.update(period.number for period in other.periods if period.is_month)
    return all(
        group in said
        or _is_time(group, one, other)
        or (group == 0 and (on_clock or one.written.endswith("00")))
        or (("/" in one.written or (on_clock and group == 30)) and may_say(other, group))
        for group in one.groups
    )


def _is_time(value: Decimal | int, one: Quantity, other: Reading) -> bool:
    """Whether the other side has it as an hour, a year, a decade or a century."""
    if value % 1 or value >= 10_000:
        return False
    number, own = int(value), one.text.folded
    if number == 0 and _ON_THE_HOUR.search(own, max(0, one.start - 4), one.end + 1):
        return True
    if own.startswith(":30", one.end) and may_say(other, _HALF) and may_say(other, number % 12 + 1):
        return True  # 8:30 is `halb neun`.
    if _is_year(number) and number % 10 == 0 and may_say(other, number % 100):
        return True
    both = own + other.text.folded
    centuries = bool(CENTURY.search(both))
    on_clock = number <= 24 and (is_clock_hour(one) or bool(_TIME_OF_DAY.search(both)))
    if on_clock and number >= 12 and may_say(other, number - 12):
        return True
    return any(
        _is_same_time(number, group, on_clock or is_clock_hour(rival), centuries)
        for rival in other.in_digits
        for group in rival.groups
        if "a" not in (half_of_day(one), half_of_day(rival)) or 12 in (number, group)
    )


def _is_same_time(one: int, other: int, on_clock: bool, centuries: bool) -> bool:
    short, long = sorted((one, other))
    if _is_year(long):
        return short == long % 100 or (centuries and short == long // 100 + 1)
    return on_clock and long <= 24 and long - short == 12


def _is_year(number: int) -> bool:
    return 1100 <= number < 2100
