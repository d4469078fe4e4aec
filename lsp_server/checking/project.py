"""One file's settings, glossary and memory, kept up to date for as long as it is open."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from apeqe_core.checker import Checker
from apeqe_core.errors import ApeqeError
from apeqe_core.glossary.own_terms import own_glossary
from apeqe_core.memory import Memory
from apeqe_core.pairs import Languages
from apeqe_core.preferences import add_term, add_word, switch_rule
from apeqe_core.settings import Settings
from lsp_server.checking.configuration import Choices, Configuration, Place, up_to_date
from lsp_server.checking.dismissals import Dismissals
from lsp_server.checking.engine import Engine
from lsp_server.checking.memories import SharedMemory, Write
from lsp_server.tasks import Tasks
from lsp_server.worker import run_aside

_POLL_SECONDS = 1.0

Listeners = list[Callable[[], None]]


class Project:
    def __init__(
        self, place: Place, choices: Choices, engine: Engine, tell: Callable[[str], None]
    ) -> None:
        self.configuration = Configuration(checker=Checker(Settings(), engine.resources))
        self.memory: SharedMemory | None = None
        self.dismissals = Dismissals(self.write)
        self.on_settings: Listeners = []
        """Called when the settings or the glossary have changed."""
        self.on_advice: Listeners = []
        """Called when the memory's advice, or the `problems`, may have changed."""
        self._place = place
        self._choices = choices
        self._engine = engine
        self._tell = tell
        self._warnings: dict[Languages, list[str]] = {}
        self._unusable: dict[str, None] = {}
        self._gathered: list[Write] | None = None
        self._chosen = asyncio.Event()
        self._is_current = asyncio.Event()
        self._tasks = Tasks()
        self._tasks.spawn(self._watch())

    @property
    def checker(self) -> Checker:
        return self.configuration.checker

    @property
    def settings(self) -> Settings:
        return self.configuration.settings

    @property
    def problems(self) -> list[str]:
        """What the user should know, one line each. None of it stops the checking."""
        return [
            *self.configuration.problems,
            *(line for lines in self._warnings.values() for line in lines),
            *self._unusable,
            *(self.memory.problems if self.memory else ()),
        ]

    async def ready(self) -> None:
        """Waits until the latest choices apply."""
        await self._is_current.wait()

    def choose(self, choices: Choices) -> None:
        self._choices = choices
        self._is_current.clear()
        self._chosen.set()

    def meet(self, languages: Languages) -> None:
        """Warns if the glossary or a rule is of no use for a language pair of the file."""
        if languages not in self._warnings:
            self._warnings[languages] = self.checker.warnings(languages)
            self._tell_problems()

    def warn(self, problems: Iterable[str]) -> None:
        """They stand until the settings or their files change."""
        self._unusable |= dict.fromkeys(problems)
        self._tell_problems()

    async def add_word(self, word: str) -> None:
        await self._prefer(partial(add_word, word=word))

    async def add_term(self, languages: Languages, *terms: str) -> None:
        """The source's term, the translation, and a forbidden one or nothing."""
        file = await self._prefer(lambda file: add_term(file, languages, *terms))
        if (own := own_glossary(file, languages)) not in self.settings.glossary:
            raise ApeqeError(f"the term is in {own}, but another setting chooses the glossary")

    async def switch_rule(self, rule: str, is_on: bool) -> Path:
        """Returns the file that says so."""
        file = await self._prefer(partial(switch_rule, rule=rule, is_on=is_on))
        if is_on and rule in self.settings.ignore:
            raise ApeqeError(f"{rule} is switched off by a flag or by the editor's settings")
        if not is_on and rule in self.checker.rules.enabled:
            raise ApeqeError(f"{rule} is selected by a flag or by the editor's settings")
        return file

    async def _prefer(self, change: Callable[[Path], object]) -> Path:
        """Changes the job's settings file, and returns that once the change applies."""
        if (file := self.configuration.preferences) is None:
            raise ApeqeError("this text belongs to no job: save it as a file first")
        change(file)
        self.choose(self._choices)
        await self.ready()
        return file

    def write(self, work: Write) -> None:
        if self._gathered is not None:
            self._gathered.append(work)
        elif self.memory:
            self.memory.write(work)

    def confirm(self, segment: tuple[str, str], target: str | None) -> None:
        """Ends all doubts about a segment while it has this target, with a memory or without."""
        if self.dismissals.confirmed.get(segment) != target:
            self.dismissals.confirmed[segment] = target
            self.advice_changed()

    @contextlib.contextmanager
    def at_once(self) -> Iterator[None]:
        """Many dismissals make one write, and one pass of the memory's advice."""
        writes = self._gathered = []
        try:
            yield
        finally:
            self._gathered = None
            self.write(partial(_write_all, writes))
            self.advice_changed()

    def advice_changed(self) -> None:
        if self._gathered is not None:
            return
        self._tell_problems()
        for listener in list(self.on_advice):
            listener()

    def close(self) -> None:
        self._tasks.cancel()
        self._use(None)
        self._is_current.set()

    async def _watch(self) -> None:
        while True:
            self._chosen.clear()
            known = self.configuration
            latest = await run_aside(
                partial(up_to_date, known, self._place, self._choices, self._engine.resources)
            )
            if self._chosen.is_set():
                continue
            if latest is not known:
                self._adopt(latest)
            if known.origin is None and self.memory:
                await self.memory.catch_up()
            if not self._chosen.is_set():
                self._is_current.set()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._chosen.wait(), _POLL_SECONDS)

    def _adopt(self, latest: Configuration) -> None:
        known, self.configuration = self.configuration, latest
        self._use(self._engine.memories.get(latest.settings))
        if known.origin is None:
            self._tell_problems()
            return
        self._warnings.clear()
        self._unusable.clear()
        for listener in list(self.on_settings):
            listener()
        self.advice_changed()

    def _use(self, memory: SharedMemory | None) -> None:
        if self.memory:
            self.memory.listeners.discard(self.advice_changed)
        self.memory = memory
        if memory:
            memory.listeners.add(self.advice_changed)

    def _tell_problems(self) -> None:
        for problem in self.problems:
            self._tell(problem)


def _write_all(writes: list[Write], memory: Memory) -> None:
    for write in writes:
        write(memory)
