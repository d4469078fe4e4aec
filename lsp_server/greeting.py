"""Answers `initialize` on standard input at once. Importing the protocol's types takes a second."""

import json
import os
import re
from dataclasses import dataclass
from typing import Any, BinaryIO

from apeqe_core import __version__
from apeqe_core.positions import Encoding

DOWNLOAD_MODEL = "apeqe.downloadModel"
DISMISS = "apeqe.dismiss"
RESTORE = "apeqe.restore"

_LENGTH = re.compile(rb"Content-Length: (\d+)\r\n")


@dataclass(frozen=True)
class Pipes:
    incoming: BinaryIO
    outgoing: BinaryIO
    first: bytes = b""
    """A message that has been read, and that the server has yet to take in."""
    answered: int | str | None = None
    """Its id, if it has had its answer."""


def take_pipes() -> Pipes:
    """Keeps the client's pipes from libraries, whose `print` would break the protocol."""
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return Pipes(incoming, outgoing)


def greet(pipes: Pipes) -> Pipes:
    """Any first message but a plain `initialize` is left to the server."""
    first = _read_message(pipes.incoming)
    try:
        request = json.loads(first)
        if request["method"] == "initialize" and type(request["id"]) in (int, str):
            result = _offer(request["params"]["capabilities"])
            body = json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}).encode()
            pipes.outgoing.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            pipes.outgoing.flush()
            return Pipes(pipes.incoming, pipes.outgoing, first, request["id"])
    except (ValueError, LookupError, TypeError, AttributeError, BrokenPipeError):
        pass
    return Pipes(pipes.incoming, pipes.outgoing, first)


def _read_message(stream: BinaryIO) -> bytes:
    length = 0
    for line in stream:
        if header := _LENGTH.fullmatch(line):
            length = int(header[1])
        elif length and not line.strip():
            return stream.read(length)
    return b""


def _offer(client: dict[str, Any]) -> dict[str, object]:
    """What pygls works out from the server's routes. A test holds the two together."""
    wanted = (client.get("general") or {}).get("positionEncodings") or ()
    synchronisation = (client.get("textDocument") or {}).get("synchronization") or {}
    will_save = {"willSave": True} if synchronisation.get("willSave") else {}
    capabilities = {
        "positionEncoding": next((one for one in wanted if one in list(Encoding)), Encoding.UTF16),
        "textDocumentSync": {"openClose": True, "change": 2, "save": True, **will_save},
        "hoverProvider": True,
        "codeActionProvider": {"codeActionKinds": ["quickfix"]},
        "executeCommandProvider": {"commands": [DOWNLOAD_MODEL, DISMISS, RESTORE]},
        "workspace": {
            "workspaceFolders": {"supported": True, "changeNotifications": True},
            "fileOperations": {},
        },
    }
    return {"capabilities": capabilities, "serverInfo": {"name": "apeqe", "version": __version__}}
