"""Reads zip and tar archives as plain files. No name in an archive ever becomes a path on disk."""

import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from apeqe_core.errors import ModelError
from apeqe_core.models.vetting import MAX_BYTES, MAX_FILES

_CHUNK_BYTES = 1 << 20
_MAX_HEADER_BYTES = 1 << 16
_FAULTS = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)


@dataclass(frozen=True)
class Entry:
    name: str
    size: int
    is_folder: bool
    is_plain: bool
    """A file or a folder: no link, device or pipe."""
    open: Callable[[], IO[bytes] | None]

    def copy_to(self, path: Path) -> None:
        with path.open("wb") as output:
            output.writelines(self._chunks())

    def _chunks(self) -> Iterator[bytes]:
        """Neither library gives more than the size that the archive declares."""
        with _reading(self.name):
            stream = self.open()
            assert stream
            with stream:
                yield from iter(partial(stream.read, _CHUNK_BYTES), b"")


@contextmanager
def open_archive(path: Path) -> Iterator[dict[PurePosixPath, Entry]]:
    """Its files, in their order. One entry that is not a plain, inner path refuses it all."""
    with ExitStack() as stack:
        with _reading("the archive"):
            with path.open("rb") as file:
                is_zip = file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")
            files = _files(_zip_entries(path, stack) if is_zip else _tar_entries(path, stack))
        yield files


def _files(entries: Iterator[Entry]) -> dict[PurePosixPath, Entry]:
    files: dict[PurePosixPath, Entry] = {}
    total = 0
    for count, entry in enumerate(entries, 1):
        # Some Windows programs write backslashes.
        path = PurePosixPath(entry.name.replace("\\", "/"))
        total += entry.size
        if path.is_absolute() or ".." in path.parts or ":" in entry.name:
            raise ModelError(f"{entry.name!r} leaves the archive's folder")
        if not entry.is_plain:
            raise ModelError(f"{entry.name!r} is a link or a special file")
        if path in files:
            raise ModelError(f"{entry.name!r} is in the archive twice")
        if entry.size < 0 or total > MAX_BYTES or count > MAX_FILES:
            raise ModelError(f"with {entry.name!r}, the archive holds more than a model can")
        if not entry.is_folder and not _is_litter(path):
            files[path] = entry
    return files


def _is_litter(path: PurePosixPath) -> bool:
    """What macOS adds to an archive unasked."""
    return path.name == ".DS_Store" or path.name.startswith("._")


def _zip_entries(path: Path, stack: ExitStack) -> Iterator[Entry]:
    archive = stack.enter_context(zipfile.ZipFile(path))
    for info in archive.infolist():
        # zipfile unpacks the other methods with no bound on memory.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ModelError(f"{info.filename!r} is compressed by another method than deflate")
        if info.flag_bits & 1:
            raise ModelError(f"{info.filename!r} is encrypted")
        is_plain = stat.S_IFMT(info.external_attr >> 16) in (0, stat.S_IFREG, stat.S_IFDIR)
        is_folder = info.filename.endswith(("/", "\\"))
        yield Entry(info.filename, info.file_size, is_folder, is_plain, partial(archive.open, info))


class _BoundedHeader(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> tarfile.TarInfo:
        """tarfile's hook for subclasses. It would read an extended header of any size."""
        if not self.isreg() and not 0 <= self.size <= _MAX_HEADER_BYTES:
            raise ModelError(f"the archive's header {self.name!r} is too large")
        return super()._proc_member(archive)  # type: ignore[misc,no-any-return]


def _tar_entries(path: Path, stack: ExitStack) -> Iterator[Entry]:
    try:
        archive = stack.enter_context(tarfile.open(path, tarinfo=_BoundedHeader))  # noqa: SIM115
    except tarfile.ReadError as error:
        raise ModelError("it is neither a zip nor a tar archive") from error
    for info in archive:
        is_plain = info.isdir() or (info.isreg() and not info.issparse())
        yield Entry(
            info.name, info.size, info.isdir(), is_plain, partial(archive.extractfile, info)
        )


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except _FAULTS as error:
        if isinstance(error, PermissionError):
            raise ModelError(f"cannot read {what}: {error.strerror}") from error
        raise ModelError(f"{what} is damaged or cut short ({error})") from error
