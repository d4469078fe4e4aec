"""What is known of a list of segments. All steps of a check read it, and each adds its part."""

import asyncio
from collections.abc import Callable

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
        self.schedule = Schedule()
        self.tasks = Tasks()
        self.progressed = asyncio.Event()

    def reset(self, checks: dict[str, Check]) -> None:
        self.checks, self.counts = checks, Counts(checks)

    async def wait_while(self, is_pending: Callable[[], object]) -> None:
        while is_pending():
            self.progressed.clear()
            await self.progressed.wait()
