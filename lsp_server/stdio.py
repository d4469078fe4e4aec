"""Serves one client on standard input and output."""

import asyncio
import contextlib
import os
import signal
from functools import partial
from typing import BinaryIO

from pygls.io_ import StdoutWriter, run_async

from lsp_server.server import Server
from lsp_server.worker import run_aside


class _Reader:
    """Unlike pygls' own, it does not keep an interrupted process waiting for input."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream

    async def readline(self) -> bytes:
        return await run_aside(self._stream.readline)

    async def readexactly(self, n: int) -> bytes:
        return await run_aside(partial(self._stream.read, n))


def serve_stdio(server: Server) -> int:
    """The exit code: 0 if the client asked for a shutdown before it left, else 1."""
    incoming, outgoing = _take_streams()
    server.protocol.set_writer(StdoutWriter(outgoing))
    # Some editors end their servers so, right after a save that the memory has yet to take in.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
        asyncio.run(_serve(server, _Reader(incoming)))
    return 0 if server.protocol.was_shut_down else 1


async def _serve(server: Server, reader: _Reader) -> None:
    try:
        await run_async(server.stop_event, reader, server.protocol, server.transport_log)
    finally:
        server.close()


def _take_streams() -> tuple[BinaryIO, BinaryIO]:
    """Keeps the client's pipes from libraries, whose `print` would break the protocol."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return incoming, outgoing
