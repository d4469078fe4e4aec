"""The last step of a check: gathers changed results, and hands them on in good time."""

import asyncio
from collections.abc import Callable, Iterable

from lsp_server.checking.results import Results

_BACKGROUND_SECONDS = 0.5
_FINDINGS_PER_REPORT = 2_000
"""A report carries all findings, so with more than these it comes less often."""

Listener = Callable[[set[str]], None]
"""Gets the ids of the segments whose results changed; none if only the status did."""


class Reporter:
    def __init__(self, results: Results, listener: Listener) -> None:
        self._results = results
        self._listener = listener
        self._unreported: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._has_reported_results = False

    def add(self, ids: Iterable[str]) -> None:
        self._unreported.update(ids)

    def report(self, is_urgent: bool = True) -> None:
        """Results of the background are gathered for a while, but for a file's first."""
        counts, loop = self._results.counts, asyncio.get_running_loop()
        seconds = _BACKGROUND_SECONDS * max(counts.findings / _FINDINGS_PER_REPORT, 1)
        if is_urgent or (not self._has_reported_results and counts.checked):
            seconds = 0
        self._results.progressed.set()
        if not (self._timer and self._timer.when() <= loop.time() + seconds):
            self.cancel()
            self._timer = loop.call_later(seconds, self._send)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _send(self) -> None:
        changed = {i for i in self._unreported if i in self._results.checks}
        self._timer, self._unreported = None, set()
        self._has_reported_results = self._results.counts.checked > 0
        self._listener(changed)
