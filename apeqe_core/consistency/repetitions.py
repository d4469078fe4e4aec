"""One source with several translations, and one translation for several sources."""

import heapq
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice

from apeqe_core.consistency.differences import difference, quoted, whole
from apeqe_core.consistency.members import Member, wording
from apeqe_core.consistency.senses import (
    Difference,
    are_inflections,
    are_variants,
    difference_in_sense,
    is_label,
)
from apeqe_core.findings import Finding
from apeqe_core.pairs import Flag, Pair
from apeqe_core.rules.external import (
    INCONSISTENT_TRANSLATION,
    POSSIBLE_INCONSISTENCY,
    SHARED_TRANSLATION,
)

_RIVALS = 4
"""Of a group's variants, only the strongest are compared with, so that time stays linear."""

_UNKNOWN_FIT, _CLEAR_LEAD = 0.5, 0.2

Variant = dict[Hashable, Member]


@dataclass(slots=True, eq=False)
class _Group:
    """Members that are alike on one side, by their wording on the other."""

    variants: dict[str, Variant] = field(default_factory=dict)
    strongest: list[tuple[tuple[bool, int], str]] | None = None


class _Index:
    def __init__(self) -> None:
        self._groups: dict[Hashable, _Group] = {}
        self._places: dict[Hashable, tuple[Hashable, str]] = {}
        self._changed: dict[_Group, None] = {}

    def add(self, key: Hashable, member: Member, name: Hashable, variant: str) -> None:
        group = self._groups.get(name) or self._groups.setdefault(name, _Group())
        group.variants.setdefault(variant, {})[key] = member
        self._places[key] = name, variant
        self._touch(group)

    def remove(self, key: Hashable) -> None:
        if key not in self._places:
            return
        name, variant = self._places.pop(key)
        group = self._groups[name]
        self._touch(group)
        del group.variants[variant][key]
        if not group.variants[variant]:
            del group.variants[variant]
        if not group.variants:
            del self._groups[name]

    def take_affected(self) -> Iterator[Hashable]:
        changed, self._changed = self._changed, {}
        return (key for group in changed for key in chain(*group.variants.values()))

    def rivals(
        self, key: Hashable, is_approved: Callable[[Member], bool]
    ) -> Iterator[tuple[Variant, bool]]:
        """The other variants, strongest first, and whether each is as strong as the member's."""
        name, own = self._places.get(key, (None, ""))
        if (group := self._groups.get(name)) is None or len(group.variants) < 2:
            return
        if group.strongest is None:
            strengths = (
                ((any(map(is_approved, members.values())), len(members)), variant)
                for variant, members in group.variants.items()
            )
            group.strongest = heapq.nlargest(_RIVALS, strengths, key=lambda each: each[0])
        to_beat = next((strength for strength, v in group.strongest if v == own), (False, 0))
        for strength, variant in group.strongest:
            if variant != own:
                yield group.variants[variant], strength >= to_beat

    def _touch(self, group: _Group) -> None:
        group.strongest = None
        if len(group.variants) > 1:
            self._changed[group] = None


class Repetitions:
    def __init__(
        self, is_approved: Callable[[Member], bool], fit: Callable[[Pair], float | None]
    ) -> None:
        self._is_approved = is_approved
        self._fit = fit
        self._by_source, self._by_target = _Index(), _Index()

    def add(self, key: Hashable, member: Member) -> None:
        pair = member.pair
        source, target = wording(pair.source), wording(pair.target)
        self._by_source.add(key, member, member.meaning, target)
        # Plural forms are alike in many languages, and text that is left as it is, is no wording.
        if source and target and source != target and not (pair.other_sources or pair.plural):
            self._by_target.add(key, member, target, source)

    def remove(self, key: Hashable) -> None:
        self._by_source.remove(key)
        self._by_target.remove(key)

    def take_affected(self) -> Iterator[Hashable]:
        """The members whose findings may have changed since this was last asked."""
        return chain(self._by_source.take_affected(), self._by_target.take_affected())

    def other_translations(self, key: Hashable, member: Member) -> Iterator[Finding]:
        """The rarer translation is marked. If none is rarer, all are."""
        pair = member.pair
        for others, is_as_strong in self._by_source.rivals(key, self._is_approved):
            if is_as_strong:
                other = _nearest(others, member)
                rule = (
                    POSSIBLE_INCONSISTENCY if _may_vary(member, other) else INCONSISTENT_TRANSLATION
                )
                where = _places(other, others, member)
                message = f"The same source is {quoted(other.pair.target)} in {where}."
                yield difference(rule, pair, other.pair.target, message)

    def other_sources(self, key: Hashable, member: Member) -> Iterator[Finding]:
        pair = member.pair
        for others, is_as_strong in self._by_target.rivals(key, self._is_approved):
            other = _nearest(others, member)
            if is_as_strong:
                how = difference_in_sense(pair.source, other.pair.source, pair.source_lang)
                is_copy = len(others) > 1 or other.is_settled or self._is_copy(member, other)
                is_sure = how is Difference.SURE or (how is Difference.LIKELY and is_copy)
                where = _places(other, others, member)
                message = (
                    f"In {where}, this translates another source: {quoted(other.pair.source)}."
                )
                yield whole(
                    SHARED_TRANSLATION if is_sure else POSSIBLE_INCONSISTENCY, pair, message
                )

    def _is_copy(self, member: Member, other: Member) -> bool:
        """The one whose terms the translation lacks. Where that says nothing, the later one."""
        own, others = (
            _UNKNOWN_FIT if (f := self._fit(m.pair)) is None else f for m in (member, other)
        )
        if abs(own - others) > _CLEAR_LEAD:
            return own < others
        return (other.file, other.number) < (member.file, member.number)


def _may_vary(member: Member, other: Member) -> bool:
    """A line of dialogue follows its speaker, a variant its key, and a label its place."""
    pair = member.pair
    if Flag.SUBTITLE in pair.flags or are_variants(member.id, other.id):
        return True
    return is_label(pair.source) and (
        member.context != other.context or are_inflections(pair.target, other.pair.target)
    )


def _nearest(others: Mapping[Hashable, Member], member: Member) -> Member:
    first = list(islice(others.values(), 20))
    return max(
        first, key=lambda other: (other.context == member.context, other.file == member.file)
    )


def _places(other: Member, others: Variant, member: Member) -> str:
    return other.place(member) + (f" and {len(others) - 1:,} more" if len(others) > 1 else "")
