"""Checks single pairs for a client that blocks while it waits."""

import asyncio
import contextlib
from collections.abc import Callable
from copy import copy

from apeqe_core.pairs import Pair
from apeqe_core.settings import Settings
from lsp_server.checklist import Checklist
from lsp_server.checks import Check, Question
from lsp_server.engine import Engine
from lsp_server.models import Model, ModelState

_ID = "only"


class DeadlineChecker:
    """Answers in time with what it has. The work goes on, for when the pair is sent again."""

    def __init__(
        self, engine: Engine, settings: Settings, deadline: float, tell: Callable[[str], None]
    ) -> None:
        self.engine = engine
        self.checklists: set[Checklist] = set()
        self._settings = settings
        self._deadline = deadline
        self._tell = tell
        self._told: set[str] = set()
        self._answered: list[Checklist] = []
        engine.models.on_change.add(self._model_changed)

    async def check(self, pair: Pair) -> Check:
        checklist = Checklist(self, lambda _: None)
        checklist.update(_ID, pair)
        checklist.look_at(_ID)
        self._drop_work_on_others(pair)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._deadline):
                await checklist.finish_open_segment()
        self._answered.append(checklist)
        return copy(checklist.checks[_ID])

    def question(self, pair: Pair) -> Question:
        model = self.engine.models.get(pair.source_lang, pair.target_lang, self._settings)
        self._explain(model)
        return Question(pair, model, self._settings.review_options)

    def tell_failure(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._tell(message)

    def _drop_work_on_others(self, pair: Pair) -> None:
        """Keeps the oldest work on this very pair, which is the furthest along."""
        same = [c for c in self._answered if c.checks[_ID].pair == pair][:1]
        for checklist in self._answered:
            if checklist not in same:
                checklist.close()
        self._answered = same

    def _model_changed(self, model: Model) -> None:
        self._explain(model)
        for checklist in self.checklists:
            checklist.resume()

    def _explain(self, model: Model) -> None:
        if model.state is ModelState.MISSING and model.bundle:
            self.tell_failure(f"{model.message} Run: apeqe models install {model.bundle.name}")
        elif model.state in (ModelState.NONE, ModelState.FAILED):
            self.tell_failure(model.message)
