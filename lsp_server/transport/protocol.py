"""pygls, less the habits that do not suit a server for confidential text with several clients."""

import inspect
import json
import logging
import threading
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from cattrs import BaseValidationError
from lsprotocol import converters
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest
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


class Writer(Protocol):
    def write(self, data: bytes) -> None: ...

    def close(self) -> None: ...


class _Protocol(LanguageServerProtocol):
    was_initialized = False
    was_shut_down = False

    def receive(self, body: bytes) -> None:
        """Takes any bytes. Unlike in pygls, every request gets an answer."""
        try:
            data = json.loads(body)
        except (ValueError, RecursionError):
            self.refuse(None, lsp.ErrorCodes.ParseError, "The message is not JSON")
            return
        if not _is_json_rpc(data):
            self.refuse(_request_id(data), lsp.ErrorCodes.InvalidRequest, "It is not JSON-RPC 2.0")
            return
        try:
            self._check_turn(data.get("method"))
            message = self.structure_message(data)
        except JsonRpcException as error:
            if (request_id := _request_id(data)) is not None:
                self.refuse(request_id, error.code, error.message)
            return
        self.was_initialized |= data.get("method") == lsp.INITIALIZE
        self.was_shut_down |= data.get("method") == lsp.SHUTDOWN
        self.handle_message(message)

    def refuse(self, request_id: int | str | None, code: int, message: str) -> None:
        error = {"code": int(code), "message": message}
        self._write(json.dumps({"jsonrpc": "2.0", "id": request_id, "error": error}))

    def _check_turn(self, method: str | None) -> None:
        if method in (None, lsp.EXIT):
            return
        if self.was_shut_down:
            raise JsonRpcInvalidRequest("The server has been shut down")
        if self.was_initialized and method == lsp.INITIALIZE:
            raise JsonRpcInvalidRequest("The server has been initialized already")
        if not self.was_initialized and method != lsp.INITIALIZE:
            code = int(lsp.ErrorCodes.ServerNotInitialized)
            raise JsonRpcException("The server has not been initialized", code)

    def structure_message(self, data: dict[str, Any]) -> Any:
        """Leaves the parameters as JSON, so that a bad request can still be answered."""
        if "method" not in data:
            return super().structure_message(data)
        method, params = data["method"], data.get("params")
        if method in self.fm.builtin_features or method == lsp.CANCEL_REQUEST:
            return super().structure_message(data)
        if "id" in data:
            return JsonRPCRequestMessage(data["id"], method, data["jsonrpc"], params)
        return JsonRPCNotification(method, data["jsonrpc"], params)

    def notify_in_json(self, method: str, params: str) -> None:
        """Like `notify`, for parameters that are JSON already, in ASCII."""
        self._write(f'{{"jsonrpc":"2.0","method":"{method}","params":{params}}}')

    def _write(self, message: str) -> None:
        if self.writer is not None:
            self.writer.write(message.encode())


class Connection(LanguageServer):
    """One client's end of the protocol."""

    protocol: _Protocol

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

    def send_to(self, writer: Writer) -> None:
        """It gets each message whole and without headers."""
        self.protocol.set_writer(writer, include_headers=False)

    def close(self) -> None:
        """Ends all work for the client."""

    def handle(self, method: str, params_type: type[P], handler: Callable[[P], object]) -> None:
        """Registers a handler, whose `ApeqeError` becomes the request's error.

        That of a notification must not be async: pygls would hold on to every call.
        """
        self.feature(method)(self._guarded(params_type, handler))

    def handle_command(
        self, name: str, params_type: type[P], handler: Callable[[P], object]
    ) -> None:
        """Registers a command that takes one argument."""
        self.command(name)(self._guarded(params_type, handler))

    def report_server_error(self, error: Exception, source: object) -> None:
        """Says nothing: pygls would show the error's text, and `handle` has logged any bug."""

    def _guarded(self, params_type: type[P], handler: Callable[[P], object]) -> Callable[..., Any]:
        # pygls would pass the server to a first parameter of type `object`.
        def call(*arguments: Any) -> Any:
            try:
                return handler(self._structured(next(iter(arguments), None), params_type))
            except Exception as error:
                raise _as_response(error) from None

        async def call_and_wait(*arguments: Any) -> Any:
            try:
                return await call(*arguments)
            except Exception as error:
                raise _as_response(error) from None

        return call_and_wait if inspect.iscoroutinefunction(handler) else call

    def _structured(self, params: object, params_type: type[P]) -> P:
        try:
            return self.converter.structure(params, params_type)
        except (BaseValidationError, TypeError, ValueError):
            raise JsonRpcInvalidParams from None


def _is_json_rpc(data: object) -> bool:
    if not isinstance(data, dict) or data.get("jsonrpc") != "2.0":
        return False
    if "method" not in data:
        return "id" in data and ("result" in data or "error" in data)
    return isinstance(data["method"], str) and ("id" not in data or _request_id(data) is not None)


def _request_id(data: object) -> int | str | None:
    """None for a notification or a response, and for an id of a type that LSP does not allow."""
    if not isinstance(data, dict) or "result" in data or "error" in data:
        return None
    return data["id"] if type(data.get("id")) in (int, str) else None


def _as_response(error: Exception) -> JsonRpcException:
    if isinstance(error, JsonRpcException):
        return error
    is_expected = isinstance(error, ApeqeError)
    code = lsp.LSPErrorCodes.RequestFailed if is_expected else lsp.ErrorCodes.InternalError
    return JsonRpcException(explain(error), int(code))
