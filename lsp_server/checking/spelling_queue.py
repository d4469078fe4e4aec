"""Searches for the open segment's spelling suggestions. Those of a whole job would take minutes."""

import asyncio
from functools import partial

from apeqe_core.rules.spelling.suggestions import Misspelling
from lsp_server.checking.advisor import Advisor
from lsp_server.checking.results import Results
from lsp_server.worker import run_aside


class SpellingQueue:
    def __init__(self, results: Results, advisor: Advisor) -> None:
        self._results = results
        self._advisor = advisor
        self._working: asyncio.Task[None] | None = None

    @property
    def is_pending(self) -> bool:
        return self._working is not None

    def resume(self) -> None:
        """Catches up with another open segment, or another text in it."""
        if self._working is None and self._words():
            self._working = self._results.tasks.spawn(self._work())
        elif self._has_more_to_show():
            self._show()

    def _has_more_to_show(self) -> bool:
        """Its words may have been searched for in another segment."""
        check = self._results.checks.get(self._results.schedule.open_id or "")
        if check is None:
            return False
        review = check.shown.review
        return self._results.project.checker.spelling.added_to(check.pair, review) != review

    def _words(self) -> list[Misspelling]:
        check = self._results.checks.get(self._results.schedule.open_id or "")
        return self._results.project.checker.spelling.unsearched(check.pair) if check else []

    async def _work(self) -> None:
        results = self._results
        try:
            while words := self._words():
                await run_aside(partial(results.project.checker.spelling.search, words[0]))
            self._show()
        finally:
            self._working = None
            results.progressed.set()

    def _show(self) -> None:
        self._advisor.submit([self._results.schedule.open_id or ""], is_urgent=True)
