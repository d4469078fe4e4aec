"""Turns results into what is shown, by laying the memory over them. No model runs for that."""

import asyncio
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import Protocol

from apeqe_core.findings import Review
from lsp_server.checks import Answer, Check, Stage
from lsp_server.memories import Case, SharedMemory
from lsp_server.project import Project
from lsp_server.tasks import Tasks

_AT_A_TIME = 25


class Segments(Protocol):
    project: Project
    checks: dict[str, Check]
    places: dict[str, str]

    @property
    def open_id(self) -> str | None: ...


class Advisor:
    """The open segment goes first, then new results, then those that are shown already."""

    def __init__(
        self, segments: Segments, tasks: Tasks, on_shown: Callable[[set[str], bool], None]
    ) -> None:
        """`on_shown` gets the ids whose display has changed, and whether that is urgent."""
        self._segments = segments
        self._tasks = tasks
        self._on_shown = on_shown
        self._new: dict[str, None] = {}
        self._stale: dict[str, None] = {}
        self._under_way: list[str] = []
        self._working: asyncio.Task[None] | None = None

    @property
    def is_idle(self) -> bool:
        return not (self._new or self._stale or self._under_way)

    def is_pending(self, segment_id: str | None) -> bool:
        return segment_id in self._new or segment_id in self._stale or segment_id in self._under_way

    def submit(self, ids: Iterable[str]) -> set[str]:
        """Takes new results. Returns those that it could show at once, with no memory to ask."""
        if self._memory() is None:
            checks = self._ruled(ids)
            return {i for i, c in checks.items() if self._show(i, c, c.review, c.stage)}
        self._new |= dict.fromkeys(ids)
        self._start()
        return set()

    def reconsider(self, ids: Iterable[str]) -> None:
        """Catches up with the memory, in this order and ahead of earlier such work."""
        self._stale = dict.fromkeys(ids) | self._stale
        self._start()

    def clear(self) -> None:
        self._new, self._stale, self._under_way = {}, {}, []

    def _memory(self) -> SharedMemory | None:
        memory = self._segments.project.memory
        return memory if memory and not memory.is_silent else None

    def _start(self) -> None:
        if self._working is None or self._working.done():
            self._working = self._tasks.spawn(self._work())

    async def _work(self) -> None:
        while ids := self._take():
            self._under_way = ids
            changed = await self._advise(self._ruled(ids))
            self._under_way = []
            self._on_shown(changed, self._segments.open_id in ids)

    def _take(self) -> list[str]:
        open_id = self._segments.open_id
        first = [open_id] if open_id is not None and self.is_pending(open_id) else []
        # What the user has just typed does not wait for a batch of others.
        count = 1 if open_id in self._new else _AT_A_TIME
        ids = list(islice(chain(first, self._new, self._stale), count))
        for segment_id in ids:
            self._new.pop(segment_id, None)
            self._stale.pop(segment_id, None)
        return ids

    async def _advise(self, checks: dict[str, Check]) -> set[str]:
        stages = [check.stage for check in checks.values()]
        places = self._segments.places
        cases = [Case(c.pair, c.review, places[i], c.question.glossary) for i, c in checks.items()]
        if memory := self._memory():
            reviews = await memory.advise(cases)
        else:
            reviews = [case.review for case in cases]
            await asyncio.sleep(0)
        return {
            i
            for (i, check), review, stage in zip(checks.items(), reviews, stages, strict=True)
            if self._segments.checks.get(i) is check and self._show(i, check, review, stage)
        }

    def _ruled(self, ids: Iterable[str]) -> dict[str, Check]:
        checks = self._segments.checks
        return {i: checks[i] for i in ids if i in checks and checks[i].stage > Stage.WAITING}

    def _show(self, segment_id: str, check: Check, review: Review, stage: Stage) -> bool:
        """Whether that changes anything."""
        before, place = check.shown, self._segments.places[segment_id]
        if stage >= before.stage:
            dismissals = self._segments.project.dismissals
            check.shown = Answer(dismissals.taken_from(check.pair, review, place), stage)
        return check.shown != before
