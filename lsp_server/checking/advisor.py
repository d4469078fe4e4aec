"""Turns results into what is shown, by laying the memory over them."""

import asyncio
from collections.abc import Collection, Iterable
from itertools import chain, islice

from apeqe_core.findings import Review
from lsp_server.checking.checks import Answer, Check, Stage
from lsp_server.checking.engine import Engine
from lsp_server.checking.memories import Case, SharedMemory
from lsp_server.checking.reporter import Reporter
from lsp_server.checking.results import Results

_AT_A_TIME = 25


class Advisor:
    """The open segment goes first, then new results, then those that are shown already."""

    def __init__(self, results: Results, reporter: Reporter, engine: Engine) -> None:
        self._engine = engine
        self._results = results
        self._reporter = reporter
        self._new: dict[str, None] = {}
        self._stale: dict[str, None] = {}
        self._under_way: list[str] = []
        self._working: asyncio.Task[None] | None = None

    def is_pending(self, segment_id: str | None) -> bool:
        return segment_id in self._new or segment_id in self._stale or segment_id in self._under_way

    def submit(self, ids: Collection[str], is_urgent: bool) -> None:
        """Takes new results. With no memory to ask, they are shown at once."""
        if self._memory() is None:
            checks = self._ruled(ids)
            review = self._results.review
            self._reporter.add(i for i, c in checks.items() if self._show(i, c, review(i), c.stage))
        else:
            self._new |= dict.fromkeys(ids)
            self._start()
        self._results.counts.note(ids)
        self._reporter.report(is_urgent)

    def reconsider(self) -> None:
        """Catches up with the memory, from the open segment on and ahead of earlier such work."""
        ids = self._results.schedule.order(self._results.counts)
        self._stale = dict.fromkeys(ids) | self._stale
        self._start()
        self._reporter.report()

    def clear(self) -> None:
        self._new, self._stale, self._under_way = {}, {}, []

    def _memory(self) -> SharedMemory | None:
        memory = self._results.project.memory
        return memory if memory and not memory.is_silent else None

    def _start(self) -> None:
        if self._working is None or self._working.done():
            self._working = self._results.tasks.spawn(self._work())

    async def _work(self) -> None:
        while ids := self._take():
            self._under_way = ids
            changed = await self._advise(self._ruled(ids))
            self._under_way = []
            self._results.progressed.set()
            if changed:
                self._reporter.add(changed)
                self._results.counts.note(changed)
                is_last = not (self._new or self._stale or self._results.schedule.batch)
                self._reporter.report(is_last or self._results.schedule.open_id in ids)

    def _take(self) -> list[str]:
        open_id = self._results.schedule.open_id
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
        places, checker = self._results.places, self._results.project.checker
        cases = [
            Case(c.pair, self._results.review(i), places[i], checker) for i, c in checks.items()
        ]
        if memory := self._memory():
            advised = zip(checks.items(), await memory.advise(cases), strict=True)
            reviews = [await self._inflected(i, check, review) for (i, check), review in advised]
        else:
            reviews = [case.review for case in cases]
            await asyncio.sleep(0)
        return {
            i
            for (i, check), review, stage in zip(checks.items(), reviews, stages, strict=True)
            if self._results.checks.get(i) is check and self._show(i, check, review, stage)
        }

    async def _inflected(self, segment_id: str, check: Check, review: Review) -> Review:
        """Only the open segment is worth the model's time, and not while it is being typed at."""
        is_due = check.stage is Stage.COMPLETE and segment_id == self._results.schedule.open_id
        if not (is_due and review.has_drafts):
            return review
        return await self._engine.inflect(self._results.project.checker, check.request, review)

    def _ruled(self, ids: Iterable[str]) -> dict[str, Check]:
        checks = self._results.checks
        return {i: checks[i] for i in ids if i in checks and checks[i].stage > Stage.WAITING}

    def _show(self, segment_id: str, check: Check, review: Review, stage: Stage) -> bool:
        """Whether that changes anything."""
        before, place = check.shown, self._results.places[segment_id]
        if stage >= before.stage:
            dismissals = self._results.project.dismissals
            review = self._results.project.checker.spelling.added_to(check.pair, review)
            check.shown = Answer(dismissals.taken_from(check.pair, review, place), stage)
        return check.shown != before
