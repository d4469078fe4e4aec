"""What all connections of a process share: the worker, models, results and memories."""

import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from math import inf

from cachetools import LRUCache

from apeqe_core.cache import ModelCache, Store
from apeqe_core.checker import check_pairs
from apeqe_core.findings import Kind, Review
from apeqe_core.reviewer import ShouldStop, Tagger
from lsp_server.checks import MODEL_KINDS, Answer, Question, Stage
from lsp_server.memories import MemoryPool
from lsp_server.models import Model, ModelLibrary, ModelPool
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
        self._answers: dict[Priority, LRUCache[Question, Answer]] = {
            Priority.URGENT: LRUCache(_CACHED_TYPING),
            Priority.BACKGROUND: LRUCache(_CACHED_ANSWERS),
        }
        self._answers_lock = threading.Lock()
        self._store = Store()
        self._disk: dict[Model, ModelCache] = {}
        self._last_urgent = -inf
        self.models = ModelPool(library or ModelLibrary(), self._worker)
        self.memories = MemoryPool()

    @property
    def is_user_at_work(self) -> bool:
        """Whether an open segment has needed the model lately, and so may again at any moment."""
        return time.monotonic() - self._last_urgent < _AT_WORK_SECONDS

    def recall(self, question: Question) -> Answer | None:
        with self._answers_lock:
            found = [answer for cache in self._answers.values() if (answer := cache.get(question))]
        return max(found, key=lambda answer: answer.stage, default=None)

    async def recall_from_disk(self, questions: Sequence[Question]) -> dict[Question, Answer]:
        """Those that were answered in an earlier run. It needs neither a model nor the worker."""
        return await run_aside(lambda: {q: a for q in questions if (a := self._from_disk(q))})

    async def answer(
        self, questions: Sequence[Question], stage: Stage, priority: Priority, uses_disk: bool
    ) -> dict[Question, Answer]:
        """Takes questions that share a loaded model, options and a glossary to `stage` or beyond.

        Raises `Stopped` if it gave way to more urgent work.
        """
        if priority is Priority.URGENT:
            self._last_urgent = time.monotonic()
        return await self._worker.run(
            lambda should_stop: self._answer(questions, stage, priority, uses_disk, should_stop),
            priority,
        )

    def _answer(
        self,
        questions: Sequence[Question],
        stage: Stage,
        priority: Priority,
        uses_disk: bool,
        should_stop: ShouldStop,
    ) -> dict[Question, Answer]:
        # Looked up here, on the worker: a job ahead in the queue may have had the same text.
        answers = {q: a for q in questions if (a := self.recall(q)) and a.stage >= stage}
        if new := [question for question in dict.fromkeys(questions) if question not in answers]:
            _, model, options, glossary = new[0]
            # The APE tagger searches in any case, so its suggestions cost nothing more.
            suggest = stage is Stage.COMPLETE or options.tagger is Tagger.APE
            options = replace(options, suggest=suggest)
            pairs, reviewer = [question.pair for question in new], model.reviewer
            if reviewer and uses_disk and (disk := self._disk_of(model)):
                reviewer = disk.around(reviewer)
            reviews = check_pairs(pairs, reviewer, options, should_stop, glossary=glossary)
            for question, review in zip(new, reviews, strict=True):
                answers[question] = _as_answer(review, suggest)
                with self._answers_lock:
                    self._answers[priority][question] = answers[question]
        return answers

    def _from_disk(self, question: Question) -> Answer | None:
        pair, model, options, glossary = question
        if disk := self._disk_of(model):
            for suggest in (True, False):
                if review := disk.recall(pair, replace(options, suggest=suggest), glossary):
                    answer = _as_answer(review, suggest)
                    with self._answers_lock:
                        self._answers[Priority.BACKGROUND][question] = answer
                    return answer
        return None

    def _disk_of(self, model: Model) -> ModelCache | None:
        if model.bundle and model not in self._disk:
            self._disk[model] = ModelCache(self._store, model.bundle, model.device)
        return self._disk.get(model)


def _as_answer(review: Review, has_suggestions: bool) -> Answer:
    doubted = any(finding.kind in _WORTH_A_SEARCH for finding in review.findings)
    return Answer(review, Stage.UNDERLINES if doubted and not has_suggestions else Stage.COMPLETE)
