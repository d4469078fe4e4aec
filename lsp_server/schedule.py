"""Chooses what the model does next."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lsp_server.checks import Check, Stage
from lsp_server.worker import Priority

_BATCH_CHARACTERS = 600
"""A background batch is kept small: one that has to give way loses what it has done."""
_REMEMBERED_VISITS = 4


@dataclass(frozen=True)
class Batch:
    """Checks, by segment, that share a model and are to reach `stage`."""

    checks: dict[str, Check]
    stage: Stage
    priority: Priority


class Schedule:
    """The open segment, those that the user has just left, and then the rest from the open one."""

    def __init__(self) -> None:
        self._visited: deque[str] = deque(maxlen=_REMEMBERED_VISITS)

    @property
    def open_id(self) -> str | None:
        return self._visited[0] if self._visited else None

    def visit(self, segment_id: str) -> None:
        if segment_id in self._visited:
            self._visited.remove(segment_id)
        self._visited.appendleft(segment_id)

    def urgent(self, checks: Mapping[str, Check]) -> Batch | None:
        """The next step for the open segment, if it needs one."""
        return _step(checks, self._visited[0], Priority.URGENT) if self._visited else None

    def next(self, checks: Mapping[str, Check]) -> Batch | None:
        steps = (_step(checks, i, Priority.BACKGROUND) for i in self._visited)
        # Searching for a segment that is left behind would hold up the underlines ahead.
        just_left = (step for step in steps if step and step.stage is Stage.UNDERLINES)
        return self.urgent(checks) or next(just_left, None) or self._rest(checks)

    def order(self, checks: Mapping[str, Check]) -> list[str]:
        """All the ids, going round from the open segment."""
        ids = list(checks)
        start = next((ids.index(i) for i in self._visited if i in checks), 0)
        return ids[start:] + ids[:start]

    def _rest(self, checks: Mapping[str, Check]) -> Batch | None:
        """Underlines for all segments come before suggestions for any."""
        ids = self.order(checks)
        for stage in (Stage.UNDERLINES, Stage.COMPLETE):
            due = (i for i in ids if checks[i].stage < stage and checks[i].is_due())
            if chosen := _fill((i, checks[i]) for i in due):
                return Batch(chosen, stage, Priority.BACKGROUND)
        return None


def _step(checks: Mapping[str, Check], segment_id: str, priority: Priority) -> Batch | None:
    check = checks.get(segment_id)
    if check is None or not check.is_due():
        return None
    stage = Stage.UNDERLINES if check.stage < Stage.UNDERLINES else Stage.COMPLETE
    return Batch({segment_id: check}, stage, priority)


def _fill(candidates: Iterable[tuple[str, Check]]) -> dict[str, Check]:
    chosen: dict[str, Check] = {}
    model, size = None, 0
    for segment_id, check in candidates:
        model = model or check.question.model
        if check.question.model is model:
            chosen[segment_id] = check
            size += len(check.pair.source) + len(check.pair.target)
            if size >= _BATCH_CHARACTERS:
                break
    return chosen
