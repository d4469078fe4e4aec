"""The target must have the source's numbers, in whatever form its language writes them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.rules.differences import Differences, Item
from apeqe_core.rules.number_words import is_spelled_in
from apeqe_core.rules.numerals import Numeral, find_numerals, separators
from apeqe_core.text.messages import Message
from apeqe_core.text.reading import Reading

_REPORT = Differences(Kind.NUMBER, confidence=0.9)
_SCALE = re.compile(
    r" ?(?:(?:[mb]illi[aoó]|trillio|thousand|tausend|lakh|crore|млн|млрд|тыс)|[万萬億亿千만억]"
    r"|(?:mio|mrd|tsd|bn|mil|mille|[km])\b)",
    re.IGNORECASE,
)
_CONVERTIBLE_UNIT = re.compile(
    r"""[- ]?(?:°\ ?F|["”′″]|(?:miles?|mi|mph|f[eo]+t|ft|inch(?:es)?|yards?|yd|pounds?|lbs?
    |ounces?|oz|gallons?|acres?|degrees|floor)\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOCK = re.compile(r"\d:00|\d\.00 ?(?:Uhr|h\b|[ap]\.?m)")
_CENTURY = re.compile(r"centur|jahrhundert|jh\.|siècle|siglo|secolo", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Side:
    reading: Reading
    language: str | None
    numerals: list[Numeral]

    def item(self, numeral: Numeral, noun: str = "the number ") -> Item:
        span = self.reading.origin(numeral)
        return Item(span.start, span.end, noun + numeral.of(self.reading.text))

    def is_followed_by(self, numeral: Numeral, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.match(self.reading.text, numeral.end))


def check_numbers(
    message: Message,
    other_forms: Sequence[Reading],
    source_lang: str | None,
    target_lang: str | None,
) -> Iterator[Finding]:
    # A target often keeps the source's separators, so both of its readings count.
    source = _Side(message.source, source_lang, find_numerals(message.source.text, source_lang))
    target = _Side(message.target, target_lang, find_numerals(message.target.text))
    missing, added = _unmatched(source, target), _unmatched(target, source)
    if _digits(missing) == _digits(added) and len(missing) != len(added):
        return  # A telephone number, grouped another way.
    missing = [one for one in missing if not _is_said_otherwise(one, source, target, added)]
    added = [one for one in added if not _is_said_otherwise(one, target, source, missing)]
    if message.branch.is_plural:
        borrowed = {"0", "1", "2"}.union(
            *(one.values for form in other_forms for one in find_numerals(form.text))
        )
        added = [one for one in added if not one.values & borrowed]
        missing = [one for one in missing if added or one.written != "1"]
    yield from _differences(message, source, target, missing, added)


def _digits(numerals: list[Numeral]) -> str:
    return re.sub(r"\D", "", "".join(numeral.written for numeral in numerals))


def _unmatched(side: _Side, other: _Side) -> list[Numeral]:
    """The numerals that the other side has neither whole nor group by group."""
    written = {numeral.written for numeral in other.numerals}
    values = {value for numeral in other.numerals for value in numeral.values}
    own_values = {value for numeral in side.numerals for value in numeral.values}
    free = [numeral for numeral in other.numerals if not numeral.values & own_values]
    return [
        numeral
        for numeral in side.numerals
        if not (numeral.written in written or numeral.values & values)
        and not _matches_in_groups(numeral, values, free)
    ]


def _matches_in_groups(numeral: Numeral, values: set[str], free: list[Numeral]) -> bool:
    """25.12.2024 matches 12/25/2024, and 1,2,3 matches 1, 2, 3. But 1.5 does not match 5.1."""
    if len(numeral.groups) == 1:
        return any(numeral.groups[0] in other.groups for other in free)
    return set(numeral.groups) <= values or any(
        sorted(numeral.groups) == sorted(other.groups)
        for other in free
        if numeral.is_date or other.is_date
    )


def _is_said_otherwise(numeral: Numeral, side: _Side, other: _Side, rivals: list[Numeral]) -> bool:
    """`rivals` are the other side's unmatched numerals."""
    if any(_is_rescaled(numeral, side, candidate, other) for candidate in other.numerals):
        return True
    if any(_has_value(value, numeral, side, other) for value in numeral.values):
        return True
    is_compound = len(numeral.groups) > 1 and not any(len(rival.groups) > 1 for rival in rivals)
    return is_compound and all(
        any(group in candidate.groups for candidate in other.numerals)
        or _has_value(group, numeral, side, other)
        for group in numeral.groups
    )


def _is_rescaled(one: Numeral, side: _Side, another: Numeral, other: _Side) -> bool:
    """1.5 million is 1.500.000."""
    scaled = side.is_followed_by(one, _SCALE) or other.is_followed_by(another, _SCALE)
    return scaled and _digits([one]).strip("0") == _digits([another]).strip("0")


def _has_value(value: str, numeral: Numeral, side: _Side, other: _Side) -> bool:
    """Whether the other side has it as an hour, a year, a century, or in words."""
    if value == "0" and _CLOCK.search(side.reading.text):
        return True
    centuries = bool(_CENTURY.search(side.reading.text + other.reading.text))
    return any(
        _is_same_time(value, group, numeral.is_clock_hour or candidate.is_clock_hour, centuries)
        for candidate in other.numerals
        for group in candidate.groups
    ) or is_spelled_in(other.reading.text, value, other.language)


def _is_same_time(one: str, other: str, on_clock: bool, centuries: bool) -> bool:
    short, long = sorted((one, other), key=len)
    if not (short.isdigit() and long.isdigit()) or len(long) > 4:
        return False
    if len(long) == 4 and len(short) <= 2 and long.startswith(("1", "20")):
        in_century = centuries and int(long[:2]) + 1 == int(short)
        return in_century or (len(short) == 2 and long.endswith(short))
    return on_clock and abs(int(one) - int(other)) == 12


def _differences(
    message: Message, source: _Side, target: _Side, missing: list[Numeral], added: list[Numeral]
) -> Iterator[Finding]:
    if len(missing) != len(added):
        yield from (_REPORT.missing(source.item(numeral), message) for numeral in missing)
        yield from (_REPORT.added(target.item(numeral)) for numeral in added)
        return
    for wanted, found in zip(missing, added, strict=True):
        item = target.item(found, noun="")
        is_clear = len(missing) == 1 and not _may_be_converted(wanted, source, found, target)
        fix = Suggestion(item.start, item.end, _spelling(wanted, found, target.language), is_clear)
        is_interrupted = any(hidden.overlaps(item) for hidden in target.reading.protected)
        yield _REPORT.changed(source.item(wanted), item, *([] if is_interrupted else [fix]))


def _may_be_converted(wanted: Numeral, source: _Side, found: Numeral, target: _Side) -> bool:
    """Whether the right number need not have the source's digits."""
    return (
        wanted.is_clock_hour
        or found.is_clock_hour
        or found.is_date
        or source.is_followed_by(wanted, _CONVERTIBLE_UNIT)
        or target.is_followed_by(found, _CONVERTIBLE_UNIT)
        or source.is_followed_by(wanted, _SCALE) != target.is_followed_by(found, _SCALE)
    )


def _spelling(wanted: Numeral, found: Numeral, language: str | None) -> str:
    """The source's number, with the target's separators."""
    if wanted.written.isdigit() or len(wanted.values) != 1:
        return wanted.written
    (value,) = wanted.values
    digits = re.findall(r"\d+", wanted.written)
    own = re.findall(r"\D", found.written)
    if "." in value and len(own) == 1 and len(digits) == 2 and len(found.values) == 1:
        return own[0].join(digits)
    if not (signs := separators(language)):
        return wanted.written
    point, group = signs
    has_fraction = "".join(digits).lstrip("0") != value
    whole, fraction = (digits[:-1], digits[-1:]) if has_fraction else (digits, [])
    return point.join([group.join(whole) or "0", *fraction])
