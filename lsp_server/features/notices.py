"""What a user is told or asked about models: each thing once."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Collection
from functools import partial

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from lsp_server.checking.models import ModelPool, ModelSlot, ModelState
from lsp_server.features.display import one_line
from lsp_server.features.progress import ProgressBars
from lsp_server.tasks import Tasks
from lsp_server.transport.protocol import Connection

_DOWNLOAD = "Download"
_NOT_NOW = "Not now"
_NOTHING_LACKING = "No open translation lacks a model."
_TO_FETCH = (ModelState.NONE, ModelState.MISSING)
_UNDER_WAY = (ModelState.DOWNLOADING, ModelState.LOADING)

_MODEL_LOG = logging.getLogger("apeqe")


class _Forwarding(logging.Handler):
    """Takes what a model says on the worker, as when it leaves the GPU, to the event loop."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._loop, self._tell = asyncio.get_running_loop(), tell

    def emit(self, record: logging.LogRecord) -> None:
        self._loop.call_soon_threadsafe(self._tell, record.getMessage())


class Notices:
    def __init__(self, connection: Connection, pool: ModelPool, tasks: Tasks) -> None:
        self.bars = ProgressBars(connection, tasks)
        self._connection = connection
        self._pool = pool
        self._tasks = tasks
        self._told: set[str] = set()
        self._listening = contextlib.ExitStack()

    def listen(self) -> None:
        """Until it is closed, the models' own warnings are shown too."""
        handler = _Forwarding(partial(self.tell, kind=lsp.MessageType.Warning))
        _MODEL_LOG.addHandler(handler)
        self._listening.callback(_MODEL_LOG.removeHandler, handler)

    def close(self) -> None:
        self._listening.close()

    def tell(self, message: str, kind: lsp.MessageType) -> None:
        if self._is_news(message):
            self._connection.window_show_message(lsp.ShowMessageParams(kind, _signed(message)))

    def follow(self, model: ModelSlot) -> None:
        """Says whatever the model's present state calls for."""
        for state in _UNDER_WAY:
            if model.state is state:
                self.bars.show((model, state), model.message, model.percent)
            else:
                self.bars.hide((model, state))
        if model.state is ModelState.NONE and not model.offer:
            self.tell(model.message, lsp.MessageType.Warning)
        elif model.state is ModelState.FAILED:
            self.tell(model.message, lsp.MessageType.Error)
        elif model.state in _TO_FETCH and self._is_news(model.message):
            self._tasks.spawn(self._offer_download(model))
        elif model.state is ModelState.READY and model.message:
            self.tell(model.message, lsp.MessageType.Warning)

    def unfollow(self, model: ModelSlot) -> None:
        for state in _UNDER_WAY:
            self.bars.hide((model, state))

    def fetch(self, models: Collection[ModelSlot]) -> None:
        """The user has asked for it, so the outcome is news even if it is the same as before."""
        for model in models:
            self._told.discard(model.message)
            self._pool.fetch(model)
            if model.state in (ModelState.NONE, ModelState.OFF, ModelState.FAILED):
                self.tell(model.message, lsp.MessageType.Warning)
        if all(model.state is ModelState.READY for model in models):
            self._told.discard(_NOTHING_LACKING)
            self.tell(_NOTHING_LACKING, lsp.MessageType.Info)

    def _is_news(self, message: str) -> bool:
        is_new = message not in self._told
        self._told.add(message)
        return is_new

    async def _offer_download(self, model: ModelSlot) -> None:
        consent = f"Install {model.offer.name}" if model.offer else _DOWNLOAD
        question = lsp.ShowMessageRequestParams(
            lsp.MessageType.Info,
            _signed(model.message),
            [lsp.MessageActionItem(consent), lsp.MessageActionItem(_NOT_NOW)],
        )
        with contextlib.suppress(JsonRpcException):
            answer = await self._connection.window_show_message_request_async(question)
            if answer and answer.title == consent:
                self._pool.fetch(model)


def _signed(message: str) -> str:
    return f"apeqe: {one_line(message)}"
