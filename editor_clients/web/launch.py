"""`apeqe edit`: serves the bilingual editor for one file, and opens it in the browser."""

import contextlib
import dataclasses
import socket
import sys
import threading
import webbrowser
from pathlib import Path

from apeqe_core.checker import reading_options
from apeqe_core.errors import ApeqeError
from apeqe_core.project import project_settings
from apeqe_core.settings import Settings
from lsp_server.bilingual.shared_file import SharedFile
from lsp_server.checking.configuration import Launch
from lsp_server.checking.engine import Engine
from lsp_server.server import Server, create_server
from lsp_server.transport import websocket
from lsp_server.transport.loopback import LOOPBACK, listen
from lsp_server.transport.websocket_gate import Gate, Resource

_STATIC = Path(__file__).parent / "static"
# Not from `mimetypes`, which on Windows believes the registry that scripts are plain text.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_PORTS = range(20000, 30000)


def edit_file(
    path: Path,
    settings: Settings,
    *,
    encoding: str | None = None,
    source: Path | None = None,
    port: int | None = None,
    open_browser: bool = True,
) -> None:
    """Prints the page's address and serves it until Ctrl+C. Raises `ApeqeError` if it cannot."""
    file = SharedFile(path, reading_options(settings, encoding), source)
    listener = _listen_for(file) if port is None else listen(port)
    gate = Gate(listener.getsockname()[1], _resources())
    address = f"http://{LOOPBACK}:{gate.port}/#token={gate.token}&file={file.id}"
    engine, launch = Engine(), Launch(_flags(path, settings), anchor=path)

    def make_server() -> Server:
        server = create_server(engine, launch)
        server.bilingual.file = file
        return server

    def announce() -> None:
        print(address, flush=True)
        print("The editor is at this address. Press Ctrl+C here to stop it.", file=sys.stderr)
        if open_browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    websocket.run(listener, gate, engine, make_server, announce)


def _flags(path: Path, settings: Settings) -> dict[str, object]:
    """The settings that are not the project's. The others follow changes to its file."""
    try:
        project = project_settings(path)
    except ApeqeError:
        project = Settings()
    values = {field.name: getattr(settings, field.name) for field in dataclasses.fields(settings)}
    flags = {name: value for name, value in values.items() if value != getattr(project, name)}
    if "ignore" in flags and "select" not in flags:
        flags["ignore"] = tuple(set(settings.ignore) - set(project.ignore))
    return flags | {"memory": False} if flags.get("memory", "") is None else flags


def _listen_for(file: SharedFile) -> socket.socket:
    """A file gets the same port each time, as a browser keeps unsent typing by address."""
    with contextlib.suppress(ApeqeError):
        return listen(_PORTS[int(file.id, 16) % len(_PORTS)])
    return listen(0)


def _resources() -> dict[str, Resource]:
    resources = {
        f"/{path.name}": Resource(_MEDIA_TYPES.get(path.suffix, "text/plain"), path.read_bytes())
        for path in _STATIC.iterdir()
    }
    return {**resources, "/": resources["/index.html"]}
