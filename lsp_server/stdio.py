"""Serves one client on standard input and output."""

import asyncio
import contextlib
import signal
from functools import partial

from pygls.io_ import StdoutWriter

from apeqe_core.errors import ApeqeError
from lsp_server.framing import PARSE_ERROR, FramingError, read_message
from lsp_server.greeting import Pipes, take_pipes
from lsp_server.server import Server
from lsp_server.worker import run_aside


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
        while not server.stop_event.is_set():
            try:
                # pygls' own reader would keep an interrupted process waiting for input.
                if not (body := await run_aside(partial(read_message, pipes.incoming))):
                    break
                server.protocol.receive(body)
            except FramingError as error:
                server.protocol.refuse(None, PARSE_ERROR, str(error))
    finally:
        server.close()


def _catch_up(server: Server, pipes: Pipes) -> None:
    protocol = server.protocol
    protocol.answered = pipes.answered
    if pipes.first:
        protocol.receive(pipes.first)
    # To go on would be to count positions otherwise than the editor has been told.
    if protocol.answered is not None:
        raise ApeqeError("the editor's initialize request is not valid LSP")
