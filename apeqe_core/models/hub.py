"""Fetches one file from the Hugging Face hub: the only code that opens a connection.

A request names the file and nothing else: no token, no version, no word about the machine.
"""

import os
import socket
import ssl
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPSHandler, Request, build_opener

import truststore

from apeqe_core.models.checksums import size_of
from apeqe_core.models.manifest import BackboneSpec, RemoteFile

_CHUNK_BYTES = 1 << 18
_DEFAULT_TIMEOUT_SECONDS = 60
_PROXY_REFUSAL = (
    "the proxy wants a user name and password (HTTP 407); "
    "set HTTPS_PROXY to http://USER:PASSWORD@HOST:PORT"
)


class DownloadError(Exception):
    """Its message is the cause, in plain words."""


def fetch(spec: BackboneSpec, file: RemoteFile, path: Path) -> Iterator[int]:
    """Completes the file at `path`, and yields its size as it grows."""
    size = size_of(path)
    if size < file.size:
        for offset, chunk in _chunks(_address(spec, file), size):
            size = offset + len(chunk)
            if size > file.size:
                path.unlink(missing_ok=True)
                raise DownloadError(f"{file.name} is larger than the manifest says")
            with path.open("ab" if offset else "wb") as output:
                output.write(chunk)
            yield size
    if size < file.size:
        raise DownloadError(f"{file.name} stopped after {size:,} of {file.size:,} bytes")
    yield size


def _address(spec: BackboneSpec, file: RemoteFile) -> str:
    endpoint = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    if not endpoint.startswith(("https://", "http://")):
        raise DownloadError("HF_ENDPOINT must begin with https:// or http://")
    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        raise DownloadError("HF_HUB_OFFLINE is set")
    return endpoint.rstrip("/") + quote(f"/{spec.repository}/resolve/{spec.revision}/{file.name}")


def _chunks(address: str, start: int) -> Iterator[tuple[int, bytes]]:
    """Each piece with its offset: from `start`, or from 0 if the server cannot resume."""
    headers = {"User-Agent": "apeqe", **({"Range": f"bytes={start}-"} if start else {})}
    timeout = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    seconds = int(timeout) if timeout.isdecimal() else _DEFAULT_TIMEOUT_SECONDS
    try:
        # The system's trust store knows the certificates of company proxies.
        opener = build_opener(HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)))
        with opener.open(Request(address, headers=headers), timeout=seconds) as response:
            offset = start if response.status == HTTPStatus.PARTIAL_CONTENT else 0
            while chunk := response.read1(_CHUNK_BYTES):
                yield offset, chunk
                offset += len(chunk)
    except ValueError as error:
        # Its message may quote an address with a password in it.
        raise DownloadError("the proxy's address or HF_ENDPOINT is malformed") from error
    except (OSError, HTTPException) as error:
        raise DownloadError(_cause(error, urlsplit(address).hostname)) from error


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
