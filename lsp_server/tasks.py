"""Background tasks that are held until they end, and whose failures are not lost."""

import asyncio
import logging
import traceback
from collections.abc import Coroutine
from typing import Any

from apeqe_core.errors import ApeqeError

_log = logging.getLogger(__name__)


def explain(error: BaseException) -> str:
    """One line for the user. A bug is also logged, without its message, which may quote text."""
    if isinstance(error, ApeqeError):
        return str(error)
    line = f"internal error ({type(error).__name__})"
    _log.error("%s\n%s", line, "".join(traceback.format_tb(error.__traceback__)))
    return line


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._ended)
        return task

    def cancel(self) -> None:
        for task in self._running:
            task.cancel()

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            explain(error)
