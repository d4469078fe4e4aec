"""The models that a server process has met, each on its way from missing to ready."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from operator import attrgetter

from apeqe_core import models
from apeqe_core.errors import ApeqeError
from apeqe_core.heap import lasting_objects
from apeqe_core.models import Bundle
from apeqe_core.models.downloads import Progress, download_missing
from apeqe_core.models.parsers import missing_parser_message
from apeqe_core.reviewer import Device, Reviewer
from apeqe_core.settings import Settings
from lsp_server.tasks import Tasks, explain
from lsp_server.worker import Priority, Worker, run_aside

_MEGABYTE = 1_000_000
_LONGEST_DELAY_SECONDS = 2.0


@dataclass(frozen=True)
class ModelLibrary:
    """Where models come from."""

    find: Callable[[str | None, str | None, str | None], Bundle | None] = models.find_bundle
    missing_bytes: Callable[[Bundle], int] = attrgetter("missing_bytes")
    download: Callable[[Bundle, Progress], None] = download_missing
    load: Callable[[Bundle, Device], Reviewer] = models.load_reviewer


class ModelState(Enum):
    NONE = auto()
    """The language pair has no model."""
    MISSING = auto()
    DOWNLOADING = auto()
    LOADING = auto()
    READY = auto()
    FAILED = auto()


@dataclass(eq=False)
class Model:
    state: ModelState
    message: str = ""
    """One line on the state, for the user."""
    bundle: Bundle | None = None
    device: Device = Device.AUTO
    percent: int | None = None
    """How far the download has come."""
    reviewer: Reviewer | None = None


class ModelPool:
    def __init__(self, library: ModelLibrary, worker: Worker) -> None:
        self.on_change: set[Callable[[Model], None]] = set()
        self._library = library
        self._worker = worker
        self._tasks = Tasks()
        self._found: dict[tuple[object, Device], Model] = {}
        self._absent: dict[str, Model] = {}
        self._goes_first: set[asyncio.Task[None]] = set()

    def get(self, source_lang: str | None, target_lang: str | None, settings: Settings) -> Model:
        """The model for a language pair. If it is on disk, it starts to load."""
        try:
            bundle = self._library.find(source_lang, target_lang, settings.model)
        except ApeqeError as error:
            return self._absence(ModelState.FAILED, _failure(error))
        if bundle is None:
            message = models.no_model_message(source_lang, target_lang, settings.model)
            return self._absence(ModelState.NONE, message)
        model = self._found.setdefault(
            (bundle.folder, settings.device),
            Model(ModelState.MISSING, bundle=bundle, device=settings.device),
        )
        if model.state is ModelState.MISSING:
            self._load_if_on_disk(model, bundle)
        return model

    def fetch(self, model: Model) -> None:
        """Downloads what a missing or failed model lacks, and loads it. Only on the user's word."""
        if model.bundle and model.state in (ModelState.MISSING, ModelState.FAILED):
            self._report_download(model, model.bundle, 0)
            self._tasks.spawn(self._download(model, model.bundle))

    def load_after(self, task: asyncio.Task[None]) -> None:
        """Importing torch holds up every thread, so a load lets such short work go first."""
        self._goes_first.add(task)
        task.add_done_callback(self._goes_first.discard)

    def _absence(self, state: ModelState, message: str) -> Model:
        return self._absent.setdefault(message, Model(state, message))

    def _load_if_on_disk(self, model: Model, bundle: Bundle) -> None:
        if missing := self._library.missing_bytes(bundle):
            size = max(round(missing / _MEGABYTE), 1)
            model.message = (
                f"The {bundle.name} model needs a one-time download of {size} MB. "
                "Until then only the rules run."
            )
        else:
            self._start_loading(model, bundle)

    async def _download(self, model: Model, bundle: Bundle) -> None:
        loop = asyncio.get_running_loop()

        def progress(done: int, total: int) -> None:
            percent = 100 * done // max(total, 1)
            if percent != model.percent:
                loop.call_soon_threadsafe(self._report_download, model, bundle, percent)

        try:
            await run_aside(lambda: self._library.download(bundle, progress))
        except Exception as error:
            self._move(model, ModelState.FAILED, _failure(error))
        else:
            self._start_loading(model, bundle)

    def _report_download(self, model: Model, bundle: Bundle, percent: int) -> None:
        self._move(model, ModelState.DOWNLOADING, f"Downloading the {bundle.name} model", percent)

    def _start_loading(self, model: Model, bundle: Bundle) -> None:
        self._move(model, ModelState.LOADING, f"Loading the {bundle.name} model")
        self._tasks.spawn(self._load(model, bundle))

    async def _load(self, model: Model, bundle: Bundle) -> None:
        if self._goes_first:
            await asyncio.wait(self._goes_first, timeout=_LONGEST_DELAY_SECONDS)
        try:
            model.reviewer = await self._worker.run(
                lambda _: self._load_for_good(bundle, model.device), Priority.URGENT
            )
        except Exception as error:
            self._move(model, ModelState.FAILED, _failure(error))
        else:
            self._move(model, ModelState.READY, missing_parser_message(bundle.manifest) or "")

    def _load_for_good(self, bundle: Bundle, device: Device) -> Reviewer:
        with lasting_objects():
            return self._library.load(bundle, device)

    def _move(
        self, model: Model, state: ModelState, message: str, percent: int | None = None
    ) -> None:
        model.state, model.message, model.percent = state, message, percent
        for listener in list(self.on_change):
            listener(model)


def _failure(error: Exception) -> str:
    return f"Only the rules run: {explain(error)}"
