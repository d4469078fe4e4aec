"""Changes to the model folder that happen whole or not at all, one process at a time."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from apeqe_core.errors import ModelError, Stopped
from apeqe_core.reviewer import ShouldStop, never
from apeqe_core.windows import patiently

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


def copy_in(folder: Path, source: Path, names: Collection[str]) -> None:
    """Stages files of `source`. A copy that fails leaves nothing, as it is quick to do again."""
    staged = stage(folder)
    try:
        for name in names:
            shutil.copyfile(source / name, staged / name)
    except BaseException:
        _delete(staged)
        raise


def publish(folder: Path, names: Collection[str]) -> None:
    """Puts the staged files of these names in the place of `folder`, or leaves it as it was."""
    staged, old = _beside(folder, "part"), _beside(folder, "old")
    for path in staged.iterdir():
        if path.name not in names:
            _delete(path)
    _delete(old)
    try:
        with suppress(FileNotFoundError):
            folder.rename(old)
        patiently(partial(staged.rename, folder))
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
    _delete(old)


def remove(folder: Path) -> None:
    with exclusive(folder):
        old = _beside(folder, "old")
        _delete(old)
        with suppress(FileNotFoundError):
            folder.rename(old)
        _delete(old)
        _delete(_beside(folder, "part"))


def _delete(path: Path) -> None:
    if path.is_symlink() or path.is_file():
        path.unlink()
    else:
        shutil.rmtree(path, ignore_errors=True)


def _beside(folder: Path, suffix: str) -> Path:
    return folder.with_name(f".{folder.name}.{suffix}")
