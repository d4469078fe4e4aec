"""Carries one client's LSP messages over a websocket, one JSON text frame for each."""

import asyncio
import contextlib

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed

from lsp_server.transport.protocol import Connection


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


async def converse(socket: ServerConnection, server: Connection) -> None:
    """Returns when the client has left or said `exit`. The server is then closed."""
    outbox = _Outbox(socket)
    server.send_to(outbox)
    sending = asyncio.create_task(outbox.drain())
    try:
        with contextlib.suppress(ConnectionClosed):
            while not server.stop_event.is_set():
                server.protocol.receive(await socket.recv(decode=False))
    finally:
        server.close()
        outbox.close()
        await sending
