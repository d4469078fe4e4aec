"""An LSP client with a stopwatch. A message has arrived when the client has parsed it."""

import json
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any, NamedTuple, cast
from xml.sax.saxutils import escape

from apeqe_core.errors import ApeqeError

from .jobs import Segment, unit_start, xliff

_PATIENCE_SECONDS = 900
_FAILURES = ("modelMissing", "noModel", "modelFailed", "unreadable", "notBilingual")
_CAPABILITIES = {
    "experimental": {"apeqeStatus": True},
    "general": {"positionEncodings": ["utf-32"]},
}


class Status(NamedTuple):
    """An `apeqe/status`, which follows the diagnostics that it is about."""

    arrival: float
    version: int
    state: str
    checked: int
    total: int
    message: str


class Client:
    """Starts a server, and returns when it has answered `initialize`."""

    def __init__(self, command: Sequence[str], settings: Mapping[str, object]) -> None:
        self.statuses: dict[str, list[Status]] = {}
        self.diagnostics: dict[str, list[dict[str, Any]]] = {}
        self._arrived = threading.Condition()
        self._answered: float | None = None
        self._has_ended = False
        self.started = time.perf_counter()
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        threading.Thread(target=self._read, daemon=True).start()
        params = {"capabilities": _CAPABILITIES, "initializationOptions": dict(settings)}
        self._send({"id": 1, "method": "initialize", "params": params})
        self.initialized = self.wait(lambda: self._answered)
        self.notify("initialized", {})

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def notify(self, method: str, params: object) -> None:
        self._send({"method": method, "params": params})

    def wait(self, arrival: Callable[[], float | None]) -> float:
        with self._arrived:
            self._arrived.wait_for(lambda: arrival() or self._has_ended, _PATIENCE_SECONDS)
            if found := arrival():
                return found
        raise ApeqeError("the server has ended, or does not answer")

    def _send(self, message: Mapping[str, object]) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        stream = cast(IO[bytes], self.process.stdin)
        stream.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        stream.flush()

    def _read(self) -> None:
        stream = cast(IO[bytes], self.process.stdout)
        try:
            while header := stream.readline():
                while stream.readline().strip():
                    pass
                message = json.loads(stream.read(int(header.partition(b":")[2])))
                with self._arrived:
                    self._take(message, time.perf_counter())
                    self._arrived.notify_all()
        finally:
            with self._arrived:
                self._has_ended = True
                self._arrived.notify_all()

    def _take(self, message: Mapping[str, Any], now: float) -> None:
        method, params = message.get("method"), message.get("params", {})
        if method is None:
            self._answered = now
        elif method == "textDocument/publishDiagnostics":
            self.diagnostics[params["uri"]] = params["diagnostics"]
        elif method == "apeqe/status":
            status = Status(now, *(params[name] for name in Status._fields[1:]))
            self.statuses.setdefault(params["uri"], []).append(status)


class Buffer:
    """An open XLIFF file. Its waits return the seconds since its latest change was sent."""

    def __init__(self, client: Client, name: str, segments: Sequence[Segment]) -> None:
        self.segments = list(segments)
        self._client = client
        self._uri = f"file:///benchmark/{name}.xlf"
        self._version = 1
        item = {"uri": self._uri, "languageId": "xml", "version": 1, "text": xliff(segments)}
        self.changed = time.perf_counter()
        client.notify("textDocument/didOpen", {"textDocument": item})

    def set_target(self, index: int, target: str) -> None:
        source, old = self.segments[index]
        self.segments[index] = source, target
        start = len(unit_start(index, source))
        place = {
            "start": {"line": index + 1, "character": start},
            "end": {"line": index + 1, "character": start + len(escape(old))},
        }
        self._version += 1
        self._client.statuses.pop(self._uri, None)
        item = {"uri": self._uri, "version": self._version}
        changes = [{"range": place, "text": escape(target)}]
        self.changed = time.perf_counter()
        self._client.notify(
            "textDocument/didChange", {"textDocument": item, "contentChanges": changes}
        )

    def first_underlines(self) -> float:
        return self._until(lambda status: status.checked > 0)

    def underlines(self) -> float:
        """Until the model has seen every text as it is now. Underlines moved along do not count."""
        return self._until(lambda status: status.checked == status.total)

    def suggestions(self) -> float:
        return self._until(lambda status: status.state == "ready")

    def is_busy(self) -> bool:
        return self._client.statuses[self._uri][-1].state == "checking"

    def is_doubted(self, index: int) -> bool:
        return any(
            found["range"]["start"]["line"] == index + 1 and found["code"] in ("word", "omission")
            for found in self._client.diagnostics[self._uri]
        )

    def close(self) -> None:
        self._client.notify("textDocument/didClose", {"textDocument": {"uri": self._uri}})

    def _until(self, is_reached: Callable[[Status], bool]) -> float:
        def arrival() -> float | None:
            for status in self._client.statuses.get(self._uri, ()):
                if status.state in _FAILURES:
                    raise ApeqeError(f"the server says: {status.message}")
                if status.version == self._version and is_reached(status):
                    return status.arrival
            return None

        return self._client.wait(arrival) - self.changed
