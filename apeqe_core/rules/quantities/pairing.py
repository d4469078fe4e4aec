"""Which of the target's quantities renders which of the source's."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from itertools import islice

from apeqe_core.rules.quantities.equivalence import (
    is_converted,
    is_said_in_groups,
    is_said_otherwise,
)
from apeqe_core.rules.quantities.names import UNSPACED
from apeqe_core.rules.quantities.number_words import scale_names
from apeqe_core.rules.quantities.reading import Quantity, Reading
from apeqe_core.rules.rule import MAX_FINDINGS

Couple = tuple[Quantity, Quantity]
"""The source's and the target's."""
_Test = Callable[[Quantity, Quantity], bool]

_MOST_TRIED = 20
"""Of the quantities that have one value."""
_NEAR = 16
_SPACED = re.compile(f"[^{UNSPACED}]")


class Pairing:
    """A number in words is too easily misread to be missing or added. It can only be changed."""

    def __init__(self, source: Reading, target: Reading) -> None:
        self._source, self._target = source, target
        self.same: list[Couple] = []
        """Of one value."""
        self.changed: list[Couple] = []
        self.missing: list[Quantity] = []
        self.added: list[Quantity] = []
        wanted, found = self._pair_equals(source.in_digits, target.in_digits)
        if wanted or found or source.in_words:
            wanted, found = self._pair_equals(wanted + source.in_words, found + target.in_words)
            if wanted or found:
                self._pair_the_rest(wanted[:MAX_FINDINGS], found[:MAX_FINDINGS])

    def _pair_equals(
        self, wanted: list[Quantity], found: list[Quantity]
    ) -> tuple[list[Quantity], list[Quantity]]:
        """Returns those that are left."""
        if len(wanted) == len(found) and all(map(_are_twins, wanted, found)):
            self.same += zip(wanted, found, strict=True)
            return [], []
        for test in (_agree, _may_agree, self._is_unconverted):
            if not (wanted and found):
                break
            free: dict[Decimal | str, dict[Quantity, None]] = defaultdict(dict)
            for other in found:
                for key in _keys(other):
                    free[key][other] = None
            paired: set[Quantity] = set()
            for one in wanted[: MAX_FINDINGS if test == self._is_unconverted else None]:
                rivals = (other for key in _keys(one) for other in islice(free[key], _MOST_TRIED))
                if twin := next((other for other in rivals if test(one, other)), None):
                    self.same.append((one, twin))
                    paired.update((one, twin))
                    for key in _keys(twin):
                        del free[key][twin]
            wanted = [one for one in wanted if one not in paired]
            found = [one for one in found if one not in paired]
        return wanted, found

    def _is_unconverted(self, one: Quantity, other: Quantity) -> bool:
        """In `1 to 2 inches` and `2 to 5 cm`, the two 2s have nothing to do with each other."""
        return not is_converted(one, self._source, self._target, True)

    def _pair_the_rest(self, wanted: list[Quantity], found: list[Quantity]) -> None:
        source, target = self._source, self._target
        # Digits must be accounted for. Words only matter if the other side has something left.
        if not (wanted and found):
            wanted, found = ([one for one in side if one.written] for side in (wanted, found))
        if _are_regrouped(wanted, found):
            return
        wanted = [one for one in wanted if not is_converted(one, source, target, True)]
        found = [one for one in found if not is_converted(one, target, source, False)]
        in_target = [one for one in wanted if is_said_in_groups(one, target)]
        in_source = [one for one in found if is_said_in_groups(one, source)]
        wanted = _without(wanted, in_target, in_source)
        found = _without(found, in_source, in_target)
        lacking = {*_lacking(wanted, source, target), *_lacking(found, target, source)}

        def is_rescaled(one: Quantity, other: Quantity) -> bool:
            return {one, other} <= lacking and has_other_scale(one, other)

        def counts_the_same(one: Quantity, other: Quantity) -> bool:
            """Also where one of them might pass, as the 1 of `1 mg` does beside `10 mg`."""
            is_lacking = (each in lacking and bool(each.written) for each in (one, other))
            is_same_unit = not one.units.isdisjoint(other.units)
            is_firm = not (_is_vague(one) or _is_vague(other))
            is_surely = any(is_lacking) or (
                not lacking.isdisjoint((one, other))
                and all(each in lacking or _is_one(each) for each in (one, other))
            )
            return is_same_unit and is_firm and is_surely

        for test in (is_rescaled, counts_the_same):
            self._pair_changed(wanted, found, test)
        self._pair_in_order(*([one for one in side if one in lacking] for side in (wanted, found)))

    def _pair_changed(self, wanted: list[Quantity], found: list[Quantity], test: _Test) -> None:
        for one in list(wanted):
            if other := next((other for other in found if test(one, other)), None):
                if not (_is_scaled_later(one, other) or _is_scaled_later(other, one)):
                    self.changed.append((one, other))
                wanted.remove(one)
                found.remove(other)

    def _pair_in_order(self, wanted: list[Quantity], found: list[Quantity]) -> None:
        missing, added = (_distinct(one for one in side if one.written) for side in (wanted, found))
        if not (missing and added):
            sole = [[one for one in side if _is_plain(one)] for side in (wanted, found)]
            if len(sole[0]) == len(sole[1]) == 1 and len(missing + added) <= 1:
                missing, added = sole
        if len(missing) == len(added):
            self.changed += zip(missing, added, strict=True)
        else:
            # A name may be translated by one without digits, so only a changed digit counts there.
            self.missing = [one for one in missing if not one.is_in_name]
            self.added = [one for one in added if not one.is_in_name]


def has_other_scale(one: Quantity, other: Quantity) -> bool:
    """The same digits but for zeros. `Thousands` and the like are too vague to tell."""
    if not (one.scale or other.scale):
        return False
    if _is_vague(one) or _is_vague(other):
        scales = {min(each.scale.meanings) if each.scale else 0 for each in (one, other)}
        if len(scales) == 1 or min(scales) < 10**6 or _is_vague(one) == _is_vague(other):
            return False
    return any(_significant(a) == _significant(b) for a in one.values for b in other.values)


def _is_scaled_later(scaled: Quantity, plain: Quantity) -> bool:
    """As in `six autres millions`."""
    if not scaled.scale or plain.scale:
        return False
    names = scale_names(plain.text.language)
    later = (names.at(plain.text, at, whole=False) for at in range(plain.end, plain.end + _NEAR))
    return any(
        name.end - name.start > 3 and value * scale in scaled.values
        for name in filter(None, later)
        for scale in name.meanings
        for value in plain.values
    )


def _significant(value: Decimal) -> tuple[int, ...]:
    return value.normalize().as_tuple().digits


def _is_vague(one: Quantity) -> bool:
    return bool(one.scale and one.scale.start == one.start)


def _is_one(one: Quantity) -> bool:
    """It never counts as lacking, since an article may say it."""
    return one.values == {1}


def _is_plain(one: Quantity) -> bool:
    """Digits, or words that can hardly be anything but a number."""
    is_word_apart = _SPACED.match(one.text.written, one.start) and one.end - one.start > 2
    return bool(one.written or (is_word_apart and not _is_vague(one)))


def _keys(one: Quantity) -> Iterable[Decimal | str]:
    """What is copied as it was written is the same number, such as the version 1.2.3."""
    is_copy = one.written and not one.scale and not one.written.isdigit()
    return (*one.values, one.written) if is_copy else one.values


def _agree(one: Quantity, other: Quantity) -> bool:
    is_same_unit = one.units == other.units or not one.units.isdisjoint(other.units)
    return is_same_unit and one.is_negative == other.is_negative


def _are_twins(one: Quantity, other: Quantity) -> bool:
    return bool(one.values & other.values) and _agree(one, other)


def _may_agree(one: Quantity, other: Quantity) -> bool:
    return not (one.unit and other.unit) and one.is_negative == other.is_negative


def _are_regrouped(wanted: list[Quantity], found: list[Quantity]) -> bool:
    """As a telephone number may be."""
    own, others = ([one.digits for one in side if one.written] for side in (wanted, found))
    is_measured = any(one.unit or one.scale for one in wanted + found if one.written)
    return len(own) != len(others) and "".join(own) == "".join(others) and not is_measured


def _without(side: list[Quantity], said: list[Quantity], wholes: list[Quantity]) -> list[Quantity]:
    """The 30 of 3:30 is accounted for once 15.30 is."""
    groups = {group for whole in wholes for group in whole.groups}
    return [one for one in side if one not in said and one.values.isdisjoint(groups)]


def _lacking(left: list[Quantity], side: Reading, other: Reading) -> Iterator[Quantity]:
    """How often a number occurs does not count."""
    keys = {key for one in other.quantities for key in _keys(one)} if left else set()
    for one in left:
        if keys.isdisjoint(_keys(one)) and not is_said_otherwise(one, side, other):
            yield one


def _distinct(quantities: Iterable[Quantity]) -> list[Quantity]:
    firsts: dict[str, Quantity] = {}
    for one in quantities:
        firsts.setdefault(one.written, one)
    return list(firsts.values())
