"""Whether files on disk are the ones that a manifest names."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from apeqe_core.errors import ModelError
from apeqe_core.models.manifest import RemoteFile


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def size_of(path: Path) -> int:
    """0 for a file that is not there."""
    try:
        return path.stat().st_size
    except OSError:
        return 0


def verify_files(folder: Path, files: Iterable[RemoteFile]) -> None:
    """Raises `ModelError` for the first file that is missing or differs."""
    for file in files:
        path = folder / file.name
        try:
            # The size comes first: a device or a pipe has none, and could be read for ever.
            intact = path.stat().st_size == file.size and path.is_file()
            intact = intact and sha256_of(path) == file.sha256
        except OSError as error:
            raise ModelError(f"cannot read {path}: {error.strerror}") from error
        if not intact:
            raise ModelError(f"{path} is damaged: it has the wrong checksum; install it anew")
