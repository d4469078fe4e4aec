"""What is known of a list of segments. All steps of a check read it, and each adds its part."""

import asyncio
from collections.abc import Callable

from apeqe_core.consistency import Job
from apeqe_core.findings import Review
from lsp_server.checking.checks import Check
from lsp_server.checking.counts import Counts
from lsp_server.checking.project import Project
from lsp_server.checking.schedule import Schedule
from lsp_server.tasks import Tasks


class Results:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.checks: dict[str, Check] = {}
        self.places: dict[str, str] = {}
        """By id, the name under which the memory knows each segment."""
        self.counts = Counts(self.checks)
        self.job = Job[str]((), project.checker.reference)
        self.schedule = Schedule()
        self.tasks = Tasks()
        self.progressed = asyncio.Event()

    def reset(self, checks: dict[str, Check]) -> None:
        self.checks, self.counts = checks, Counts(checks)

    def review(self, segment_id: str) -> Review:
        """A segment's own, with what comparing it with the others has found."""
        review, more = self.checks[segment_id].review, self.job.findings.get(segment_id)
        return self.project.checker.joined(review, more) if more else review

    async def wait_while(self, is_pending: Callable[[], object]) -> None:
        while is_pending():
            self.progressed.clear()
            await self.progressed.wait()
