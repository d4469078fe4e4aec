"""What all connections of a process share: the worker, models, results and memories."""

import threading
import time
from collections.abc import Sequence
from functools import partial
from math import inf

from cachetools import LRUCache

from apeqe_core.checker import Checker
from apeqe_core.findings import MODEL_KINDS, Kind, Review
from apeqe_core.resources import ModelLibrary, Resources
from apeqe_core.reviewer import ShouldStop, Tagger
from apeqe_core.spans import Edit, Span
from lsp_server.checking.checks import Answer, Request, Stage
from lsp_server.checking.memories import MemoryPool
from lsp_server.checking.models import ModelPool, ModelState
from lsp_server.worker import Priority, Worker, run_aside

_WORTH_A_SEARCH = MODEL_KINDS | {Kind.TERM}
_CACHED_ANSWERS = 20_000
"""Open documents hold their own results, so this serves repetitions and reopened files."""
_CACHED_TYPING = 500
"""Answers for open segments, which serve undo. Most are for half a word, and never asked again."""
_AT_WORK_SECONDS = 10.0


class Engine:
    def __init__(self, library: ModelLibrary | None = None) -> None:
        self._worker = Worker()
        self._answers: dict[Priority, LRUCache[Request, Answer]] = {
            Priority.URGENT: LRUCache(_CACHED_TYPING),
            Priority.BACKGROUND: LRUCache(_CACHED_ANSWERS),
        }
        self._answers_lock = threading.Lock()
        self._last_urgent = -inf
        self.resources = Resources(library)
        self.models = ModelPool(self.resources.library, self._worker)
        self.memories = MemoryPool(self.resources)

    @property
    def is_user_at_work(self) -> bool:
        """Whether an open segment has needed the model lately, and so may again at any moment."""
        return time.monotonic() - self._last_urgent < _AT_WORK_SECONDS

    def recall(self, request: Request) -> Answer | None:
        with self._answers_lock:
            found = [answer for cache in self._answers.values() if (answer := cache.get(request))]
        return max(found, key=lambda answer: answer.stage, default=None)

    async def recall_from_disk(
        self, checker: Checker, requests: Sequence[Request]
    ) -> dict[Request, Answer]:
        """Those that were answered in an earlier run. It needs neither a model nor the worker."""
        return await run_aside(
            lambda: {r: a for r in requests if (a := self._from_disk(checker, r))}
        )

    async def answer(
        self, checker: Checker, requests: Sequence[Request], stage: Stage, priority: Priority
    ) -> dict[Request, Answer]:
        """Takes requests that share the checker and a loaded model to `stage` or beyond.

        Raises `Stopped` if it gave way to more urgent work.
        """
        if priority is Priority.URGENT:
            self._last_urgent = time.monotonic()
        work = partial(self._answer, checker, requests, stage, priority)
        return await self._worker.run(work, priority)

    async def rewrite(self, checker: Checker, request: Request, span: Span | None) -> list[Edit]:
        """Other wordings for the span, or else the whole post-edit, if the model is ready."""
        model = request.slot.model
        if model is None or request.slot.state is not ModelState.READY:
            return []
        asked = partial(checker.post_edit, request.pair, model)
        if span is not None:
            asked = partial(checker.wordings, request.pair, span, model)
        self._last_urgent = time.monotonic()
        return await self._worker.run(asked, Priority.URGENT)

    async def inflect(self, checker: Checker, request: Request, review: Review) -> Review:
        model = request.slot.model
        if model is None or request.slot.state is not ModelState.READY:
            return review
        work = partial(checker.inflect, request.pair, review, model)
        return await self._worker.run(work, Priority.URGENT)

    def _answer(
        self,
        checker: Checker,
        requests: Sequence[Request],
        stage: Stage,
        priority: Priority,
        should_stop: ShouldStop,
    ) -> dict[Request, Answer]:
        # Looked up here, on the worker: a job ahead in the queue may have had the same text.
        answers = {r: a for r in requests if (a := self.recall(r)) and a.stage >= stage}
        if new := [request for request in dict.fromkeys(requests) if request not in answers]:
            # The APE tagger searches in any case, so its suggestions cost nothing more.
            suggest = stage is Stage.COMPLETE or checker.settings.tagger is Tagger.APE
            pairs = [request.pair for request in new]
            reviews = checker.review(pairs, new[0].slot.model, suggest, should_stop)
            for request, review in zip(new, reviews, strict=True):
                answers[request] = self._keep(request, review, suggest, priority)
        return answers

    def _from_disk(self, checker: Checker, request: Request) -> Answer | None:
        model = request.slot.model
        for suggest in (True, False):
            if model and (review := checker.recall(request.pair, model, suggest)):
                return self._keep(request, review, suggest, Priority.BACKGROUND)
        return None

    def _keep(self, request: Request, review: Review, suggest: bool, priority: Priority) -> Answer:
        doubted = any(finding.kind in _WORTH_A_SEARCH for finding in review.findings)
        answer = Answer(review, Stage.UNDERLINES if doubted and not suggest else Stage.COMPLETE)
        with self._answers_lock:
            self._answers[priority][request] = answer
        return answer
