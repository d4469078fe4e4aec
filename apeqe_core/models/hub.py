"""Fetches files from the Hugging Face hub or a URL: the only code that opens a connection.

A request names the file and nothing else: no token, no version, no word about the machine.
huggingface_hub makes and repeats the requests. Its `hf_hub_download` is not used, as that throws
an interrupted download away, and a backbone takes an hour on a slow line.
"""

import logging
import os
import re
import socket
import ssl
import time
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import cache
from http import HTTPStatus
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx2
import truststore
from huggingface_hub import hf_hub_url, set_client_factory
from huggingface_hub.utils import http_stream_backoff  # type: ignore[attr-defined]

from apeqe_core.models.checksums import sha256_of, size_of
from apeqe_core.models.manifest import BackboneSpec, RemoteFile

_DEFAULT_TIMEOUT_SECONDS = 60
_RETRIES = 2
_PASSING = 408, 500, 502, 503, 504
_RETRIES_WHEN_LIMITED = 6
_LONGEST_WAIT_SECONDS = 310
"""The hub counts an address's requests over five minutes, and an office shares one address."""
_BROKEN = httpx2.NetworkError, httpx2.RemoteProtocolError
_HEADERS = {"User-Agent": "apeqe", "Accept-Encoding": "identity"}
_PROXY_REFUSAL = (
    "the proxy wants a user name and password (HTTP 407); "
    "set HTTPS_PROXY to http://USER:PASSWORD@HOST:PORT"
)


class DownloadError(Exception):
    """Its message is the cause, in plain words."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause)
        self.status = status

    @property
    def is_absent(self) -> bool:
        """The hub does not let on whether a repository is private or missing."""
        return self.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND)


def address_of(repository: str, revision: str, name: str) -> str:
    endpoint = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    if not endpoint.startswith(("https://", "http://")):
        raise DownloadError("HF_ENDPOINT must begin with https:// or http://")
    with _explained(endpoint):
        return hf_hub_url(repository, name, revision=revision, endpoint=endpoint.rstrip("/"))


def commit_of(address: str) -> str | None:
    """The commit that a file's address leads to now. A mirror may not say."""
    with _get(address, {}) as response:
        named = (step.headers.get("X-Repo-Commit", "") for step in (*response.history, response))
        return next((commit for commit in named if re.fullmatch("[0-9a-f]{40}", commit)), None)


def fetch_all(spec: BackboneSpec, folder: Path) -> Iterator[int]:
    addresses = {file: address_of(spec.repository, spec.revision, file.name) for file in spec.files}
    return fetch_files(addresses, folder)


def fetch_files(addresses: Mapping[RemoteFile, str], folder: Path) -> Iterator[int]:
    """Completes and checks the files in `folder`, and yields their joint size as it grows."""
    done = 0
    for file, address in addresses.items():
        path = folder / file.name
        # What an earlier attempt left may be of another version, and then earns a second try.
        for _ in range(2 if size_of(path) else 1):
            if size_of(path) < file.size:
                excess = f"{file.name} is larger than the manifest says"
                yield from (done + size for size, _ in _at_most(file.size, excess, address, path))
            if sha256_of(path) == file.sha256:
                break
            path.unlink()
        else:
            raise DownloadError(f"{file.name} arrived with the wrong checksum")
        done += file.size
        yield done


def fetch_unlisted(address: str, path: Path, limit: int) -> Iterator[tuple[int, int]]:
    """Completes a file that no manifest describes. Yields its size, and its full size or 0.

    It resumes only if the server can say that the file has not changed.
    """
    note = path.with_name(f".{path.name}.version")
    return _at_most(limit, f"the file is larger than {limit:,} bytes", address, path, note)


def _at_most(
    limit: int, excess: str, address: str, path: Path, note: Path | None = None
) -> Iterator[tuple[int, int]]:
    with closing(_download(address, path, note)) as download:
        for size, total in download:
            if max(size, total) > limit:
                break
            yield size, total
        else:
            return
    path.unlink()
    raise DownloadError(excess)


def _download(
    address: str, path: Path, note: Path | None
) -> Generator[tuple[int, int], None, None]:
    """Goes on after a break for as long as it gets further. `note` keeps the file's version."""
    while True:
        before = size_of(path)
        version = note.read_text("latin-1") if note and note.exists() else ""
        resuming = {"Range": f"bytes={before}-", **({"If-Range": version} if version else {})}
        with _get(address, resuming if before and (version or not note) else {}) as response:
            if response.status_code != HTTPStatus.PARTIAL_CONTENT:
                path.write_bytes(b"")
                if note:
                    note.write_text(_version(response), "latin-1")
            if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and before:
                continue
            response.raise_for_status()
            size, length = size_of(path), int(response.headers.get("Content-Length", 0))
            total = size + length if length else 0
            try:
                # Opened once: a virus scanner reads a file whenever it is closed.
                with path.open("ab") as output:
                    for chunk in response.iter_raw():
                        size += output.write(chunk)
                        yield size, total
                return
            except _BROKEN as error:
                if size <= before:
                    whole = f" of {total:,}" if total else ""
                    raise DownloadError(
                        f"{path.name} stopped after {size:,}{whole} bytes"
                    ) from error


