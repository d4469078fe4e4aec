"""Compares a list's segments with each other, a few steps at a time."""

import asyncio
from collections.abc import Mapping
from functools import partial

from apeqe_core.checker import Checker
from apeqe_core.consistency import Job, Member
from apeqe_core.pairs import Languages, Pair
from lsp_server.checking.advisor import Advisor
from lsp_server.checking.results import Results
from lsp_server.worker import run_aside

_STEPS_AT_A_TIME = 200


class JobQueue:
    def __init__(self, results: Results, advisor: Advisor) -> None:
        self._results = results
        self._advisor = advisor
        self._checker: Checker | None = None
        self._members: dict[str, Member] = {}
        self._unread: set[Languages] = set()
        """Those whose translation memories have yet to be read."""
        self._working: asyncio.Task[None] | None = None

    def replace(self, members: Mapping[str, Member] | None) -> None:
        """With None, it only catches up with new settings."""
        results, checker = self._results, self._results.project.checker
        gone, self._members = self._members, self._members if members is None else dict(members)
        if checker is not self._checker:
            self._checker, results.job = checker, Job(checker.rules.enabled, checker.reference)
        if checker.compares:
            for segment_id in gone | self._members:
                results.job.put(segment_id, self._members.get(segment_id))
            if checker.settings.tm:
                self._unread = {member.pair.languages for member in self._members.values()}
            self._start()

    def update(self, segment_id: str, pair: Pair) -> None:
        if member := self._members.get(segment_id):
            self._members[segment_id] = member = member._replace(pair=pair)
            if self._checker and self._checker.compares:
                self._results.job.put(segment_id, member)
                self._start()

    def _start(self) -> None:
        """A keystroke's work is done before it returns, unless the job is still being read."""
        if self._working and not self._working.done():
            return
        if not self._unread:
            self._step()
        if self._unread or not self._results.job.is_settled:
            self._working = self._results.tasks.spawn(self._work())

    async def _work(self) -> None:
        project = self._results.project
        while self._unread or not self._results.job.is_settled:
            if self._unread:
                languages = self._unread.pop()
                reference = await run_aside(partial(project.checker.reference, languages))
                project.warn([*reference.errors, *reference.warnings])
            else:
                self._step()
                await asyncio.sleep(0)
        self._advisor.submit([], is_urgent=True)

    def _step(self) -> None:
        if changed := self._results.job.settle(_STEPS_AT_A_TIME):
            self._advisor.submit(changed, is_urgent=self._results.job.is_settled)
