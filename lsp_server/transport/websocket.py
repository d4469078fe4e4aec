"""Serves any number of clients on this computer over websockets, each with its own server."""

import asyncio
import contextlib
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable, Coroutine
from typing import NoReturn

from websockets.asyncio.server import serve

from lsp_server.checking.engine import Engine
from lsp_server.transport.loopback import LOOPBACK, listen
from lsp_server.transport.protocol import Connection
from lsp_server.transport.websocket_client import converse
from lsp_server.transport.websocket_gate import Gate

MAX_MESSAGE_BYTES = 256 * 2**20
"""Room for the largest file that can be read. A longer message ends its connection."""

_CLOSE_SECONDS = 1

# The library logs a traceback for every broken handshake, and whole frames when debugging.
_LIBRARY_LOG = logging.getLogger("websockets.server")
_LIBRARY_LOG.setLevel(logging.CRITICAL + 1)


def serve_clients(engine: Engine, make_server: Callable[[], Connection], port: int = 0) -> None:
    """Prints the address, with its token, and serves until the process is told to stop."""
    listener = listen(port)
    gate = Gate(listener.getsockname()[1], resources={})
    address = f"ws://{LOOPBACK}:{gate.port}/?token={gate.token}"
    run(
        listener,
        gate,
        engine,
        make_server,
        lambda: print(address, flush=True),
        asyncio.Event().wait,
    )


def run(
    listener: socket.socket,
    gate: Gate,
    engine: Engine,
    make_server: Callable[[], Connection],
    on_ready: Callable[[], None],
    until: Callable[[], Coroutine[None, None, object]],
) -> NoReturn:
    """Serves until Ctrl+C, SIGTERM or the end of `until`, and then ends the process."""

    async def serve_until_stopped() -> None:
        serving = asyncio.create_task(until())
        with contextlib.suppress(NotImplementedError):  # Windows has no such handlers.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, serving.cancel)
        async with serve(
            lambda connection: converse(connection, make_server()),
            sock=listener,
            process_request=gate.answer,
            max_size=MAX_MESSAGE_BYTES,
            compression=None,
            # On one computer a dead client always closes its socket, and a silent one is asleep.
            ping_interval=None,
            close_timeout=_CLOSE_SECONDS,
            server_header=None,
            logger=_LIBRARY_LOG,
        ):
            on_ready()
            await asyncio.wait([serving])

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(serve_until_stopped())
    engine.memories.finish_writing()
    sys.stderr.flush()
    # An orderly exit aborts if the worker is still inside the model.
    os._exit(0)
