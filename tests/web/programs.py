"""The real programs as processes, and a websocket client that shares no code with them."""

import itertools
import json
import subprocess
import sys
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from websockets.sync.client import connect

PATIENCE = 120


class Program:
    """A server that has printed its address."""

    def __init__(self, log: Path, name: str, *arguments: object) -> None:
        self.log = log
        command = [Path(sys.executable).with_name(name), *map(str, arguments)]
        with log.open("wb") as stderr:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr)
        with self.process.stdout as stdout:
            self.address = stdout.readline().decode().strip()
        assert self.address, log.read_text()
        parts = urlsplit(self.address)
        values = parse_qs(parts.query or parts.fragment)
        self.port, self.token = parts.port, values["token"][0]
        self.file_id = values.get("file", [None])[0]
        self.socket_address = f"ws://127.0.0.1:{self.port}/?token={self.token}"

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Refused(Exception):
    pass


class Client:
    def __init__(self, program: Program, uri: str | None = None) -> None:
        self.socket = connect(program.socket_address, proxy=None, max_size=None).__enter__()
        self.uri = uri or program.file_id
        self.notifications: list[dict] = []
        self.rows: dict[str, dict] = {}
        self.update: dict = {}
        self._ids = itertools.count(1)
        self.request("initialize", {"capabilities": {}})

    def notify(self, method: str, params: object = None) -> None:
        self.socket.send(json.dumps({"jsonrpc": "2.0", "method": method, "params": params}))

    def request(self, method: str, params: object = None):
        number = next(self._ids)
        message = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        self.socket.send(json.dumps(message))
        while (response := self.receive()).get("id") != number:
            pass
        if "error" in response:
            raise Refused(response["error"]["message"])
        return response["result"]

    def receive(self) -> dict:
        frame = self.socket.recv(PATIENCE)
        assert isinstance(frame, str)
        message = json.loads(frame)
        if method := message.get("method"):
            self.notifications.append(message)
            if method == "apeqe/bilingual/document":
                self.rows = {}
            if method.startswith("apeqe/bilingual/"):
                self.update = message["params"]
                self.rows |= {row["id"]: row for row in self.update["rows"]}
        return message

    def open_text(self, text: str) -> None:
        item = {"uri": self.uri, "languageId": "", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def view(self, method: str, **params: object):
        return self.request(f"apeqe/bilingual/{method}", {"uri": self.uri, **params})

    def changed(self, segment_id: str, text: str | None = None, **content: object) -> dict:
        """A change to a segment as this client sees it."""
        row = self.rows[segment_id]
        target = row["target"] if text is None else {"text": text, "tags": []}
        return {
            "id": segment_id,
            "source": row["source"]["text"],
            "base": (row["saved"] or row)["target"]["text"],
            "target": target,
            "confirmed": row["confirmed"],
            **content,
        }

    def change(self, segment_id: str, text: str | None = None, **content: object) -> None:
        self.view("change", changes=[self.changed(segment_id, text, **content)])

    def targets(self) -> list[str]:
        return [row["target"]["text"] for row in self.rows.values()]

    def close(self) -> None:
        self.socket.close()
