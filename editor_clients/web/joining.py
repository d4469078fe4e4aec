"""Lets a second start find the workbench that is running. It imports little, so that is quick."""

import json
import os
import time
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from apeqe_core.errors import ApeqeError
from apeqe_core.paths import user_dir
from lsp_server.transport.loopback import LOOPBACK

_FORMAT_VERSION = 1
_PATIENCE_SECONDS = 60
_RETRY_SECONDS = 0.1


@dataclass(frozen=True)
class Running:
    port: int
    token: str
    flags: str
    """What it was started with. Only a start with the same joins it."""
    format_version: int = _FORMAT_VERSION

    def address(self, job_id: str | None) -> str:
        job = f"&file={job_id}" if job_id else ""
        return f"http://{LOOPBACK}:{self.port}/#token={self.token}{job}"


def become_first() -> BaseFileLock | None:
    """A lock to hold for as long as the workbench runs, or None if another has it."""
    user_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(_record().with_suffix(".lock"), timeout=0)
    try:
        lock.acquire()
    except Timeout:
        return None
    _record().unlink(missing_ok=True)
    return lock


def announce(running: Running) -> None:
    """Only the user may read the token."""
    descriptor = os.open(_record(), os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "w") as file:
        json.dump(asdict(running), file)


def join(flags: str, port: int | None, job: Path | None, watch: bool) -> str | None:
    """The address of the job or start page in the first workbench, if that will do."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            record = json.loads(_record().read_bytes())
            if (record["format_version"], record["flags"]) != (_FORMAT_VERSION, flags):
                return None
            running = Running(**record)
            return (
                running.address(_ask(running, job, watch)) if port in (None, running.port) else None
            )
        except (OSError, ValueError, WebSocketException):  # It is starting, or has just ended.
            if lock := become_first():
                lock.release()
                return None
            time.sleep(_RETRY_SECONDS)
    raise ApeqeError("apeqe is running already, but does not answer: end it, and start again")


def _ask(running: Running, job: Path | None, watch: bool) -> str | None:
    """Returns the job's id. Even without one, this shows that the workbench is there."""
    requests: list[tuple[str, object]] = [("initialize", {"capabilities": {}})]
    if job:
        requests.append(("apeqe/workbench/choose", {"path": str(job.absolute()), "watch": watch}))
    address = f"ws://{LOOPBACK}:{running.port}/?token={running.token}"
    with connect(address, proxy=None, open_timeout=_PATIENCE_SECONDS) as socket:
        for method, params in requests:
            socket.send(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
            answer = json.loads(socket.recv(_PATIENCE_SECONDS))
            if "error" in answer:
                raise ApeqeError(answer["error"]["message"])
    return answer["result"] if job else None


def _record() -> Path:
    return user_dir() / "running.json"
