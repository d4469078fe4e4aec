"""What a language pair needs to be checked in full, and the downloads that bring it."""

import asyncio
from functools import partial

from apeqe_core.checker import Checker
from apeqe_core.dictionaries.downloads import Offer, download_dictionary, offers_for
from apeqe_core.dictionaries.installed import dictionaries_for
from apeqe_core.errors import ApeqeError
from apeqe_core.models.offers import format_quality, format_size, offers
from apeqe_core.pairs import Languages
from lsp_server.checking.engine import Engine
from lsp_server.checking.models import ModelSlot, ModelState
from lsp_server.tasks import Tasks, explain
from lsp_server.workbench.messages import Need
from lsp_server.worker import run_aside


class Needs:
    """A download outlasts the client that began it."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._dictionaries: dict[str, Need] = {}
        """By language, those that are under way or have failed."""
        self._slots: set[ModelSlot] = set()
        self._tasks = Tasks()

    @property
    def is_busy(self) -> bool:
        return any(need.state == "downloading" for need in self._dictionaries.values()) or any(
            slot.state is ModelState.DOWNLOADING for slot in self._slots
        )

    def follow(self, slot: ModelSlot) -> None:
        self._slots.add(slot)

    def of(self, source: str, target: str, checker: Checker, fetch: str) -> list[Need]:
        """`fetch` names the kind that the user has asked for."""
        return [
            self._model(source, target, checker, fetch == "model"),
            self._dictionary(target, checker, fetch == "dictionary"),
        ]

    def _model(self, source: str, target: str, checker: Checker, fetch: bool) -> Need:
        if not checker.uses_model:
            return Need("model", "off")
        languages, pool = Languages(source, target), self._engine.models
        try:
            model = checker.find_model(languages)
        except ApeqeError as error:
            return Need("model", "none", message=str(error))
        if model:
            missing = self._engine.resources.library.missing_bytes(model.bundle)
            size, quality = format_size(missing), format_quality(model.bundle.manifest)
            if not missing:  # The pool would load it.
                return Need("model", "ready", message=quality)
        slot = pool.get(languages, checker)
        if not (model or slot.offer):
            return Need("model", "none")
        if not model:
            offer = offers(source, target)[0]
            size, quality = offer.size, offer.quality
        if fetch:
            pool.fetch(slot)
        if slot.state is ModelState.FAILED:
            return Need("model", "failed", size, message=slot.message)
        state = "downloading" if slot.state is ModelState.DOWNLOADING else "missing"
        return Need("model", state, size, slot.percent, quality)

    def _dictionary(self, language: str, checker: Checker, fetch: bool) -> Need:
        known = self._dictionaries.get(language)
        if known and known.state == "downloading":
            return known
        if dictionaries_for(language, checker.settings.dictionary):
            return Need("dictionary", "ready")
        if not (offered := offers_for(language)):
            return Need("dictionary", "none")
        size = format_size(sum(offer.size for offer in offered))
        if not fetch:
            return known or Need("dictionary", "missing", size)
        self._dictionaries[language] = Need("dictionary", "downloading", size, 0)
        self._tasks.spawn(self._download(language, offered, size))
        return self._dictionaries[language]

    async def _download(self, language: str, offered: list[Offer], size: str) -> None:
        loop = asyncio.get_running_loop()

        def progress(finished: int, done: int, total: int) -> None:
            percent = (100 * finished + 100 * done // max(total, done, 1)) // len(offered)
            need = Need("dictionary", "downloading", size, percent)
            loop.call_soon_threadsafe(self._dictionaries.__setitem__, language, need)

        try:
            for finished, offer in enumerate(offered):
                await run_aside(partial(download_dictionary, offer, partial(progress, finished)))
        except Exception as error:
            self._dictionaries[language] = Need("dictionary", "failed", size, None, explain(error))
        else:
            del self._dictionaries[language]
