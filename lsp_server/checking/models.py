"""The models that a server process has met, each on its way from missing to ready."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from apeqe_core.checker import Checker
from apeqe_core.errors import ApeqeError
from apeqe_core.models import Bundle, no_model_message
from apeqe_core.models.parsers import missing_parser_message
from apeqe_core.pairs import Languages
from apeqe_core.resources import Model, ModelLibrary
from lsp_server.tasks import Tasks, explain
from lsp_server.worker import Priority, Worker, run_aside

_MEGABYTE = 1_000_000
_LONGEST_DELAY_SECONDS = 2.0


class ModelState(Enum):
    NONE = auto()
    """The language pair has no model."""
    OFF = auto()
    """The user wants none."""
    MISSING = auto()
    DOWNLOADING = auto()
    LOADING = auto()
    READY = auto()
    FAILED = auto()


@dataclass(eq=False)
class ModelSlot:
    state: ModelState
    message: str = ""
    """One line on the state, for the user."""
    model: Model | None = None
    percent: int | None = None
    """How far the download has come."""

    @property
    def bundle(self) -> Bundle | None:
        return self.model.bundle if self.model else None


class ModelPool:
    def __init__(self, library: ModelLibrary, worker: Worker) -> None:
        self.on_change: set[Callable[[ModelSlot], None]] = set()
        self._library = library
        self._worker = worker
        self._tasks = Tasks()
        self._found: dict[Model, ModelSlot] = {}
        self._absent: dict[str, ModelSlot] = {}
        self._goes_first: set[asyncio.Task[None]] = set()

    def get(self, languages: Languages, checker: Checker) -> ModelSlot:
        """The model for a language pair. If it is on disk, it starts to load."""
        if not checker.uses_model:
            return self._absence(ModelState.OFF, "The model is switched off in the settings")
        try:
            model = checker.find_model(languages)
        except ApeqeError as error:
            return self._absence(ModelState.FAILED, _failure(error))
        if model is None:
            message = no_model_message(*languages, checker.settings.model)
            return self._absence(ModelState.NONE, message)
        slot = self._found.setdefault(model, ModelSlot(ModelState.MISSING, model=model))
        if slot.state is ModelState.MISSING:
            self._load_if_on_disk(slot, model)
        return slot

    def fetch(self, slot: ModelSlot) -> None:
        """Downloads what a missing or failed model lacks, and loads it. Only on the user's word."""
        if slot.model and slot.state in (ModelState.MISSING, ModelState.FAILED):
            self._report_download(slot, slot.model.bundle, 0)
            self._tasks.spawn(self._download(slot, slot.model))

    def load_after(self, task: asyncio.Task[None]) -> None:
        """Importing torch holds up every thread, so a load lets such short work go first."""
        self._goes_first.add(task)
        task.add_done_callback(self._goes_first.discard)

    def _absence(self, state: ModelState, message: str) -> ModelSlot:
        return self._absent.setdefault(message, ModelSlot(state, message))

    def _load_if_on_disk(self, slot: ModelSlot, model: Model) -> None:
        if missing := self._library.missing_bytes(model.bundle):
            size = max(round(missing / _MEGABYTE), 1)
            slot.message = (
                f"The {model.bundle.name} model needs a one-time download of {size} MB. "
                "Until then only the rules run."
            )
        else:
            self._start_loading(slot, model)

    async def _download(self, slot: ModelSlot, model: Model) -> None:
        loop = asyncio.get_running_loop()

        def progress(done: int, total: int) -> None:
            percent = 100 * done // max(total, 1)
            if percent != slot.percent:
                loop.call_soon_threadsafe(self._report_download, slot, model.bundle, percent)

        try:
            await run_aside(lambda: self._library.download(model.bundle, progress))
        except Exception as error:
            self._move(slot, ModelState.FAILED, _failure(error))
        else:
            self._start_loading(slot, model)

    def _report_download(self, slot: ModelSlot, bundle: Bundle, percent: int) -> None:
        self._move(slot, ModelState.DOWNLOADING, f"Downloading the {bundle.name} model", percent)

    def _start_loading(self, slot: ModelSlot, model: Model) -> None:
        self._move(slot, ModelState.LOADING, f"Loading the {model.bundle.name} model")
        self._tasks.spawn(self._load(slot, model))

    async def _load(self, slot: ModelSlot, model: Model) -> None:
        if self._goes_first:
            await asyncio.wait(self._goes_first, timeout=_LONGEST_DELAY_SECONDS)
        try:
            await self._worker.run(lambda _: model.load(), Priority.URGENT)
        except Exception as error:
            self._move(slot, ModelState.FAILED, _failure(error))
        else:
            self._move(slot, ModelState.READY, missing_parser_message(model.bundle.manifest) or "")

    def _move(
        self, slot: ModelSlot, state: ModelState, message: str, percent: int | None = None
    ) -> None:
        slot.state, slot.message, slot.percent = state, message, percent
        for listener in list(self.on_change):
            listener(slot)


def _failure(error: Exception) -> str:
    return f"Only the rules run: {explain(error)}"
