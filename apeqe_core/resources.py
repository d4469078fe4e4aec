"""What all checkers of a process share: each model and memory, opened once."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from pathlib import Path

from apeqe_core.cache import ModelCache, Store
from apeqe_core.heap import lasting_objects
from apeqe_core.memory import Memory, open_memory
from apeqe_core.models import Bundle, find_bundle
from apeqe_core.models.downloads import Progress, download_missing
from apeqe_core.neural.loading import load_reviewer
from apeqe_core.reviewer import Device, Reviewer
from apeqe_core.settings import Settings


def _install(name: str, progress: Progress) -> None:
    from apeqe_core.translators.installing import install_offer  # the network's libraries are slow

    install_offer(name, progress)


@dataclass(frozen=True)
class ModelLibrary:
    """Where models come from."""

    find: Callable[[str | None, str | None, str | None], Bundle | None] = find_bundle
    missing_bytes: Callable[[Bundle], int] = attrgetter("missing_bytes")
    download: Callable[[Bundle, Progress], None] = download_missing
    load: Callable[[Bundle, Device], Reviewer] = load_reviewer
    install: Callable[[str, Progress], None] = _install


class Model:
    """A bundle on a device. Its cached answers are there before it is loaded."""

    def __init__(self, bundle: Bundle, device: Device, resources: "Resources") -> None:
        self.bundle = bundle
        self.reviewer: Reviewer | None = None
        self.has_failed = False
        """Then it is not tried again for every file."""
        self._device = device
        self._resources = resources

    @cached_property
    def cache(self) -> ModelCache:
        return ModelCache(self._resources.store, self.bundle, self._device)

    def load(self) -> None:
        """Imports torch, and never downloads. Raises `ModelError`."""
        with lasting_objects():
            self.reviewer = self._resources.library.load(self.bundle, self._device)


class Resources:
    def __init__(self, library: ModelLibrary | None = None) -> None:
        self.library = library or ModelLibrary()
        self.store = Store()
        self._models: dict[tuple[Path, Device], Model] = {}
        self._memories: dict[str | None, Memory | None] = {}

    def model(self, bundle: Bundle, device: Device) -> Model:
        return self._models.setdefault((bundle.folder, device), Model(bundle, device, self))

    def memory(self, name: str | None) -> Memory | None:
        """Raises `StoreError` for as long as it is unusable."""
        if name not in self._memories:
            self._memories[name] = open_memory(Settings(memory=name))
        return self._memories[name]
