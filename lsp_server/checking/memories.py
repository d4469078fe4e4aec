"""The memories that a process uses. SQLite may wait for the disk, so never on the event loop."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from apeqe_core.checker import Checker
from apeqe_core.findings import Review
from apeqe_core.memory import Memory
from apeqe_core.pairs import Pair
from apeqe_core.resources import Resources
from apeqe_core.settings import Settings
from lsp_server.tasks import Tasks, explain

_POLL_SECONDS = 1.0
_READ_PATIENCE_SECONDS = 5.0
_EXIT_PATIENCE_SECONDS = 10.0

Write = Callable[[Memory], None]
_T = TypeVar("_T")


class Case(NamedTuple):
    pair: Pair
    review: Review
    place: str
    checker: Checker

    def advised(self) -> Review:
        return self.checker.advise(self.pair, self.review, self.place)


class SharedMemory:
    """No method raises: a failure becomes one of its `problems`."""

    def __init__(self, name: str, resources: Resources) -> None:
        self.listeners: set[Callable[[], None]] = set()
        """Called when its advice or its problems may have changed."""
        self._name = name
        self._resources = resources
        self._revision: int | None = None
        self._is_stalled = False
        self._problems: dict[str, str] = {}
        self._reader = ThreadPoolExecutor(1, "apeqe-memory-reader")
        self._writer = ThreadPoolExecutor(1, "apeqe-memory-writer")
        self._tasks = Tasks()
        self._tasks.spawn(self._watch())

    @property
    def problems(self) -> list[str]:
        return list(self._problems.values())[:1]

    @property
    def is_silent(self) -> bool:
        """Whether there is no point in asking it."""
        return self._revision == 0 or self._is_stalled or "read" in self._problems

    async def catch_up(self) -> None:
        """Looks at the file now, which is otherwise done once a second while it has listeners."""
        try:
            await asyncio.wait_for(self._look(), _READ_PATIENCE_SECONDS)
        except TimeoutError:
            self._is_stalled = True

    async def advise(self, cases: Sequence[Case]) -> list[Review]:
        """The reviews as they are, if it fails or another process keeps it locked."""
        if not self.is_silent:
            work = self._reader.submit(lambda: [case.advised() for case in cases])
            try:
                return await asyncio.wait_for(asyncio.wrap_future(work), _READ_PATIENCE_SECONDS)
            except TimeoutError:
                self._is_stalled = True
            except Exception as error:
                self._fail("read", error)
        return [case.review for case in cases]

    def write(self, work: Write) -> None:
        """Writes happen in order, even if their client has left."""
        done = asyncio.wrap_future(self._writer.submit(lambda: work(self._opened())))
        self._tasks.spawn(self._follow(done))

    async def ask(self, work: Callable[[Memory], _T]) -> _T:
        """After all that is being written. Unlike the others, this raises `StoreError`."""
        result = await asyncio.wrap_future(self._writer.submit(lambda: work(self._opened())))
        await self.catch_up()
        return result

    def finish_writing(self) -> None:
        with contextlib.suppress(TimeoutError):
            self._writer.submit(lambda: None).result(_EXIT_PATIENCE_SECONDS)

    def _opened(self) -> Memory:
        memory = self._resources.memory(self._name)
        assert memory, "it has a name, so it is not switched off"
        return memory

    async def _follow(self, done: asyncio.Future[None]) -> None:
        try:
            await asyncio.shield(done)
        except Exception as error:
            self._fail("write", error)
        else:
            await self._look(has_written=True)

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if self.listeners:
                await self._look()

    async def _look(self, has_written: bool = False) -> None:
        work = self._reader.submit(lambda: self._opened().revision())
        try:
            revision = await asyncio.wrap_future(work)
        except Exception as error:
            self._revision = None
            self._fail("read", error)
            return
        if revision != self._revision or self._is_stalled or has_written:
            self._revision, self._is_stalled = revision, False
            self._problems.clear()
            self._announce()

    def _fail(self, action: str, error: Exception) -> None:
        if action not in self._problems:
            effect = "The memory is not used" if action == "read" else "Nothing is learnt"
            self._problems[action] = f"{effect}: {explain(error)}"
            self._announce()

    def _announce(self) -> None:
        for listener in list(self.listeners):
            listener()


class MemoryPool:
    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._opened: dict[str, SharedMemory] = {}

    def get(self, settings: Settings) -> SharedMemory | None:
        if settings.memory is None:
            return None
        if settings.memory not in self._opened:
            self._opened[settings.memory] = SharedMemory(settings.memory, self._resources)
        return self._opened[settings.memory]

    def finish_writing(self) -> None:
        """Blocks. For the end of the process, which may come right after a save."""
        for memory in self._opened.values():
            memory.finish_writing()
