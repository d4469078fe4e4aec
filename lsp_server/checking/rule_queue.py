"""Runs the rules and the glossary on segments, without holding up the event loop for long."""

import asyncio
from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import islice

from apeqe_core.findings import Review
from lsp_server.checking.advisor import Advisor
from lsp_server.checking.checks import Check, Stage
from lsp_server.checking.results import Results
from lsp_server.worker import run_aside

_AT_A_TIME = 200
"""The event loop gets a turn after so many segments."""
_LONG_PAIR = 2_000
_LARGE_GLOSSARY = 2_000
"""In characters and in entries. Beyond either, the work is done on another thread."""


class RuleQueue:
    def __init__(self, results: Results, advisor: Advisor) -> None:
        self._results = results
        self._advisor = advisor
        self._queued: dict[str, None] = {}
        self._under_way: dict[str, Check] = {}
        self._working: asyncio.Task[None] | None = None

    def is_pending(self, segment_id: str | None) -> bool:
        return segment_id in self._queued or segment_id in self._under_way

    def submit(self, ids: Collection[str]) -> None:
        """A little work is done before it returns."""
        if len(ids) <= _AT_A_TIME and not self._is_heavy(checks := self._waiting(ids)):
            self._finish(checks, self._job(checks)())
            return
        self._queued |= dict.fromkeys(ids)
        if self._working is None or self._working.done():
            self._working = self._results.tasks.spawn(self._work())

    def clear(self) -> None:
        self._queued, self._under_way = {}, {}

    async def _work(self) -> None:
        while self._queued:
            open_id = self._results.schedule.open_id
            ids = [open_id] if open_id in self._queued else list(islice(self._queued, _AT_A_TIME))
            for segment_id in ids:
                del self._queued[segment_id]
            checks = self._under_way = self._waiting(ids)
            try:
                job = self._job(checks)
                reviews = await run_aside(job) if self._is_heavy(checks) else job()
            finally:
                self._under_way = {}
            self._finish(checks, reviews)
            await asyncio.sleep(0)

    def _waiting(self, ids: Iterable[str]) -> dict[str, Check]:
        checks = self._results.checks
        return {i: checks[i] for i in ids if i in checks and checks[i].stage is Stage.WAITING}

    def _is_heavy(self, checks: dict[str, Check]) -> bool:
        return any(
            len(check.request.glossary) > _LARGE_GLOSSARY
            or len(check.pair.source) + len(check.pair.target) > _LONG_PAIR
            for check in checks.values()
        )

    def _job(self, checks: dict[str, Check]) -> Callable[[], list[Review]]:
        pairs = [check.pair for check in checks.values()]
        return partial(self._results.project.checker.review, pairs)

    def _finish(self, checks: dict[str, Check], reviews: list[Review]) -> None:
        """Meanwhile a segment may have been edited, or the model may have been quicker."""
        current = self._waiting(checks)
        ruled = []
        for (segment_id, check), review in zip(checks.items(), reviews, strict=True):
            if current.get(segment_id) is check:
                check.add_rules(review)
                ruled.append(segment_id)
        self._advisor.submit(ruled, not self._queued or self._results.schedule.open_id in ruled)
