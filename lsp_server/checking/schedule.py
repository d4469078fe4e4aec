"""Chooses what the model does next."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from lsp_server.checking.checks import Check, Stage
from lsp_server.checking.counts import Counts
from lsp_server.worker import Priority

_BATCH_CHARACTERS = 600
"""A background batch is kept small: one that has to give way loses what it has done."""
_BATCH_CHARACTERS_AT_WORK = 100
"""About a sentence and its translation, since a keystroke waits for the model's present step."""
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
        self.batch: Batch | None = None
        """The one under way."""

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

    def still_wants_batch(self, checks: Mapping[str, Check]) -> bool:
        if self.batch is None:
            return False
        if urgent := self.urgent(checks):
            return self.batch == urgent
        return any(checks.get(i) is check for i, check in self.batch.checks.items())

    def advance(self, counts: Counts, is_user_at_work: bool) -> Batch | None:
        checks = counts.checks
        steps = (_step(checks, i, Priority.BACKGROUND) for i in self._visited)
        # Searching for a segment that is left behind would hold up the underlines ahead.
        just_left = (step for step in steps if step and step.stage is Stage.UNDERLINES)
        size = _BATCH_CHARACTERS_AT_WORK if is_user_at_work else _BATCH_CHARACTERS
        self.batch = self.urgent(checks) or next(just_left, None) or self._rest(counts, size)
        return self.batch

    def order(self, counts: Counts) -> list[str]:
        """All the ids, going round from the open segment."""
        return counts.order(self._first(counts))

    def _first(self, counts: Counts) -> str | None:
        return next((i for i in self._visited if i in counts.checks), None)

    def _rest(self, counts: Counts, size: int) -> Batch | None:
        """Underlines for all segments come before suggestions for any."""
        for stage in (Stage.UNDERLINES, Stage.COMPLETE):
            due = counts.due(stage, self._first(counts))
            if chosen := _fill(((i, counts.checks[i]) for i in due), size):
                return Batch(chosen, stage, Priority.BACKGROUND)
        return None


def _step(checks: Mapping[str, Check], segment_id: str, priority: Priority) -> Batch | None:
    check = checks.get(segment_id)
    if check is None or not check.is_due():
        return None
    return Batch({segment_id: check}, check.next_stage, priority)


def _fill(candidates: Iterable[tuple[str, Check]], characters: int) -> dict[str, Check]:
    chosen: dict[str, Check] = {}
    model, size = None, 0
    for segment_id, check in candidates:
        model = model or check.request.slot
        if check.request.slot is model:
            chosen[segment_id] = check
            size += len(check.pair.source) + len(check.pair.target)
            if size >= characters:
                break
    return chosen
