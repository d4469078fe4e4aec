"""Answers `initialize` on standard input at once. Importing the protocol's types takes a second."""

import json
import os
from dataclasses import dataclass
from typing import Any, BinaryIO

from apeqe_core import __version__
from apeqe_core.positions import Encoding
from lsp_server.transport.framing import PARSE_ERROR, FramingError, read_message, write_message

DOWNLOAD_MODEL = "apeqe.downloadModel"
DISMISS = "apeqe.dismiss"
RESTORE = "apeqe.restore"
APPLY_FIX = "apeqe.applyFix"
ADD_WORD = "apeqe.addWord"
IGNORE_RULE = "apeqe.ignoreRule"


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


def answer_initialize(pipes: Pipes) -> Pipes:
    """Any first message but a plain `initialize` is left to the server."""
    first = _first_message(pipes)
    try:
        request = json.loads(first)
        is_request = request["jsonrpc"] == "2.0" and type(request["id"]) in (int, str)
        if is_request and request["method"] == "initialize":
            result = _offer(request["params"]["capabilities"])
            write_message(pipes.outgoing, id=request["id"], result=result)
            return Pipes(pipes.incoming, pipes.outgoing, first, request["id"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, BrokenPipeError):
        pass
    return Pipes(pipes.incoming, pipes.outgoing, first)


def _first_message(pipes: Pipes) -> bytes:
    while True:
        try:
            return read_message(pipes.incoming)
        except FramingError as error:
            complaint = {"code": PARSE_ERROR, "message": str(error)}
            write_message(pipes.outgoing, id=None, error=complaint)


def _offer(client: dict[str, Any]) -> dict[str, object]:
    """What pygls works out from the server's routes. A test holds the two together."""
    wanted = (client.get("general") or {}).get("positionEncodings") or ()
    document = client.get("textDocument") or {}
    synchronisation = document.get("synchronization") or {}
    has_literals = (document.get("codeAction") or {}).get("codeActionLiteralSupport") is not None
    will_save = {"willSave": True} if synchronisation.get("willSave") else {}
    capabilities = {
        "positionEncoding": next((one for one in wanted if one in list(Encoding)), Encoding.UTF16),
        "textDocumentSync": {"openClose": True, "change": 2, "save": True, **will_save},
        "hoverProvider": True,
        "codeActionProvider": {"codeActionKinds": ["quickfix", "refactor.rewrite"]}
        if has_literals
        else True,
        "executeCommandProvider": {
            "commands": [DOWNLOAD_MODEL, DISMISS, RESTORE, APPLY_FIX, ADD_WORD, IGNORE_RULE]
        },
        "workspace": {
            "workspaceFolders": {"supported": True, "changeNotifications": True},
            "fileOperations": {},
        },
    }
    return {"capabilities": capabilities, "serverInfo": {"name": "apeqe", "version": __version__}}
