"""Changes to the model folder that happen whole or not at all, one process at a time."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from apeqe_core.errors import ModelError, Stopped
from apeqe_core.reviewer import ShouldStop, never

_LOCK_POLL_SECONDS = 0.2


@contextmanager
def exclusive(folder: Path, should_stop: ShouldStop = never) -> Iterator[None]:
    """Waits until no other process is changing `folder`. Disk faults become `ModelError`."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(_beside(folder, "lock"))
        while not lock.is_locked:
            if should_stop():
                raise Stopped
            with suppress(Timeout):
                lock.acquire(timeout=_LOCK_POLL_SECONDS)
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        raise ModelError(f"cannot write to {folder.parent}: {error.strerror or error}") from error


def stage(folder: Path) -> Path:
    """Where the next contents of `folder` are gathered. It outlives a failure, to be resumed."""
    staged = _beside(folder, "part")
    staged.mkdir(exist_ok=True)
    return staged


def publish(folder: Path) -> None:
    """Puts what was staged in the place of `folder`."""
    _discard(folder)
    _beside(folder, "part").rename(folder)


def remove(folder: Path) -> None:
    with exclusive(folder):
        _discard(folder)
        shutil.rmtree(_beside(folder, "part"), ignore_errors=True)


def _discard(folder: Path) -> None:
    if folder.is_symlink():
        folder.unlink()
    elif folder.exists():
        old = _beside(folder, "old")
        shutil.rmtree(old, ignore_errors=True)
        shutil.rmtree(folder.rename(old), ignore_errors=True)


def _beside(folder: Path, suffix: str) -> Path:
    return folder.with_name(f".{folder.name}.{suffix}")
