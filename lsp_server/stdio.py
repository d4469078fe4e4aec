"""Serves one client on standard input and output."""

import asyncio
import contextlib
import json
import signal
from functools import partial
from typing import BinaryIO

from pygls.io_ import StdoutWriter, run_async

from apeqe_core.errors import ApeqeError
from lsp_server.greeting import Pipes, take_pipes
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


def serve_stdio(server: Server, pipes: Pipes | None = None) -> int:
    """The exit code: 0 if the client asked for a shutdown before it left, else 1."""
    pipes = pipes or take_pipes()
    server.protocol.set_writer(StdoutWriter(pipes.outgoing))
    # Some editors end their servers so, right after a save that the memory has yet to take in.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt, BrokenPipeError):
        asyncio.run(_serve(server, pipes))
    return 0 if server.protocol.was_shut_down else 1


async def _serve(server: Server, pipes: Pipes) -> None:
    try:
        _catch_up(server, pipes)
        reader = _Reader(pipes.incoming)
        await run_async(server.stop_event, reader, server.protocol, server.transport_log)
    finally:
        server.close()


def _catch_up(server: Server, pipes: Pipes) -> None:
    protocol = server.protocol
    protocol.answered = pipes.answered
    with contextlib.suppress(Exception):  # as pygls' own loop does
        protocol.handle_message(json.loads(pipes.first, object_hook=protocol.structure_message))
    # To go on would be to count positions otherwise than the editor has been told.
    if protocol.answered is not None:
        raise ApeqeError("the editor's initialize request is not valid LSP")
