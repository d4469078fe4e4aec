"""Checks single pairs for a client that blocks while it waits."""

import asyncio
import contextlib
from collections.abc import Callable
from copy import copy

from apeqe_core.pairs import Languages, Pair
from lsp_server.checking.checklist import Checklist
from lsp_server.checking.checks import Check, Stage
from lsp_server.checking.configuration import Launch, Place
from lsp_server.checking.engine import Engine
from lsp_server.checking.models import ModelSlot, ModelState
from lsp_server.checking.project import Project

_ID = "only"
_LONGEST_BACKLOG = 500
"""OmegaT asks about all the segments that it shows, one after another."""


class DeadlineChecker:
    """Answers in time with what it has. The work goes on, for when the pair is sent again."""

    def __init__(
        self, engine: Engine, launch: Launch, deadline: float, tell: Callable[[str], None]
    ) -> None:
        self.engine = engine
        self.checklists: set[Checklist] = set()
        self._launch = launch
        self._deadline = deadline
        self._tell = tell
        self._told: set[str] = set()
        self._answered: list[Checklist] = []
        self._model_moved = asyncio.Event()
        engine.models.on_change.add(self._model_changed)

    async def start(self) -> None:
        """Comes first, on the event loop."""
        launch = self._launch
        self._project = Project(
            Place(launch.anchor, launch), launch.flags, self.engine, self.tell_failure
        )
        await self._project.ready()
        self._backlog = Checklist(self, self._project, lambda _: None)
        self._project.on_settings.append(self._tell_memory)
        self._tell_memory()

    async def check(self, pair: Pair) -> Check:
        checklist = Checklist(self, self._project, lambda _: None)
        checklist.replace({_ID: pair}, {_ID: ""})
        checklist.look_at(_ID)
        self._set_others_aside(pair)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(self._deadline):
                # OmegaT keeps the marks of a hasty answer until it has cause to ask again.
                while checklist.checks[_ID].request.slot.state is ModelState.LOADING:
                    self._model_moved.clear()
                    await self._model_moved.wait()
                await checklist.finish_open_segment()
        self._answered.append(checklist)
        return copy(checklist.checks[_ID])

    def slot(self, languages: Languages, project: Project) -> ModelSlot:
        slot = self.engine.models.get(languages, project.checker)
        self._explain(slot)
        return slot

    def tell_failure(self, message: str) -> None:
        if message not in self._told:
            self._told.add(message)
            self._tell(message)

    def _tell_memory(self) -> None:
        name = self._project.settings.memory
        advice = "To have one, start in the job's folder, or name one with --memory."
        self.tell_failure(f"The memory is {name}." if name else f"No memory is used. {advice}")

    def _set_others_aside(self, pair: Pair) -> None:
        """Keeps the oldest work on this very pair, which is the furthest along.

        Other segments are finished in the background. Earlier texts of this one are not.
        """
        same = [c for c in self._answered if c.checks[_ID].pair == pair][:1]
        others = [c for c in self._answered if c not in same]
        left = [*self._backlog.checks.values(), *(c.checks[_ID] for c in others)]
        pairs = {_segment(c.pair): c.pair for c in left[-_LONGEST_BACKLOG:] if _is_unfinished(c)}
        pairs.pop(_segment(pair), None)
        for checklist in others:
            checklist.close()
        self._answered = same
        self._backlog.replace(pairs, {key: key for key in pairs})

    def _model_changed(self, model: ModelSlot) -> None:
        self._explain(model)
        for checklist in self.checklists:
            checklist.resume()
        self._model_moved.set()

    def _explain(self, model: ModelSlot) -> None:
        if model.state is ModelState.MISSING and model.bundle:
            self.tell_failure(f"{model.message} Run: apeqe models install {model.bundle.name}")
        elif model.state in (ModelState.NONE, ModelState.FAILED):
            self.tell_failure(model.message)


def _segment(pair: Pair) -> str:
    """OmegaT sends no id."""
    return repr((pair.source, pair.languages))


def _is_unfinished(check: Check) -> bool:
    is_loading = check.request.slot.state is ModelState.LOADING
    return check.is_due() or (is_loading and check.stage < Stage.COMPLETE)
