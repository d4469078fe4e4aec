"""Counts and finds the checks of a list by their state, so that an edit takes no pass over all."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from lsp_server.checking.checks import Check, Stage
from lsp_server.checking.models import ModelSlot


class Counts:
    """It must be told of every check that changes, and be taken anew when a model has loaded."""

    def __init__(self, checks: Mapping[str, Check]) -> None:
        self.checks = checks
        self.models: dict[ModelSlot, None] = {}
        self.findings = 0
        self._ids = list(checks)
        self._indexes = {segment_id: n for n, segment_id in enumerate(self._ids)}
        self._findings = [0] * len(checks)
        # A byte for each check, which `count` and `find` go through in microseconds.
        self._wanted, self._shown, self._under_way, self._failed, self._flagged = (
            bytearray(len(checks)) for _ in range(5)
        )
        self.note(checks)

    @property
    def checked(self) -> int:
        """How many are shown as the model has seen them."""
        return self._shown.count(Stage.UNDERLINES) + self._shown.count(Stage.COMPLETE)

    @property
    def is_complete(self) -> bool:
        return self._shown.count(Stage.COMPLETE) == len(self._shown)

    @property
    def is_under_way(self) -> bool:
        return True in self._under_way

    @property
    def failure(self) -> str | None:
        first = self._failed.find(True)
        return None if first < 0 else self.checks[self._ids[first]].failure

    def note(self, ids: Iterable[str]) -> None:
        for segment_id in ids:
            if (n := self._indexes.get(segment_id)) is None:
                continue
            check = self.checks[segment_id]
            is_due, shown = check.is_due(), check.shown
            self.models[check.request.slot] = None
            self.findings += len(shown.review.findings) - self._findings[n]
            self._findings[n] = len(shown.review.findings)
            self._flagged[n] = bool(shown.review.findings)
            self._wanted[n] = check.next_stage if is_due else 0
            self._shown[n] = shown.stage
            self._under_way[n] = is_due or shown.stage < max(check.stage, Stage.RULES)
            self._failed[n] = check.failure is not None

    def order(self, first: str | None) -> list[str]:
        """All the ids, going round from one."""
        start = self._index(first)
        return self._ids[start:] + self._ids[:start]

    def due(self, stage: Stage, first: str | None) -> Iterator[str]:
        """Those that the model is to take to `stage` next, going round from one."""
        start = self._index(first)
        found = chain(_after(self._wanted, stage, start), _after(self._wanted[:start], stage, 0))
        return (self._ids[n] for n in found)

    def flagged(self) -> list[str]:
        """Those with findings to show, in order."""
        return [self._ids[n] for n in _after(self._flagged, True, 0)]

    def flagged_near(self, middle: str | None, findings: int) -> list[str]:
        """As many of them on both sides of one as it takes to have so many findings."""
        low = high = self._index(middle)
        chosen: list[int] = []
        while findings > 0:
            step = self._flagged.rfind(True, 0, low), self._flagged.find(True, high)
            if max(step) < 0:
                break
            low, high = max(step[0], 0), step[1] + 1 or len(self._ids)
            for n in step:
                if n >= 0:
                    chosen.append(n)
                    findings -= self._findings[n]
        return [self._ids[n] for n in sorted(chosen)]

    def _index(self, segment_id: str | None) -> int:
        return 0 if segment_id is None else self._indexes.get(segment_id, 0)


def _after(column: bytearray, value: int, start: int) -> Iterator[int]:
    while (found := column.find(value, start)) >= 0:
        yield found
        start = found + 1
