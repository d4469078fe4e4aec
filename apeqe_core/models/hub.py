"""Fetches files from the Hugging Face hub or a URL: the only code that opens a connection.

A request names the file and nothing else: no token, no version, no word about the machine.
"""

import os
import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlsplit
from urllib.request import (
    HTTPRedirectHandler,
    HTTPSHandler,
    ProxyHandler,
    Request,
    build_opener,
    getproxies,
    proxy_bypass,
)

import truststore

from apeqe_core.models.checksums import sha256_of, size_of
from apeqe_core.models.manifest import BackboneSpec, RemoteFile

_CHUNK_BYTES = 1 << 18
_DEFAULT_TIMEOUT_SECONDS = 60
_PROXY_REFUSAL = (
    "the proxy wants a user name and password (HTTP 407); "
    "set HTTPS_PROXY to http://USER:PASSWORD@HOST:PORT"
)


class DownloadError(Exception):
    """Its message is the cause, in plain words."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status


def address_of(repository: str, revision: str, name: str) -> str:
    endpoint = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    if not endpoint.startswith(("https://", "http://")):
        raise DownloadError("HF_ENDPOINT must begin with https:// or http://")
    path = f"{quote(repository)}/resolve/{quote(revision, safe='')}/{quote(name)}"
    return f"{endpoint.rstrip('/')}/{path}"


def fetch_all(spec: BackboneSpec, folder: Path) -> Iterator[int]:
    """Completes and checks the files in `folder`, and yields their joint size as it grows."""
    done = 0
    for file in spec.files:
        path = folder / file.name
        # What an earlier attempt left may be of another version, and then earns a second try.
        for _ in range(2 if size_of(path) else 1):
            yield from (done + size for size in fetch(spec, file, path))
            if sha256_of(path) == file.sha256:
                break
            path.unlink()
        else:
            raise DownloadError(f"{file.name} arrived with the wrong checksum")
        done += file.size


def fetch(spec: BackboneSpec, file: RemoteFile, path: Path) -> Iterator[int]:
    """Completes the file at `path`, and yields its size as it grows."""
    size = size_of(path)
    if size < file.size:
        address = address_of(spec.repository, spec.revision, file.name)
        with _open(address, size) as (response, start):
            for size in _save(response, path, start):
                if size > file.size:
                    path.unlink()
                    raise DownloadError(f"{file.name} is larger than the manifest says")
                yield size
    if size < file.size:
        raise DownloadError(f"{file.name} stopped after {size:,} of {file.size:,} bytes")
    yield size


def fetch_unlisted(address: str, path: Path, limit: int) -> Iterator[tuple[int, int]]:
    """Completes a file that no manifest describes. Yields its size, and its full size or 0.

    It resumes only if the server can say that the file has not changed.
    """
    note = path.with_name(f".{path.name}.version")
    version = note.read_text("latin-1") if note.exists() else ""
    with _open(address, size_of(path) if version else 0, version) as (response, start):
        total = start + response.length if response.length else 0
        if not start:
            path.write_bytes(b"")
            note.write_text(_version(response), "latin-1")
        size = start
        for size in _save(response, path, start):
            if max(size, total) > limit:
                path.unlink()
                raise DownloadError(f"the file is larger than {limit:,} bytes")
            yield size, total
    if size < total:
        raise DownloadError(f"it stopped after {size:,} of {total:,} bytes")


def _version(response: HTTPResponse) -> str:
    tag = response.headers.get("ETag", "")
    return tag if tag.startswith('"') else response.headers.get("Last-Modified", "")


def _save(response: HTTPResponse, path: Path, size: int) -> Iterator[int]:
    while True:
        with _explained(response.url):
            chunk = response.read1(_CHUNK_BYTES)
        if not chunk:
            return
        with path.open("ab" if size else "wb") as output:
            size += output.write(chunk)
        yield size


@contextmanager
def _open(address: str, start: int, version: str = "") -> Iterator[tuple[HTTPResponse, int]]:
    """The answer and its offset: `start`, or 0 if the server cannot resume."""
    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        raise DownloadError("HF_HUB_OFFLINE is set")
    resuming = {"Range": f"bytes={start}-", **({"If-Range": version} if version else {})}
    try:
        response = _get(address, resuming if start else {})
    except DownloadError as error:
        if error.status != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            raise
        response = _get(address, {})
    with response:
        yield response, start if response.status == HTTPStatus.PARTIAL_CONTENT else 0


def _get(address: str, headers: dict[str, str]) -> HTTPResponse:
    timeout = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    seconds = (timeout.isdecimal() and int(timeout)) or _DEFAULT_TIMEOUT_SECONDS
    with _explained(address):
        # The system's trust store knows the certificates of company proxies.
        secure = HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        opener = build_opener(secure, ProxyHandler(_proxies(address)), _Redirects)
        request = Request(address, headers={"User-Agent": "apeqe", **headers})
        response: HTTPResponse = opener.open(request, timeout=seconds)
        return response


def _proxies(address: str) -> dict[str, str]:
    proxies, parts = getproxies(), urlsplit(address)
    if "all" in proxies:
        proxies = dict.fromkeys(("http", "https"), proxies["all"]) | proxies
    if proxies.get(parts.scheme, "").startswith("socks") and not proxy_bypass(parts.netloc):
        raise DownloadError("SOCKS proxies are not supported; set HTTPS_PROXY to an HTTP proxy")
    return proxies


class _Redirects(HTTPRedirectHandler):
    def redirect_request(self, req: Request, *details: Any, **named: Any) -> Request | None:
        following = super().redirect_request(req, *details, **named)
        if following and following.type not in ("https", urlsplit(req.full_url).scheme):
            raise DownloadError(f"the server redirects to an unsafe {following.type}:// address")
        return following


@contextmanager
def _explained(address: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        # Its message may quote an address with a password in it.
        raise DownloadError("the address, the proxy's or HF_ENDPOINT is malformed") from error
    except (OSError, HTTPException) as error:
        status = error.code if isinstance(error, HTTPError) else None
        raise DownloadError(_cause(error, urlsplit(address).hostname), status) from error


def _cause(error: object, host: str | None) -> str:
    match error:
        case HTTPError(code=HTTPStatus.PROXY_AUTHENTICATION_REQUIRED):
            return _PROXY_REFUSAL
        case HTTPError():
            return f"{host} answered with HTTP {error.code}"
        case URLError():
            return _cause(error.reason, host)
        case ssl.SSLCertVerificationError():
            return f"this system does not trust the certificate of {host}"
        case socket.gaierror():
            return f"{host} or the proxy was not found; is this machine offline?"
        case TimeoutError():
            return f"{host} did not answer in time"
        case OSError() if "Tunnel connection failed: 407" in str(error):
            return _PROXY_REFUSAL
        case OSError():
            return f"the connection to {host} failed ({error.strerror or error})"
        case _:
            return f"the connection to {host} broke"
