"""The one thread that runs models, and the order in which it serves those who wait for it."""

import asyncio
import itertools
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from typing import Any, TypeVar

from apeqe_core.reviewer import ShouldStop

T = TypeVar("T")


class Priority(IntEnum):
    URGENT = 0
    BACKGROUND = 1


@dataclass(order=True)
class _Job:
    priority: Priority
    arrival: int
    work: Callable[[ShouldStop], Any] = field(compare=False)
    result: Future[Any] = field(compare=False, default_factory=Future)
    stop: threading.Event = field(compare=False, default_factory=threading.Event)


class Worker:
    """Runs one job at a time. A background job is told to stop when an urgent one arrives."""

    def __init__(self) -> None:
        self._queue: queue.PriorityQueue[_Job] = queue.PriorityQueue()
        self._arrivals = itertools.count()
        self._unfinished: dict[int, _Job] = {}
        threading.Thread(target=self._serve, name="apeqe-worker", daemon=True).start()

    async def run(self, work: Callable[[ShouldStop], T], priority: Priority) -> T:
        """The result of `work`, which is told to stop if the caller is cancelled."""
        for other in self._unfinished.values():
            if other.priority > priority:
                other.stop.set()
        job = _Job(priority, next(self._arrivals), work)
        self._unfinished[job.arrival] = job
        self._queue.put(job)
        try:
            result: T = await asyncio.wrap_future(job.result)
        finally:
            job.stop.set()
            del self._unfinished[job.arrival]
        return result

    def _serve(self) -> None:
        while True:
            job = self._queue.get()
            _settle(job.result, partial(job.work, job.stop.is_set))


async def run_aside(work: Callable[[], T]) -> T:
    """Runs `work` on a thread of its own, which does not keep the process alive."""
    result: Future[T] = Future()
    threading.Thread(target=_settle, args=(result, work), daemon=True).start()
    return await asyncio.wrap_future(result)


def _settle(result: Future[T], work: Callable[[], T]) -> None:
    if not result.set_running_or_notify_cancel():
        return
    try:
        result.set_result(work())
    except Exception as error:
        result.set_exception(error)
