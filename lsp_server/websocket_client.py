"""Carries one client's LSP messages over a websocket, one JSON text frame for each."""

import asyncio
import contextlib
import json

from lsprotocol import types as lsp
from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from lsp_server.server import Server


class _Outbox:
    """Unlike pygls' writer it keeps messages in order, as text, and outlasts a disconnect."""

    def __init__(self, socket: ServerConnection) -> None:
        self._socket = socket
        self._queue: asyncio.Queue[bytes | None] = asyncio.Queue()

    def write(self, data: bytes) -> None:
        self._queue.put_nowait(data)

    def close(self) -> None:
        self._queue.put_nowait(None)

    async def drain(self) -> None:
        with contextlib.suppress(ConnectionClosed):
            while (data := await self._queue.get()) is not None:
                await self._socket.send(data, text=True)


async def converse(socket: ServerConnection, server: Server) -> None:
    """Returns when the client has left or said `exit`. The server is then closed."""
    outbox = _Outbox(socket)
    server.protocol.set_writer(outbox, include_headers=False)
    sending = asyncio.create_task(outbox.drain())
    try:
        with contextlib.suppress(ConnectionClosed):
            while not server.stop_event.is_set():
                if complaint := _deliver(await socket.recv(decode=False), server):
                    outbox.write(complaint)
    finally:
        server.close()
        outbox.close()
        await sending


def _deliver(data: bytes, server: Server) -> bytes | None:
    """Returns the error to send back if the message is malformed."""
    try:
        message = json.loads(data)
    except (ValueError, RecursionError):
        return _error(None, lsp.ErrorCodes.ParseError, "The message is not JSON")
    try:
        server.protocol.handle_message(server.protocol.structure_message(message))
    except Exception:
        is_request = isinstance(message, dict) and "method" in message
        request_id = message.get("id") if is_request else None
        return _error(request_id, lsp.ErrorCodes.InvalidRequest, "The message is not valid LSP")
    return None


def _error(request_id: object, code: lsp.ErrorCodes, message: str) -> bytes:
    error = {"code": code.value, "message": message}
    return json.dumps({"jsonrpc": "2.0", "id": request_id, "error": error}).encode()
