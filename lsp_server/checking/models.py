"""The models that a server process has met, each on its way from missing to ready."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from apeqe_core.checker import Checker
from apeqe_core.errors import ApeqeError, ModelError
from apeqe_core.models import Bundle, no_model_message
from apeqe_core.models.downloads import Progress
from apeqe_core.models.offers import format_quality, format_size, offers
from apeqe_core.models.parsers import missing_parser_message
from apeqe_core.pairs import Languages
from apeqe_core.resources import Model, ModelLibrary
from lsp_server.tasks import Tasks, explain
from lsp_server.worker import Priority, Worker, run_aside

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


class Offered(NamedTuple):
    """A model that a pair without one could have."""

    name: str
    find: Callable[[], Model | None]
    """Gives it once it is installed."""


@dataclass(eq=False)
class ModelSlot:
    state: ModelState
    message: str = ""
    """One line on the state, for the user."""
    model: Model | None = None
    percent: int | None = None
    """How far the download has come."""
    offer: Offered | None = None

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
        self._offered: dict[Languages, ModelSlot] = {}
        self._goes_first: set[asyncio.Task[None]] = set()

    def get(self, languages: Languages, checker: Checker) -> ModelSlot:
        """The model for a language pair. If it is on disk, it starts to load."""
        if not checker.uses_model:
            return self._absence(ModelState.OFF, "The model is switched off in the settings")
        if checker.model_obstacle:
            return self._absence(ModelState.OFF, f"Only the rules run: {checker.model_obstacle}")
        try:
            model = checker.find_model(languages)
        except ApeqeError as error:
            return self._absence(ModelState.FAILED, _failure(error))
        if model is None:
            return self._without_model(languages, checker)
        slot = self._found.setdefault(model, ModelSlot(ModelState.MISSING, model=model))
        if slot.state is ModelState.MISSING:
            self._load_if_on_disk(slot, model)
        return slot

    def fetch(self, slot: ModelSlot) -> None:
        """Downloads what a missing or failed model lacks, and loads it. Only on the user's word."""
        if slot.state not in (ModelState.NONE, ModelState.MISSING, ModelState.FAILED):
            return
        if model := slot.model:
            work = partial(self._library.download, model.bundle)
            self._start_download(slot, f"Downloading the {model.bundle.name} model", work)
        elif offer := slot.offer:
            work = partial(self._library.install, offer.name)
            self._start_download(slot, f"Installing the {offer.name} model", work)

    def load_after(self, task: asyncio.Task[None]) -> None:
        """Importing torch holds up every thread, so a load lets such short work go first."""
        self._goes_first.add(task)
        task.add_done_callback(self._goes_first.discard)

    def _absence(self, state: ModelState, message: str) -> ModelSlot:
        return self._absent.setdefault(message, ModelSlot(state, message))

    def _without_model(self, languages: Languages, checker: Checker) -> ModelSlot:
        (source, target), named = languages, checker.settings.model
        message = no_model_message(source, target, named)
        offered = offers(source, target) if source and target and not named else []
        if not offered:
            return self._absence(ModelState.NONE, message)
        offer = Offered(offered[0].name, partial(checker.find_model, languages))
        return self._offered.setdefault(languages, ModelSlot(ModelState.NONE, message, offer=offer))

    def _load_if_on_disk(self, slot: ModelSlot, model: Model) -> None:
        if missing := self._library.missing_bytes(model.bundle):
            size, quality = format_size(missing), format_quality(model.bundle.manifest)
            slot.message = (
                f"The {model.bundle.name} model needs a one-time download of "
                f"{size}{quality and f' ({quality})'}. Until then only the rules run."
            )
        else:
            self._start_loading(slot, model)

    def _start_download(
        self, slot: ModelSlot, title: str, work: Callable[[Progress], None]
    ) -> None:
        self._move(slot, ModelState.DOWNLOADING, title, 0)
        self._tasks.spawn(self._download(slot, title, work))

    async def _download(
        self, slot: ModelSlot, title: str, work: Callable[[Progress], None]
    ) -> None:
        loop = asyncio.get_running_loop()

        def progress(done: int, total: int) -> None:
            percent = 100 * done // max(total, done, 1)
            if percent != slot.percent:
                loop.call_soon_threadsafe(self._move, slot, ModelState.DOWNLOADING, title, percent)

        try:
            await run_aside(lambda: work(progress))
            model = slot.model or self._adopt(slot)
        except Exception as error:
            self._move(slot, ModelState.FAILED, _failure(error))
        else:
            self._start_loading(slot, model)

    def _adopt(self, slot: ModelSlot) -> Model:
        """The slot that stood for an offer becomes that of the installed model."""
        slot.model = slot.offer.find() if slot.offer else None
        if slot.model is None:
            raise ModelError("the model that was installed does not serve this language pair")
        self._found.setdefault(slot.model, slot)
        return slot.model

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
