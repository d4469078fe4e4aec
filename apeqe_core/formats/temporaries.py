"""New files beside a job, made so that an interrupted save leaves no copy of it behind."""

import contextlib
import os
import secrets
import stat
import time
import zlib
from collections.abc import Iterator
from pathlib import Path

from apeqe_core.windows import copy_access_list, patiently

_STALE_SECONDS = 3600
_DESCRIPTORS = Path("/proc/self/fd")


def fresh_temporary(path: Path) -> Path:
    """A name for a file's next version. Removes what killed saves have left in its folder."""
    prefix = f".apeqe-{zlib.crc32(os.fsencode(path.name)):08x}-"
    for other in path.parent.glob(".apeqe-*.tmp"):
        with contextlib.suppress(OSError):
            if (
                other.name.startswith(prefix)
                or time.time() - other.stat().st_mtime > _STALE_SECONDS
            ):
                discard(other)
    return path.with_name(f"{prefix}{secrets.token_hex(4)}.tmp")


@contextlib.contextmanager
def creating(path: Path, data: bytes, like: Path) -> Iterator[None]:
    """Writes a new, private file, and runs the block once that is on the disk.

    On Windows it has the access list of `like`, if that exists, before it holds anything.
    Where the system allows it, the file gets its name only after the block, so that it vanishes
    with a killed process. Elsewhere, the caller discards it if anything fails.
    """
    unnamed = _open_unnamed(path.parent)
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
    with os.fdopen(os.open(path, flags, 0o600) if unnamed is None else unnamed, "wb") as stream:
        copy_access_list(like, path)
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())
        yield
        if unnamed is not None:
            # Python follows the link only if it is given a folder, which a full path overrides.
            os.link(_DESCRIPTORS / str(unnamed), path, src_dir_fd=unnamed)


def discard(path: Path) -> None:
    with contextlib.suppress(OSError):
        if os.name == "nt":  # There, a read-only file cannot be removed.
            path.chmod(stat.S_IWRITE)
        patiently(path.unlink)


def _open_unnamed(folder: Path) -> int | None:
    if hasattr(os, "O_TMPFILE") and _DESCRIPTORS.is_dir():
        with contextlib.suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o600)
    return None
