"""pygls, less the habits that do not suit a server for confidential text with several clients."""

import inspect
import logging
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from cattrs import BaseValidationError
from lsprotocol import converters
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, LanguageServerProtocol

from apeqe_core import __version__
from apeqe_core.errors import ApeqeError
from lsp_server.tasks import explain

P = TypeVar("P")

_REPLACED = (
    # pygls' copy of a document breaks lines at U+2028 and form feeds, so we keep our own.
    lsp.TEXT_DOCUMENT_DID_OPEN,
    lsp.TEXT_DOCUMENT_DID_CHANGE,
    lsp.TEXT_DOCUMENT_DID_CLOSE,
    # Its `exit` ends the process, and with it the other clients' connections.
    lsp.EXIT,
)

# pygls logs whole messages, even at the level of errors.
logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)


class _Protocol(LanguageServerProtocol):
    answered: int | str | None = None
    """The id of a request that was answered before the server was there."""

    def _send_response(self, msg_id: Any, result: Any = None, error: Any = None) -> None:
        if msg_id is not None and msg_id == self.answered:
            self.answered = None
        else:
            super()._send_response(msg_id, result, error)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """Leaves the parameters as JSON, so that a bad request can still be answered."""
        if "jsonrpc" not in data or "method" not in data:
            return super().structure_message(data)
        method, params = data["method"], data.get("params")
        if method in self.fm.builtin_features or method == lsp.CANCEL_REQUEST:
            return super().structure_message(data)
        if "id" in data:
            return JsonRPCRequestMessage(data["id"], method, data["jsonrpc"], params)
        return JsonRPCNotification(method, data["jsonrpc"], params)

    def notify_in_json(self, method: str, params: str) -> None:
        """Like `notify`, for parameters that are JSON already, in ASCII."""
        message = f'{{"jsonrpc":"2.0","method":"{method}","params":{params}}}'
        if self._include_headers:
            message = f"Content-Length: {len(message)}\r\n\r\n{message}"
        if self.writer:
            self.writer.write(message.encode())

    @property
    def was_shut_down(self) -> bool:
        return self._shutdown


class Connection(LanguageServer):
    """One client's end of the protocol."""

    protocol: _Protocol
    transport_log = logging.getLogger("pygls.transport")
    """For pygls' reading loops. It is muted."""

    def __init__(self) -> None:
        self.converter = converters.get_converter()
        super().__init__(
            "apeqe", __version__, protocol_cls=_Protocol, converter_factory=lambda: self.converter
        )
        self.stop_event = threading.Event()
        """Set when the client says `exit`."""
        for method in _REPLACED:
            del self.protocol.fm.builtin_features[method]
        self.feature(lsp.EXIT)(lambda _: self.stop_event.set())

    def handle(
        self,
        method: str,
        params_type: type[P],
        handler: Callable[[P], object],
        options: object = None,
    ) -> None:
        """Registers a handler, whose `ApeqeError` becomes the request's error.

        That of a notification must not be async: pygls would hold on to every call.
        """

        # pygls would pass the server to a first parameter of type `object`.
        def call(params: Any) -> Any:
            try:
                return handler(self._structured(params, params_type))
            except Exception as error:
                raise _as_response(error) from None

        async def call_and_wait(params: Any) -> Any:
            try:
                return await call(params)
            except Exception as error:
                raise _as_response(error) from None

        is_async = inspect.iscoroutinefunction(handler)
        self.feature(method, options)(call_and_wait if is_async else call)

    def handle_command(self, name: str, params_type: type[P], handler: Callable[[P], None]) -> None:
        """Registers a command that takes one argument."""

        def call(*arguments: Any) -> None:
            try:
                handler(self._structured(next(iter(arguments), None), params_type))
            except Exception as error:
                raise _as_response(error) from None

        self.command(name)(call)

    def report_server_error(self, error: Exception, source: object) -> None:
        """Says nothing: pygls would show the error's text, and `handle` has logged any bug."""

    def _structured(self, params: object, params_type: type[P]) -> P:
        try:
            return self.converter.structure(params, params_type)
        except (BaseValidationError, TypeError, ValueError):
            raise JsonRpcInvalidParams from None


def _as_response(error: Exception) -> JsonRpcException:
    if isinstance(error, JsonRpcException):
        return error
    is_expected = isinstance(error, ApeqeError)
    code = lsp.LSPErrorCodes.RequestFailed if is_expected else lsp.ErrorCodes.InternalError
    return JsonRpcException(explain(error), int(code))
