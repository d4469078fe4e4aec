"""The target must have the source's numbers, in whatever form its language writes them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import filterfalse

from apeqe_core.findings import Finding, Kind
from apeqe_core.pairs import Pair
from apeqe_core.rules.number_fixes import CENTURY, SCALE, Quantity, number_fix
from apeqe_core.rules.number_words import is_spelled_in
from apeqe_core.rules.numerals import Numeral, find_numerals
from apeqe_core.rules.rule import MAX_FINDINGS, Family, Item, Rule, Severity, end_of
from apeqe_core.rules.units import is_about, metric_amounts
from apeqe_core.text.masked_text import MaskedText
from apeqe_core.text.messages import Message

_rule = partial(Rule, kind=Kind.NUMBER, severity=Severity.WARNING, confidence=0.9)
_MISSING = _rule(
    "number-missing",
    finds="A number that the translation lacks",
    message="The translation lacks {wanted}.",
)
_ADDED = _rule(
    "number-added",
    finds="A number that the source lacks",
    message="The source does not have {found} here.",
)
_CHANGED = _rule(
    "number-changed",
    finds="Another number than the source's",
    fix="A guess",
    message="The source has {wanted}, not {found}.",
)

_CLOCK = re.compile(r"\d:00|\d\.00 ?(?:Uhr|h\b|[ap]\.?m)")


@dataclass(frozen=True, slots=True)
class _Side:
    masked: MaskedText
    language: str | None
    numerals: list[Numeral]

    def item(self, numeral: Numeral, noun: str = "the number ") -> Item:
        span = self.masked.origin(numeral)
        return Item(span.start, span.end, noun + numeral.of(self.masked.text))

    def quantity(self, numeral: Numeral) -> Quantity:
        return Quantity(numeral, self.masked.text, self.language)

    def is_followed_by(self, numeral: Numeral, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.match(self.masked.text, numeral.end))

    def in_metric(self, numeral: Numeral) -> list[float]:
        return [
            amount
            for value in numeral.values
            for amount in metric_amounts(float(value), self.masked.text, numeral.end)
        ]

    def is_in_name(self, numeral: Numeral) -> bool:
        """As in MP3."""
        before = self.masked.text[numeral.start - 1 : numeral.start]
        return before.isascii() and before.isalpha()


def _check(pair: Pair, message: Message, other_forms: Sequence[MaskedText]) -> Iterator[Finding]:
    source_lang, target_lang = pair.languages
    # A target often keeps the source's separators, so both of its readings count.
    source = _Side(message.source, source_lang, find_numerals(message.source.text, source_lang))
    target = _Side(message.target, target_lang, find_numerals(message.target.text))
    missing, added = _unmatched(source, target), _unmatched(target, source)
    if not (missing or added):
        return
    if _digits(missing) == _digits(added) and len(missing) != len(added):
        return  # A telephone number, grouped another way.
    in_target = {one for one in missing if _is_said_otherwise(one, source, target, added)}
    in_source = {one for one in added if _is_said_otherwise(one, target, source, missing)}
    missing = _without_parts([one for one in missing if one not in in_target], in_source)
    added = _without_parts([one for one in added if one not in in_source], in_target)
    if message.branch.is_plural:
        borrowed = {"0", "1", "2"}.union(
            *(one.values for form in other_forms for one in find_numerals(form.text))
        )
        added = [one for one in added if not one.values & borrowed]
        missing = [one for one in missing if added or one.written != "1"]
    yield from _differences(message, source, target, missing, added)


def _digits(numerals: list[Numeral]) -> str:
    return re.sub(r"\D", "", "".join(numeral.written for numeral in numerals))


def _significant(numeral: Numeral) -> str:
    return _digits([numeral]).strip("0")


def _unmatched(side: _Side, other: _Side) -> list[Numeral]:
    """The numerals that the other side lacks, each once. 25.12.2024 matches 12/25/2024."""
    written = {numeral.written for numeral in other.numerals}
    values = {value for numeral in other.numerals for value in numeral.values}
    values.update(*(numeral.groups for numeral in other.numerals if numeral.is_date))
    unmatched: dict[str, Numeral] = {}
    for numeral in side.numerals:
        if not (numeral.written in written or numeral.values & values):
            unmatched.setdefault(numeral.written, numeral)
    return list(unmatched.values())[:MAX_FINDINGS]


def _without_parts(numerals: list[Numeral], wholes: set[Numeral]) -> list[Numeral]:
    """The 30 of 3:30 is accounted for once 15.30 is."""
    groups = {group for whole in wholes for group in whole.groups}
    return [numeral for numeral in numerals if not numeral.values & groups]


def _is_said_otherwise(numeral: Numeral, side: _Side, other: _Side, rivals: list[Numeral]) -> bool:
    """`rivals` are the other side's unmatched numerals."""
    if any(_is_rescaled(numeral, side, candidate, other) for candidate in other.numerals):
        return True
    if any(_is_converted(numeral, side, rival, other) for rival in rivals):
        return True
    if any(_is_time(value, numeral, side, other) for value in numeral.values):
        return True
    if any(is_spelled_in(other.masked.text, value, other.language) for value in numeral.values):
        return True
    return len(numeral.groups) > 1 and _is_said_in_groups(numeral, side, other)


