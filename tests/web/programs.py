"""The real programs as processes, and a websocket client that shares no code with them."""

import itertools
import json
import subprocess
import uuid
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from websockets.sync.client import connect

from tests.forking import forked, installed

PATIENCE = 120
STATE = ("target", "confirmed", "status", "marks")


class Program:
    """A server that has printed its address."""

    def __init__(self, log: Path, name: str | Path, *arguments: object) -> None:
        self.log = log
        command = [
            *forked(name if isinstance(name, Path) else installed(name)),
            *map(str, arguments),
        ]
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
        self.uri = program.file_id if uri is None else uri
        self.notifications: list[dict] = []
        self.rows: dict[str, dict] = {}
        """By the file's own ids, which in a folder follow the file's name and a space."""
        self._names: dict[str, str] = {}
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
            if method.startswith("apeqe/bilingual/"):
                self._take(message["params"], is_whole=method.endswith("/document"))
        return message

    def _take(self, update: dict, is_whole: bool) -> None:
        self.update = update
        self._names |= {file["id"]: file["name"] for file in update["files"]}
        if is_whole:
            prefix = update["files"][0]["id"]
            self.rows = {k: row for k, row in self.rows.items() if not row["id"].startswith(prefix)}
        for row in update["rows"]:
            name = next(name for each, name in self._names.items() if row["id"].startswith(each))
            self.rows[f"{name} {row['label']}".lstrip()] = row

    def open_text(self, text: str) -> None:
        item = {"uri": self.uri, "languageId": "", "version": 1, "text": text}
        self.notify("textDocument/didOpen", {"textDocument": item})

    def view(self, method: str, **params: object):
        if "id" in params:
            params["id"] = self.rows[params["id"]]["id"]
        return self.request(f"apeqe/bilingual/{method}", {"uri": self.uri, **params})

    def changed(self, segment_id: str, text: str | None = None, **content: object) -> dict:
        """A change to a segment as this client sees it."""
        row = self.rows[segment_id]
        draft = row["draft"] or {}
        target = row["target"] if text is None else {"text": text, "tags": []}
        return {
            "id": row["id"],
            "source": row["source"]["text"],
            "base": draft.get("base") or {key: (row["saved"] or row)[key] for key in STATE},
            "clock": {**draft.get("clock", {}), uuid.uuid4().hex: 1},
            "overrules": draft.get("overrules", False),
            "target": target,
            "confirmed": row["confirmed"],
            **content,
        }

    def change(self, segment_id: str, text: str | None = None, **content: object) -> None:
        self.view("change", changes=[self.changed(segment_id, text, **content)])

    def resolve(self, segment_id: str, keep: dict | None) -> None:
        """Without a version to keep, the file's is kept."""
        content = keep and {"target": keep["target"], "confirmed": keep["confirmed"]}
        self.view("resolve", id=segment_id, keep=content, seen=self.rows[segment_id]["saved"])

    def targets(self) -> list[str]:
        return [row["target"]["text"] for row in self.rows.values()]

    def close(self) -> None:
        self.socket.close()
