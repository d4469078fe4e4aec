"""The HTTP side: who may ask, and what."""

import asyncio
import contextlib
import json
import sys
import threading
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from apeqe_core.errors import ApeqeError
from apeqe_core.languages import normalize_language
from apeqe_core.pairs import Pair
from lsp_server.checks import Check
from lsp_server.languagetool import answers
from lsp_server.languagetool.checking import DeadlineChecker
from lsp_server.tasks import explain

_LOOPBACK = "127.0.0.1"
_LARGEST_BODY = 200_000


class _Refusal(Exception):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class _Endpoint(ThreadingTCPServer):
    daemon_threads = True
    # On Windows this option would let a second program take over the port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, port: int, check: Callable[[Pair], Check]) -> None:
        super().__init__((_LOOPBACK, port), _Handler)
        self.check = check
        self.port = self.server_address[1]

    def handle_error(self, request: Any, client_address: Any) -> None:
        error = sys.exception()
        if error and not isinstance(error, OSError):
            explain(error)


class _Handler(BaseHTTPRequestHandler):
    server: _Endpoint
    timeout = 10

    def do_GET(self) -> None:
        self._answer("/v2/languages", lambda _: answers.languages())

    def do_POST(self) -> None:
        self._answer("/v2/check", self._check)

    def log_message(self, format: str, *args: Any) -> None:
        """Logs nothing: an address may hold the user's text."""

    def _answer(self, path: str, answer: Callable[[bytes], object]) -> None:
        try:
            body = self._body()
            self._require_local_program()
            if urlsplit(self.path).path != path:
                raise _Refusal(HTTPStatus.NOT_FOUND, "use POST /v2/check or GET /v2/languages")
            self._send(HTTPStatus.OK, "application/json", json.dumps(answer(body)))
        except _Refusal as refusal:
            self._send(refusal.status, "text/plain", f"{refusal}\n")

    def _require_local_program(self) -> None:
        """A web page gives itself away by its Origin, or by the name that it reached us under."""
        hosts = {f"{name}:{self.server.port}" for name in (_LOOPBACK, "localhost")}
        if "Origin" in self.headers or self.headers.get("Host", "").lower() not in hosts:
            raise _Refusal(HTTPStatus.FORBIDDEN, "only programs on this computer may ask")

    def _body(self) -> bytes:
        length = self.headers.get("Content-Length", "0")
        if not (length.isascii() and length.isdigit()):
            raise _Refusal(HTTPStatus.BAD_REQUEST, "Content-Length is not a number")
        if len(length) > 9 or int(length) > _LARGEST_BODY:
            raise _Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "send one segment at a time")
        return self.rfile.read(int(length))

    def _check(self, body: bytes) -> object:
        try:
            form = dict(parse_qsl(body.decode(), keep_blank_values=True, errors="strict"))
            text, language = form["text"], form["language"]
        except (KeyError, ValueError):
            reason = "expected the form fields text and language, in UTF-8"
            raise _Refusal(HTTPStatus.BAD_REQUEST, reason) from None
        source, check = form.get("srctext", ""), None
        if source.strip() and text.strip():
            source_lang = normalize_language(form.get("motherTongue", ""))
            check = self.server.check(Pair(source, text, source_lang, normalize_language(language)))
        return answers.check_result(language, check, form.get("disabledRules", "").split(","))

    def _send(self, status: HTTPStatus, content_type: str, text: str) -> None:
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", f"{content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def serve_languagetool(checker: DeadlineChecker, port: int) -> None:
    """Prints the address to give to OmegaT, and serves until it is interrupted."""
    loop = asyncio.new_event_loop()
    try:
        endpoint = _Endpoint(port, partial(_check_on, loop, checker))
    except OSError as error:
        raise ApeqeError(f"cannot listen on port {port}: {error.strerror}") from None
    threading.Thread(target=loop.run_forever, name="apeqe-loop", daemon=True).start()
    asyncio.run_coroutine_threadsafe(checker.start(), loop).result()
    print(f"http://{_LOOPBACK}:{endpoint.port}/v2/check", flush=True)
    with endpoint, contextlib.suppress(KeyboardInterrupt):
        endpoint.serve_forever()


def _check_on(loop: asyncio.AbstractEventLoop, checker: DeadlineChecker, pair: Pair) -> Check:
    return asyncio.run_coroutine_threadsafe(checker.check(pair), loop).result()
