"""Decides when a translator's work on a segment is a lesson for the memory, and takes it back.

Confirming or saving teaches a segment as it stands. Accepting a fix teaches it too, unless other
typing in it is unfinished. A return to an earlier text brings back what that text taught.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from apeqe_core.findings import Review
from apeqe_core.formats import Segment
from apeqe_core.formats.segments import has_text
from apeqe_core.pairs import Pair
from apeqe_core.spans import apply_edits
from lsp_server.checking.checks import Check
from lsp_server.checking.memories import Write
from lsp_server.documents.lesson_slot import LessonSlot

_MOST_AT_ONCE = 20
"""If more translations than this change in one step, the file was replaced, not corrected."""


class Version(NamedTuple):
    """A segment as it stands."""

    id: str
    place: str
    pair: Pair
    confirmed: bool

    @classmethod
    def of(cls, segment: Segment, places: Mapping[str, str]) -> "Version":
        return cls(segment.id, places[segment.id], segment.pair, bool(segment.confirmed))

    @property
    def key(self) -> tuple[str, str]:
        return self.place, self.pair.source


class _Lesson(NamedTuple):
    target: str
    offered: Review | None
    """None while the other offers may still be taken."""
    is_confirmed: bool = False
    """Saving is not confirming: the rest of the segment may be yet to be looked at."""


@dataclass(slots=True)
class _Work:
    """A segment that has changed since it was met."""

    key: tuple[str, str]
    mt: Pair
    offered: Review
    slot: LessonSlot
    taught: _Lesson | None = None
    settled: dict[str, _Lesson] = field(default_factory=dict)
    """The targets that have been taught."""


class Teacher:
    def __init__(
        self,
        write: Callable[[Write], None],
        confirm: Callable[[tuple[str, str], str | None], None] = lambda key, target: None,
    ) -> None:
        self._write = write
        self._confirm = confirm
        self._latest: dict[tuple[str, str], Version] = {}
        self._work: dict[tuple[str, str], _Work] = {}

    @property
    def has_met_any(self) -> bool:
        return bool(self._latest)

    def meet(self, versions: Iterable[Version]) -> None:
        """Takes these for machine translation, unless they are being worked on."""
        self._latest |= {each.key: each for each in versions if each.key not in self._work}

    def follow(self, versions: Iterable[Version], checks: Mapping[str, Check]) -> None:
        """`checks` are still those from before the change."""
        changes = [
            (before, after)
            for after in versions
            if (before := self._latest.get(after.key))
            and (before.pair.target, before.confirmed) != (after.pair.target, after.confirmed)
        ]
        for before, after in changes:
            self._latest[after.key] = after
            if len(changes) <= _MOST_AT_ONCE:
                check = checks.get(after.id)
                shown = check.shown.review if check and check.pair == before.pair else Review()
                self._change(before, after, shown)
            elif (work := self._work.pop(after.key, None)) and work.mt == after.pair:
                self._teach(work, None)

    def finish(self, versions: Iterable[Version], confirmed: bool = False) -> None:
        """These were saved, or `confirmed` with no change of status. The corrected are taught."""
        for version in versions:
            work, target = self._work.get(version.key), version.pair.target
            if work and target != work.mt.target:
                was = work.taught and work.taught.target == target and work.taught.is_confirmed
                self._teach(work, _Lesson(target, work.offered, confirmed or bool(was)))

    def _change(self, before: Version, after: Version, shown: Review) -> None:
        fresh = _Work(after.key, before.pair, shown, LessonSlot(before.pair))
        work = self._work.setdefault(after.key, fresh)
        old, new = before.pair.target, after.pair.target
        if old == work.mt.target and not work.offered.findings:
            work.offered = shown
        # New text in an emptied segment gets its status back, which confirms nothing.
        if after.confirmed != before.confirmed and old:
            self._teach(work, _Lesson(new, work.offered, True) if after.confirmed else None)
        elif new == work.mt.target:
            self._teach(work, work.settled.get(new) if after.confirmed else None)
        elif new in work.settled:
            self._teach(work, work.settled[new])
        elif (old == work.mt.target or old in work.settled) and new in _fixed(old, shown):
            self._teach(work, _Lesson(new, None))

    def _teach(self, work: _Work, lesson: _Lesson | None) -> None:
        if lesson and not (has_text(work.mt.target) and has_text(lesson.target)):
            lesson = None
        if lesson == work.taught:
            return
        work.taught = lesson
        self._confirm(work.key, lesson.target if lesson and lesson.is_confirmed else None)
        if lesson:
            work.settled[lesson.target] = lesson
            self._write(lambda memory: work.slot.fill(memory, *lesson))
        else:
            self._write(work.slot.withdraw)


def _fixed(target: str, review: Review) -> set[str]:
    """What a target becomes by one fix, by all the safe ones, or by all the preferred ones."""
    fixes = (fix for finding in review.findings for fix in finding.suggestions)
    steps = [review.safe_fixes(), *([fix] for fix in fixes)]
    return {review.post_edit(target), *(apply_edits(target, step) for step in steps)}
