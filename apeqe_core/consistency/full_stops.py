"""A job whose style is to end its one-sentence strings without a full stop."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from apeqe_core.consistency.members import Member
from apeqe_core.findings import Finding
from apeqe_core.rules.typography.end_punctuation import LOST, OTHER, lacks_full_stop

_FEWEST, _LEAST_SHARE = 20, 1 / 6
"""Of the job's sentences. So many are no slips."""
_MESSAGE = (
    "The full stop is missing here and in many more segments, which may be the job's style. "
    f"To have each marked, select the rule {OTHER.name}."
)


class FullStops:
    """Its findings take the place of the rule's own: one for the habit, and none for the rest."""

    def __init__(self) -> None:
        self._sentences: set[Hashable] = set()
        self._dropped: dict[Hashable, tuple[str, int]] = {}
        self._first: Hashable | None = None
        """Only if it is a habit."""
        self._added: list[Hashable] = []

    def add(self, key: Hashable, member: Member) -> None:
        source = member.pair.source
        if member.is_checked and source.endswith(".") and ". " not in source:
            self._sentences.add(key)
            if member.pair.target[-1:].isalnum() and lacks_full_stop(member.pair):
                self._dropped[key] = member.file, member.number
                self._added.append(key)

    def remove(self, key: Hashable) -> None:
        self._sentences.discard(key)
        self._dropped.pop(key, None)

    def take_affected(self) -> list[Hashable]:
        """The members whose findings may have changed since this was last asked."""
        is_habit = len(self._dropped) >= max(_FEWEST, _LEAST_SHARE * len(self._sentences))
        before, added, self._added = self._first, self._added, []
        self._first = min(self._dropped, key=self._dropped.__getitem__) if is_habit else None
        if before != self._first:
            return list(self._dropped)
        return added if is_habit else []

    def findings(self, key: Hashable, member: Member) -> Iterator[Finding]:
        if self._first is not None and key in self._dropped:
            rule, end = LOST if key == self._first else OTHER, len(member.pair.target)
            yield Finding(end, end, rule.kind, rule.confidence, _MESSAGE, rule=rule.name)


def with_job(own: Iterable[Finding], of_job: Sequence[Finding]) -> list[Finding]:
    """A segment's findings with those of its job, of which one may replace the lost full stop."""
    habit = next((f for f in of_job if f.rule in (LOST.name, OTHER.name)), None)
    findings = []
    for finding in own:
        if not (habit and finding.rule == LOST.name):
            findings.append(finding)
        elif habit.rule == LOST.name:
            findings.append(replace(finding, message=habit.message))
    return findings + [f for f in of_job if f is not habit]
