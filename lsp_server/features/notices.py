"""What a user is told or asked about models: each thing once."""

import contextlib

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from lsp_server.checking.models import ModelPool, ModelSlot, ModelState
from lsp_server.features.display import one_line
from lsp_server.features.progress import ProgressBars
from lsp_server.tasks import Tasks
from lsp_server.transport.protocol import Connection

_DOWNLOAD = "Download"
_NOT_NOW = "Not now"
_TO_FETCH = (ModelState.NONE, ModelState.MISSING)
_UNDER_WAY = (ModelState.DOWNLOADING, ModelState.LOADING)


class Notices:
    def __init__(self, connection: Connection, pool: ModelPool, tasks: Tasks) -> None:
        self.bars = ProgressBars(connection, tasks)
        self._connection = connection
        self._pool = pool
        self._tasks = tasks
        self._told: set[str] = set()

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

    def fetch(self, model: ModelSlot) -> None:
        """The user has asked for it, so a failure is news even if it is the same as before."""
        self._told.discard(model.message)
        self._pool.fetch(model)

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
