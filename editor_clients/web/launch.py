"""`apeqe edit`: serves the workbench, or joins the one that runs, and opens it in the browser."""

from __future__ import annotations

import contextlib
import socket
import sys
import threading
import webbrowser
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from apeqe_core import __version__
from apeqe_core.errors import ApeqeError
from apeqe_core.heap import lasting_objects
from apeqe_core.paths import user_dir
from editor_clients.web.joining import Running, announce, become_first, join
from lsp_server.transport.loopback import listen
from lsp_server.transport.websocket_gate import Gate, Resource

if TYPE_CHECKING:
    from lsp_server.workbench.features import Workbench
    from lsp_server.workbench.report import WriteReport

STATIC = Path(__file__).parent / "static"
# Not from `mimetypes`, which on Windows believes the registry that scripts are plain text.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_PORTS = range(20000, 30000)


@dataclass(frozen=True)
class Start:
    job: Path | None = None
    """Without one, the start page opens."""
    watch: bool = False
    flags: Mapping[str, object] = field(default_factory=dict)
    encoding: str | None = None
    source: Path | None = None
    port: int | None = None
    open_browser: bool = True
    idle_seconds: float | None = None
    """With no terminal to stop it in, it ends after so long without a tab."""


def start_workbench(start: Start, write_report: WriteReport) -> None:
    """Prints the page's address, and serves it until it is stopped. Raises `ApeqeError`.

    A workbench that was started without a job takes the later starts that have its options.
    """
    # A flag may name a file from the current folder.
    here = Path.cwd() if start.flags else None
    flags = repr((sorted(start.flags.items()), start.encoding, start.source, here, __version__))
    first = address = None
    with contextlib.suppress(OSError):  # Work goes on without a user folder.
        first = become_first()
        address = None if first else join(flags, start.port, start.job, start.watch)
    if address:
        print(address, flush=True)
        print("apeqe is running already, at this address.", file=sys.stderr)
        if start.open_browser:
            webbrowser.open(address)
        return
    if first and start.job:
        first.release()
    with lasting_objects():
        from lsp_server.bilingual.shared_file import file_id
        from lsp_server.transport import websocket

        workbench, job_id = _workbench(start, write_report)
    listener = _listen(start.port, file_id(start.job or user_dir()))
    gate = Gate(listener.getsockname()[1], _resources())
    running = Running(gate.port, gate.token, flags)
    if first and not start.job:
        announce(running)

    def show() -> None:
        address = running.address(job_id)
        print(address, flush=True)
        print("The editor is at this address. Press Ctrl+C here to stop it.", file=sys.stderr)
        if start.open_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    until = partial(workbench.until_quit, start.idle_seconds)
    websocket.run(listener, gate, workbench.engine, workbench.make_server, show, until)


def _workbench(start: Start, write_report: WriteReport) -> tuple[Workbench, str | None]:
    """Flags that come with a job are that job's alone: the next may be another client's."""
    from lsp_server.bilingual.shared_job import Options, SharedJob
    from lsp_server.workbench.features import Workbench

    options = Options(start.flags, start.encoding, start.source)
    if start.job is None:
        return Workbench(options, write_report), None
    job = SharedJob(start.job, options, start.watch)
    job.settings_for(job.path)
    if not job.is_folder:
        job.read(job.path)
    workbench = Workbench(Options(), write_report)
    return workbench, workbench.shelf.add(job).id


def _listen(port: int | None, name: str) -> socket.socket:
    """A job gets the same port each time, as a browser keeps unsent typing by address."""
    if port is None:
        with contextlib.suppress(ApeqeError):
            return listen(_PORTS[int(name, 16) % len(_PORTS)])
    return listen(port or 0)


def _resources() -> dict[str, Resource]:
    resources = {
        f"/{path.name}": Resource(_MEDIA_TYPES.get(path.suffix, "text/plain"), path.read_bytes())
        for path in STATIC.iterdir()
    }
    return {**resources, "/": resources["/index.html"]}
