"""Gets the model's answers for segments: from the cache on disk, and from the model itself."""

import asyncio
from collections.abc import Callable
from itertools import islice

from apeqe_core.errors import Stopped
from lsp_server.checking.advisor import Advisor
from lsp_server.checking.checks import Stage
from lsp_server.checking.engine import Engine
from lsp_server.checking.models import ModelState
from lsp_server.checking.results import Results
from lsp_server.checking.schedule import Batch
from lsp_server.tasks import explain
from lsp_server.worker import Priority

_RECALLS_AT_A_TIME = 25
_AT_HAND = (ModelState.LOADING, ModelState.READY)


class ModelQueue:
    def __init__(
        self, results: Results, engine: Engine, advisor: Advisor, tell: Callable[[str], None]
    ) -> None:
        self._results = results
        self._engine = engine
        self._advisor = advisor
        self._tell = tell
        self._recalling: asyncio.Task[None] | None = None
        self._reviewing: asyncio.Task[None] | None = None

    def recall(self) -> None:
        if self._recalling:
            self._recalling.cancel()
        if self._results.project.settings.cache:
            self._recalling = self._results.tasks.spawn(self._recall())
            self._engine.models.load_after(self._recalling)

    def reschedule(self) -> None:
        """Lets the batch under way go on, unless it is outdated or holds up the open segment."""
        schedule = self._results.schedule
        if not schedule.still_wants_batch(self._results.checks):
            if self._reviewing:
                self._reviewing.cancel()
            schedule.batch = None
            self._reviewing = self._results.tasks.spawn(self._review())

    async def _recall(self) -> None:
        """Shows what the cache on disk knows, up to a stretch of which it knows nothing.

        What it has beyond that is found when the model is asked.
        """
        results, checks = self._results, self._results.checks
        unseen = (
            (i, checks[i])
            for i in results.schedule.order(results.counts)
            if checks[i].stage < Stage.UNDERLINES and checks[i].request.slot.state in _AT_HAND
        )
        while some := dict(islice(unseen, _RECALLS_AT_A_TIME)):
            requests = [check.request for check in some.values()]
            answers = await self._engine.recall_from_disk(results.project.checker, requests)
            if not answers:
                break
            known = [i for i, check in some.items() if check.request in answers]
            for i in known:
                some[i].take(answers[some[i].request])
            self._advisor.submit(known, is_urgent=False)
        self._advisor.submit([], is_urgent=True)

    async def _review(self) -> None:
        following = self._next_batch()
        while batch := following:
            done = batch.checks if await self._run(batch) else {}
            self._results.counts.note(done)
            following = self._next_batch()
            can_wait = following and batch.priority is Priority.BACKGROUND
            self._advisor.submit(done, is_urgent=not can_wait)
        self._results.progressed.set()

    def _next_batch(self) -> Batch | None:
        return self._results.schedule.advance(self._results.counts, self._engine.is_user_at_work)

    async def _run(self, batch: Batch) -> bool:
        """False if it gave way to more urgent work."""
        requests, checker = (
            [c.request for c in batch.checks.values()],
            self._results.project.checker,
        )
        try:
            answers = await self._engine.answer(checker, requests, batch.stage, batch.priority)
        except Stopped:
            return False
        except Exception as error:
            failure = f"The model could not check some segments: {explain(error)}"
            for check in batch.checks.values():
                check.failure = failure
            self._tell(failure)
        else:
            for check in batch.checks.values():
                check.take(answers[check.request])
        return True
