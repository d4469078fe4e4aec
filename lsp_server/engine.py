"""What all connections of a process share: the worker, models, results and memories."""

from collections.abc import Sequence
from dataclasses import replace

from apeqe_core.checker import check_pairs
from apeqe_core.findings import Kind
from apeqe_core.reviewer import ShouldStop, Tagger
from lsp_server.cache import Cache
from lsp_server.checks import MODEL_KINDS, Answer, Question, Stage
from lsp_server.memories import MemoryPool
from lsp_server.models import ModelLibrary, ModelPool
from lsp_server.worker import Priority, Worker

_WORTH_A_SEARCH = MODEL_KINDS | {Kind.TERM}
_CACHED_ANSWERS = 20_000
"""Open documents hold their own results, so this serves undo, repetitions and reopened files."""


class Engine:
    def __init__(self, library: ModelLibrary | None = None) -> None:
        self._worker = Worker()
        self._answers: Cache[Question, Answer] = Cache(_CACHED_ANSWERS)
        self.models = ModelPool(library or ModelLibrary(), self._worker)
        self.memories = MemoryPool()

    def recall(self, question: Question) -> Answer | None:
        return self._answers.get(question)

    async def answer(
        self, questions: Sequence[Question], stage: Stage, priority: Priority
    ) -> dict[Question, Answer]:
        """Takes questions that share a loaded model, options and a glossary to `stage` or beyond.

        Raises `Stopped` if it gave way to more urgent work.
        """
        return await self._worker.run(
            lambda should_stop: self._answer(questions, stage, should_stop), priority
        )

    def _answer(
        self, questions: Sequence[Question], stage: Stage, should_stop: ShouldStop
    ) -> dict[Question, Answer]:
        # Looked up here, on the worker: a job ahead in the queue may have had the same text.
        answers = {q: a for q in questions if (a := self.recall(q)) and a.stage >= stage}
        if new := [question for question in dict.fromkeys(questions) if question not in answers]:
            _, model, options, glossary = new[0]
            # The APE tagger searches in any case, so its suggestions cost nothing more.
            suggest = stage is Stage.COMPLETE or options.tagger is Tagger.APE
            options = replace(options, suggest=suggest)
            pairs = [question.pair for question in new]
            reviews = check_pairs(pairs, model.reviewer, options, should_stop, glossary=glossary)
            for question, review in zip(new, reviews, strict=True):
                doubted = any(finding.kind in _WORTH_A_SEARCH for finding in review.findings)
                reached = Stage.UNDERLINES if doubted and not suggest else Stage.COMPLETE
                answers[question] = Answer(review, reached)
                self._answers.put(question, answers[question])
        return answers