def _version(response: httpx2.Response) -> str:
    tag: str = response.headers.get("ETag", "")
    return tag if tag.startswith('"') else response.headers.get("Last-Modified", "")


@contextmanager
def _get(address: str, headers: dict[str, str]) -> Iterator[httpx2.Response]:
    if os.environ.get("HF_HUB_OFFLINE", "").upper() in ("1", "ON", "YES", "TRUE"):
        raise DownloadError("HF_HUB_OFFLINE is set")
    timeout = os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT", "")
    for attempt in count():
        with (
            _explained(address),
            http_stream_backoff(
                "GET",
                address,
                headers=_HEADERS | headers,
                timeout=(timeout.isdecimal() and int(timeout)) or _DEFAULT_TIMEOUT_SECONDS,
                max_retries=_RETRIES,
                retry_on_exceptions=_BROKEN,
                # It would give a 429 three seconds, or as many hours as the server asks for.
                retry_on_status_codes=_PASSING,
            ) as response,
        ):
            if response.status_code != HTTPStatus.TOO_MANY_REQUESTS:
                if response.status_code != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
                    response.raise_for_status()
                yield response
                return
        _wait_for_turn(response, attempt)


def _wait_for_turn(refusal: httpx2.Response, attempt: int) -> None:
    asked = _seconds_asked(refusal.headers)
    if attempt == _RETRIES_WHEN_LIMITED or asked > _LONGEST_WAIT_SECONDS:
        when = f"for {asked / 60:,.0f} minutes more" if asked > 90 else "for now"
        cause = f"{refusal.url.host} limits this network's downloads {when} (HTTP 429)"
        raise DownloadError(cause, refusal.status_code)
    time.sleep(max(asked, 2**attempt))


def _seconds_asked(headers: httpx2.Headers) -> float:
    """By `Retry-After`, which is a number or a date, or by the hub's `RateLimit`."""
    after = headers.get("Retry-After", "").strip()
    with suppress(ValueError, OverflowError):
        return (
            float(after)
            if after.isdecimal()
            else parsedate_to_datetime(after).timestamp() - time.time()
        )
    reset = re.search(r"\bt=(\d+)", headers.get("RateLimit", ""))
    return float(reset[1]) if reset else 0


class _SystemProxy(httpx2.BaseTransport):
    """httpx alone passes over the exceptions in Windows' proxy settings."""

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        proxies = {} if proxy_bypass(request.url.netloc.decode()) else getproxies()
        return _transport(proxies.get(request.url.scheme, proxies.get("all"))).handle_request(
            request
        )


@cache
def _transport(proxy: str | None) -> httpx2.HTTPTransport:
    if proxy and proxy.startswith("socks"):
        raise DownloadError("SOCKS proxies are not supported; set HTTPS_PROXY to an HTTP proxy")
    # The system's trust store knows the certificates of company proxies.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    return httpx2.HTTPTransport(
        context, proxy=proxy and (proxy if "://" in proxy else f"http://{proxy}")
    )


def _refuse_downgrade(response: httpx2.Response) -> None:
    scheme = urlsplit(response.headers.get("Location", "")).scheme
    if response.is_redirect and scheme not in ("", "https", response.url.scheme):
        raise DownloadError(f"the server redirects to an unsafe {scheme}:// address")


@contextmanager
def _explained(address: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, httpx2.InvalidURL) as error:
        # Its message may quote an address with a password in it.
        raise DownloadError("the address, the proxy's or HF_ENDPOINT is malformed") from error
    except httpx2.HTTPError as error:
        status = getattr(getattr(error, "response", None), "status_code", None)
        raise DownloadError(_cause(error, status, urlsplit(address).hostname), status) from error


def _cause(error: BaseException, status: int | None, host: str | None) -> str:
    if str(status or error).startswith("407"):
        return _PROXY_REFUSAL
    if status:
        return f"{host} answered with HTTP {status}"
    while not isinstance(error, OSError) and (inner := error.__cause__ or error.__context__):
        error = inner
    match error:
        case ssl.SSLCertVerificationError():
            return f"this system does not trust the certificate of {host}"
        case socket.gaierror():
            return f"{host} or the proxy was not found; is this machine offline?"
        case TimeoutError():
            return f"{host} did not answer in time"
        case _:
            return f"the connection to {host} failed ({getattr(error, 'strerror', None) or error})"


# Its own client sends an id with each request, and its warnings quote a URL's secrets.
set_client_factory(
    lambda: httpx2.Client(
        transport=_SystemProxy(),
        follow_redirects=True,
        event_hooks={"response": [_refuse_downgrade]},
    )
)
logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
