"""A small editor that talks to a server process. It shares no code with the server."""

import itertools
import json
import re
import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

PATIENCE = 180
UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
FULL = {
    "experimental": {"apeqeStatus": True},
    "window": {"workDoneProgress": True},
    "workspace": {"workspaceEdit": {"documentChanges": True}, "configuration": True},
    "textDocument": {
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    },
}


class ResponseError(Exception):
    def __init__(self, error: dict) -> None:
        super().__init__(error["message"])
        self.code = error["code"]


class Client:
    def __init__(self, command: list[str], log: Path) -> None:
        self.log = log
        self.received: list[dict] = []
        self.encoding = "utf-16"
        self._ids = itertools.count(1)
        self._arrived = threading.Condition()
        self._writing = threading.Lock()
        self._has_ended = False
        with log.open("wb") as stderr:
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr
            )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def initialize(self, settings: dict | None = None, capabilities: dict = FULL) -> dict:
        params = {"capabilities": capabilities, "initializationOptions": settings}
        offered = self.request("initialize", params)["capabilities"]
        self.encoding = offered["positionEncoding"]
        self.notify("initialized", {})
        return offered

    def open(self, text: str, uri: str = "file:///job/de.po") -> "Buffer":
        item = {"uri": uri, "languageId": "", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})
        return Buffer(self, uri, text)

    def write(self, body: bytes, headers: bytes = b"Content-Length: SIZE\r\n\r\n") -> None:
        with self._writing:
            self.process.stdin.write(headers.replace(b"SIZE", b"%d" % len(body)) + body)
            self.process.stdin.flush()

    def send(self, **message: object) -> None:
        self.write(json.dumps({"jsonrpc": "2.0", **message}).encode())

    def notify(self, method: str, params: object = None) -> None:
        self.send(method=method, params=params)

    def ask(self, method: str, params: object = None) -> int:
        self.send(id=(number := next(self._ids)), method=method, params=params)
        return number

    def result(self, number: int):
        response = self.wait(lambda m: m.get("id") == number and "method" not in m)
        if "error" in response:
            raise ResponseError(response["error"])
        return response["result"]

    def request(self, method: str, params: object = None):
        return self.result(self.ask(method, params))

    def sync(self) -> int:
        """Waits until the server has handled all that was sent, and counts what it has sent."""
        nowhere = {"textDocument": {"uri": "none:"}, "position": {"line": 0, "character": 0}}
        self.request("textDocument/hover", nowhere)
        return len(self.received)

    def wait(self, wanted: Callable[[dict], bool], since: int = 0) -> dict:
        return self.until(lambda: next(filter(wanted, self.received[since:]), None))

    def until(self, found: Callable[[], object]):
        with self._arrived:
            self._arrived.wait_for(lambda: found() or self._has_ended, PATIENCE)
            result = found()
        assert result, f"last messages: {str(self.received[-3:])[:2000]}\n{self.log.read_text()}"
        return result

    def sent(self, method: str, since: int = 0) -> list[dict]:
        """The parameters of the server's messages of one kind."""
        return [m["params"] for m in self.received[since:] if m.get("method") == method]

    def shown(self) -> list[str]:
        return [params["message"] for params in self.sent("window/showMessage")]

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self._reader.join()
        self.process.stdin.close()
        self.process.stdout.close()

    def _read(self) -> None:
        stream = self.process.stdout
        try:
            while header := stream.readline():
                length = int(header.removeprefix(b"Content-Length:"))
                while stream.readline().strip():
                    pass
                message = json.loads(stream.read(length))
                if message.get("method") == "window/workDoneProgress/create":
                    self.send(id=message["id"], result=None)
                with self._arrived:
                    self.received.append(message)
                    self._arrived.notify_all()
        finally:
            with self._arrived:
                self._has_ended = True
                self._arrived.notify_all()


