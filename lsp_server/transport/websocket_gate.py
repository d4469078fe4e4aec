"""Decides what an HTTP request gets: a websocket, one of the page's files, or a refusal."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import parse_qs

from websockets.asyncio.server import ServerConnection
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from lsp_server.transport.loopback import LOOPBACK


class Resource(NamedTuple):
    media_type: str
    body: bytes


@dataclass(frozen=True)
class Gate:
    port: int
    resources: Mapping[str, Resource]
    """By path. They hold nothing of the user's, so they need no token."""
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))

    def answer(self, _: ServerConnection, request: Request) -> Response | None:
        """None lets the handshake go on."""
        hosts = request.headers.get_all("Host")
        # A foreign site can point its own name at this computer, but cannot send these names.
        if hosts not in ([f"{LOOPBACK}:{self.port}"], [f"localhost:{self.port}"]):
            return _refusal(HTTPStatus.FORBIDDEN, "unknown host")
        # Browsers always name the origin of a websocket; other programs have none to name.
        if request.headers.get_all("Origin") not in ([], [f"http://{hosts[0]}"]):
            return _refusal(HTTPStatus.FORBIDDEN, "foreign origin")
        path, _mark, query = request.path.partition("?")
        if "Upgrade" not in request.headers:
            return self._resource(path, hosts[0])
        offered = parse_qs(query).get("token", [""])[0]
        if not secrets.compare_digest(offered.encode(errors="replace"), self.token.encode()):
            return _refusal(HTTPStatus.UNAUTHORIZED, "wrong or missing token")
        return None

    def _resource(self, path: str, host: str) -> Response:
        if path not in self.resources:
            return _refusal(HTTPStatus.NOT_FOUND, "not found")
        response = _response(HTTPStatus.OK, self.resources[path])
        response.headers["Content-Security-Policy"] = (
            "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
            f"img-src 'self'; connect-src ws://{host}; "
            "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        )
        return response


def _refusal(status: HTTPStatus, reason: str) -> Response:
    return _response(status, Resource("text/plain", f"{reason}\n".encode()))


def _response(status: HTTPStatus, resource: Resource) -> Response:
    headers = {
        "Connection": "close",
        "Content-Type": f"{resource.media_type}; charset=utf-8",
        "Content-Length": str(len(resource.body)),
        "Cache-Control": "no-store",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status.value, status.phrase, Headers(headers), resource.body)
