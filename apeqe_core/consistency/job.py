"""A job's segments, compared with each other. A change costs only the segments that it concerns."""

import sys
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterator
from itertools import chain
from typing import Generic, TypeVar, cast

from apeqe_core.consistency.full_stops import FullStops
from apeqe_core.consistency.members import Member
from apeqe_core.consistency.politeness import Politeness
from apeqe_core.consistency.reference import Reference
from apeqe_core.consistency.repetitions import Repetitions
from apeqe_core.consistency.terms import Terms
from apeqe_core.findings import Finding
from apeqe_core.pairs import Languages
from apeqe_core.rules.external import INCONSISTENT_TERM, POSSIBLE_INCONSISTENCY
from apeqe_core.rules.politeness import MIXED
from apeqe_core.rules.typography.end_punctuation import LOST, OTHER

Key = TypeVar("Key", bound=Hashable)


class _Part:
    """The members in one language pair."""

    def __init__(self, languages: Languages, reference: Reference, enabled: Collection[str]):
        self.reference = reference
        self.terms = Terms(languages)
        self.repetitions = Repetitions(
            lambda each: each.is_settled or reference.agrees(each), self.terms.fit
        )
        self.politeness = Politeness()
        self.full_stops = FullStops()
        self.indexes = self.repetitions, self.terms, self.politeness, self.full_stops
        self._enabled = enabled

    def add(self, key: Hashable, member: Member) -> None:
        self.repetitions.add(key, member)
        if INCONSISTENT_TERM.name in self._enabled or POSSIBLE_INCONSISTENCY.name in self._enabled:
            self.terms.add(key, member.pair)
        if MIXED.name in self._enabled:
            self.politeness.add(key, member.pair)
        if LOST.name in self._enabled and OTHER.name not in self._enabled:
            self.full_stops.add(key, member)

    def remove(self, key: Hashable) -> None:
        self.repetitions.remove(key)
        self.terms.remove(key)
        self.politeness.remove(key)
        self.full_stops.remove(key)

    def findings(self, key: Hashable, member: Member) -> tuple[Finding, ...]:
        return (*self._differences(key, member), *self.full_stops.findings(key, member))

    def _differences(self, key: Hashable, member: Member) -> tuple[Finding, ...]:
        """Another translation of the whole source says all that one of its terms would."""
        whole = self._first(
            chain(self.reference.findings(member), self.repetitions.other_translations(key, member))
        )
        if self.reference.agrees(member):
            return whole
        whole = whole or self._first(self.repetitions.other_sources(key, member))
        terms = (finding for finding in self.terms.findings(key) if finding.rule in self._enabled)
        return whole or (*terms, *self.politeness.findings(key, member.pair))

    def _first(self, findings: Iterator[Finding]) -> tuple[Finding, ...]:
        return next(((finding,) for finding in findings if finding.rule in self._enabled), ())


class Job(Generic[Key]):
    def __init__(self, enabled: Collection[str], reference: Callable[[Languages], Reference]):
        self.findings: dict[Key, tuple[Finding, ...]] = {}
        """Of the members that have any."""
        self._enabled = enabled
        self._reference = reference
        self._parts: dict[Languages, _Part] = {}
        self._members: dict[Key, Member] = {}
        self._changes: OrderedDict[Key, Member | None] = OrderedDict()
        self._stale: dict[Key, None] = {}
        self._dropped: set[Key] = set()
        self._has_changed = False

    @property
    def is_settled(self) -> bool:
        return not (self._changes or self._has_changed or self._stale)

    def put(self, key: Key, member: Member | None) -> None:
        """Adds, changes or removes one. Its findings are gone until the job has settled."""
        if member != self._changes.get(key, self._members.get(key)):
            self._changes[key] = member
            if self.findings.pop(key, None):
                self._dropped.add(key)

    def settle(self, steps: int = sys.maxsize) -> set[Key]:
        """Takes up to so many small steps. Returns the members whose findings they changed."""
        changed = set()
        while steps and not self.is_settled:
            steps -= 1
            if self._changes:
                self._apply(*self._changes.popitem(last=False))
            elif self._has_changed:
                self._learn()
            elif self._review(key := self._stale.popitem()[0]):
                changed.add(key)
        return changed

    def _learn(self) -> None:
        if not any(part.terms.learn_one() for part in self._parts.values()):
            self._has_changed = False
            for part in self._parts.values():
                affected = chain(*(each.take_affected() for each in part.indexes))
                self._stale |= dict.fromkeys(cast("Iterator[Key]", affected))

    def _apply(self, key: Key, member: Member | None) -> None:
        self._has_changed = True
        if key in self._dropped:
            self._stale[key] = None
        if old := self._members.pop(key, None):
            self._parts[old.pair.languages].remove(key)
        if member:
            languages = member.pair.languages
            if languages not in self._parts:
                self._parts[languages] = _Part(languages, self._reference(languages), self._enabled)
            self._parts[languages].add(key, member)
            self._members[key] = member
            if self._parts[languages].reference.knows(member):
                self._stale[key] = None

    def _review(self, key: Key) -> bool:
        member = self._members.get(key)
        found: tuple[Finding, ...] = ()
        if member and member.is_checked:
            found = self._parts[member.pair.languages].findings(key, member)
        before = self.findings.pop(key, ())
        if found:
            self.findings[key] = found
        was_dropped = key in self._dropped
        self._dropped.discard(key)
        return was_dropped or found != before