@dataclass
class Buffer:
    """An open document. Places in it are given as the first occurrence of some text."""

    client: Client
    uri: str
    text: str
    version: int = 1

    def position(self, offset: int) -> dict:
        lines = re.split(r"\r\n|\r|\n", self.text[:offset])
        codec, size = UNITS[self.client.encoding]
        return {"line": len(lines) - 1, "character": len(lines[-1].encode(codec)) // size}

    def offset(self, position: dict) -> int:
        starts = [0, *(m.end() for m in re.finditer(r"\r\n|\r|\n", self.text))]
        start = starts[position["line"]]
        codec, size = UNITS[self.client.encoding]
        before = self.text[start:].encode(codec)[: position["character"] * size]
        return start + len(before.decode(codec))

    def range(self, text: str) -> dict:
        start = self.text.index(text)
        return {"start": self.position(start), "end": self.position(start + len(text))}

    def at(self, place: dict) -> str:
        return self.text[self.offset(place["start"]) : self.offset(place["end"])]

    def change(self, *changes: tuple[dict, str]) -> None:
        for place, text in changes:
            start, end = self.offset(place["start"]), self.offset(place["end"])
            self.text = self.text[:start] + text + self.text[end:]
        self._send_changes([{"range": place, "text": text} for place, text in changes])

    def replace(self, old: str, new: str) -> None:
        self.change((self.range(old), new))

    def set_text(self, text: str) -> None:
        self.text = text
        self._send_changes([{"text": text}])

    def apply(self, action: dict) -> None:
        if "changes" in action["edit"]:
            edits = action["edit"]["changes"][self.uri]
        else:
            (change,) = action["edit"]["documentChanges"]
            assert change["textDocument"] == {"uri": self.uri, "version": self.version}
            edits = change["edits"]
        self.change(*((edit["range"], edit["newText"]) for edit in reversed(edits)))

    def run(self, action: dict) -> None:
        command = action["command"]
        params = {"command": command["command"], "arguments": command["arguments"]}
        self.client.request("workspace/executeCommand", params)

    def save(self, reason: int = 1) -> None:
        self.client.notify("textDocument/willSave", self._about({"reason": reason}))
        self.client.notify("textDocument/didSave", self._about({}))

    def close(self) -> None:
        self.client.notify("textDocument/didClose", {"textDocument": {"uri": self.uri}})

    def move_cursor(self, text: str) -> None:
        self.client.notify("apeqe/cursor", {"uri": self.uri, "position": self.range(text)["start"]})

    def ask_for_actions(self, text: str, **context: object) -> int:
        params = {"range": self.range(text), "context": {"diagnostics": [], **context}}
        return self.client.ask("textDocument/codeAction", self._about(params))

    def actions(self, text: str, **context: object) -> list[dict]:
        return self.client.result(self.ask_for_actions(text, **context))

    def action(self, text: str, title: str) -> dict:
        """The only action there whose title starts so."""
        (found,) = [each for each in self.actions(text) if each["title"].startswith(title)]
        return found

    def hover(self, text: str) -> dict | None:
        params = {"position": self.range(text)["start"]}
        return self.client.request("textDocument/hover", self._about(params))

    def status(self, state: str = "ready", since: int = 0, **wanted: object) -> dict:
        """Waits until the latest status is for this version, and as wanted."""
        wanted |= {"state": state, "version": self.version}

        def latest() -> dict | None:
            sent = [s for s in self.client.sent("apeqe/status", since) if s["uri"] == self.uri]
            return sent[-1] if sent and wanted.items() <= sent[-1].items() else None

        return self.client.until(latest)

    def publications(self, since: int = 0) -> list[dict]:
        sent = self.client.sent("textDocument/publishDiagnostics", since)
        return [params for params in sent if params["uri"] == self.uri]

    def diagnostics(self, state: str = "ready", **wanted: object) -> list[dict]:
        self.status(state, **wanted)
        latest = self.publications()[-1]
        assert latest["version"] == self.version
        return latest["diagnostics"]

    def underlined(self, state: str = "ready", **wanted: object) -> list[str]:
        return [self.at(found["range"]) for found in self.diagnostics(state, **wanted)]

    def shows(self, *wanted: tuple[str, str]) -> list[dict]:
        """Waits until the diagnostics are these, each as its kind and the text under it."""

        def latest() -> dict | None:
            for last in self.publications()[-1:]:
                if last.get("version") == self.version:
                    found = [(d["code"], self.at(d["range"])) for d in last["diagnostics"]]
                    return last if found == list(wanted) else None
            return None

        return self.client.until(latest)["diagnostics"]

    def _about(self, params: dict) -> dict:
        return {"textDocument": {"uri": self.uri}, **params}

    def _send_changes(self, changes: list[dict]) -> None:
        self.version += 1
        item = {"uri": self.uri, "version": self.version}
        self.client.notify(
            "textDocument/didChange", {"textDocument": item, "contentChanges": changes}
        )
