"""Serves one client on standard input and output."""

import asyncio
import contextlib
import json
import signal
from functools import partial

from apeqe_core.errors import ApeqeError
from lsp_server.transport.framing import PARSE_ERROR, FramedWriter, FramingError, read_message
from lsp_server.transport.handshake import Pipes, take_pipes
from lsp_server.transport.protocol import Connection
from lsp_server.worker import run_aside


def serve_stdio(server: Connection, pipes: Pipes | None = None) -> int:
    """The exit code: 0 if the client asked for a shutdown before it left, else 1."""
    pipes = pipes or take_pipes()
    with contextlib.suppress(KeyboardInterrupt, asyncio.CancelledError, BrokenPipeError):
        asyncio.run(_serve(server, pipes))
    return 0 if server.protocol.was_shut_down else 1


async def _serve(server: Connection, pipes: Pipes) -> None:
    # Some editors end their servers so, right after a save that the memory has yet to take in.
    with contextlib.suppress(NotImplementedError):  # Windows has no such handlers.
        if task := asyncio.current_task():
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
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


class _Held(list[bytes]):
    def write(self, data: bytes) -> None:
        self.append(data)

    def close(self) -> None:
        self.clear()


def _catch_up(server: Connection, pipes: Pipes) -> None:
    """Hands the server the first message, without answering it a second time."""
    held, writer = _Held(), FramedWriter(pipes.outgoing)
    server.send_to(held)
    if pipes.first:
        server.protocol.receive(pipes.first)
    server.send_to(writer)
    for body in held:
        message = json.loads(body)
        if pipes.answered is None or "method" in message or message["id"] != pipes.answered:
            writer.write(body)
        elif "error" in message:
            # To go on would be to count positions otherwise than the editor has been told.
            raise ApeqeError("the editor's initialize request is not valid LSP")