def _is_said_in_groups(numeral: Numeral, side: _Side, other: _Side) -> bool:
    """A date, a time or a list may be taken apart. But 1.5 is neither 5.1 nor "one ... 5"."""
    wholes = {one.groups[0] for one in other.numerals if len(one.groups) == 1}
    on_clock = numeral.is_clock_hour or any(one.is_clock_hour for one in other.numerals)
    if on_clock or numeral.is_date:
        wholes.update(*(one.groups for one in other.numerals))
    return all(
        group in wholes
        or _is_time(group, numeral, side, other)
        or (numeral.is_date and is_spelled_in(other.masked.text, group, other.language))
        for group in numeral.groups
    )


def _is_rescaled(one: Numeral, side: _Side, another: Numeral, other: _Side) -> bool:
    """1.5 million is 1.500.000."""
    scaled = side.is_followed_by(one, SCALE) or other.is_followed_by(another, SCALE)
    return scaled and _significant(one) == _significant(another)


def _is_converted(one: Numeral, side: _Side, another: Numeral, other: _Side) -> bool:
    """28 miles are 45 km."""
    own, others = side.in_metric(one), other.in_metric(another)
    if own and others:
        return False
    metric = another if own else one
    return any(is_about(float(value), exact) for exact in own + others for value in metric.values)


def _is_time(value: str, numeral: Numeral, side: _Side, other: _Side) -> bool:
    """Whether the other side has it as an hour, a year or a century."""
    if value == "0" and _CLOCK.search(side.masked.text):
        return True
    centuries = bool(CENTURY.search(side.masked.text + other.masked.text))
    return any(
        _is_same_time(value, group, numeral.is_clock_hour or candidate.is_clock_hour, centuries)
        for candidate in other.numerals
        for group in candidate.groups
    )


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
        # A name may be translated by one without digits, so only a changed digit counts there.
        for numeral in filterfalse(source.is_in_name, missing):
            yield _MISSING.finding(end_of(message), source.item(numeral))
        for numeral in filterfalse(target.is_in_name, added):
            yield _ADDED.finding(target.item(numeral))
        return
    for wanted, found in zip(missing, added, strict=True):
        item = target.item(found, noun="")
        quantities = source.quantity(wanted), target.quantity(found)
        is_interrupted = any(hidden.overlaps(item) for hidden in target.masked.protected)
        fix = None if is_interrupted else number_fix(*quantities, item, len(missing) == 1)
        yield _CHANGED.finding(item, source.item(wanted), fix)


FAMILY = Family((_MISSING, _ADDED, _CHANGED), _check)
