"""Reads a bilingual file from disk."""

import hashlib
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from apeqe_core.formats import limits
from apeqe_core.formats.detection import check_plain
from apeqe_core.formats.document import Document, read_document
from apeqe_core.formats.encodings import Decoded, decode
from apeqe_core.formats.errors import FormatError, UnknownFormatError
from apeqe_core.formats.locks import explained
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.paired import Original, no_source
from apeqe_core.formats.registry import paired_format
from apeqe_core.formats.sources.conventions import locate_source, named_source
from apeqe_core.formats.units import TextFile
from apeqe_core.formats.unpacking import Archive, is_archive
from apeqe_core.windows import reachable, read_shared


@dataclass(frozen=True, slots=True)
class OpenedFile:
    path: Path
    document: Document
    encoding: str
    bom: bytes
    """The byte-order mark, which is no part of the text."""
    digest: bytes = field(repr=False)
    """Of the bytes on disk."""
    backup: Path | None = None
    """After a save, the copy of the file that it replaced."""
    archive: Archive | None = field(default=None, repr=False)
    """Of a package or an Office file, whose text is that of its members."""

    @property
    def text(self) -> str:
        return self.document.text

    def changed_on_disk(self) -> bool:
        """Whether the file is gone, or no longer holds what was read."""
        try:
            return digest_of(read_bytes(self.path)) != self.digest
        except FormatError:
            return True


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def open_file(
    path: Path, options: ReadOptions | None = None, source: Path | None = None
) -> OpenedFile:
    """`source` is that of a resource file or a subtitle, or of plain lines."""
    options = options or ReadOptions()
    with _naming(path):
        data = read_bytes(path)
    if is_archive(data):
        return _open_archive(path, data, options, source)
    with _naming(path):
        decoded, digest = decode(data, options.encoding), digest_of(data)
    original: Original | str | None = None
    lines = None
    if paired_format(TextFile(decoded.text, path.name)):
        with _naming(path):
            original = find_original(path, options, source)
    elif source:
        lines = _read_text(source, options)[0]
        original = lines.text
        with _naming(source):
            check_plain(TextFile(lines.text, source.name))
    document = read_document(decoded.text, str(path), options, original)
    notes = [
        f"{subject} read as {text.encoding}; if that is wrong, name the encoding with --encoding"
        for subject, text in (("was", decoded), ("its source was", lines))
        if text and text.guessed
    ]
    document = replace(document, charset=decoded.encoding, notes=(*notes, *document.notes))
    return OpenedFile(path, document, decoded.encoding, decoded.bom, digest)


def _open_archive(path: Path, data: bytes, options: ReadOptions, source: Path | None) -> OpenedFile:
    with _naming(path):
        archive = Archive(data)
        if source:
            raise FormatError("is not plain text, and must hold its own source; leave out --source")
    document = read_document(archive.text, str(path), options)
    return OpenedFile(path, document, "UTF-8", b"", digest_of(data), archive=archive)


def find_original(path: Path, options: ReadOptions, source: Path | None = None) -> Original:
    """What a resource file or a subtitle is read with. An error does not name that file."""
    location = named_source(path, source) if source else locate_source(path, options)
    if location is None:
        raise no_source()
    if location.is_source:
        raise UnknownFormatError(
            "is taken for a source; if it is a translation, name its source with --source"
        )
    try:
        files = [TextFile(_read_text(f, options)[0].text, str(f)) for f in location.files]
    except FormatError as error:
        raise FormatError(f"its source, {error}") from None
    return Original(tuple(files), location.languages)


def _read_text(path: Path, options: ReadOptions) -> tuple[Decoded, bytes]:
    with _naming(path):
        data = read_bytes(path)
        return decode(data, options.encoding), digest_of(data)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except FormatError as error:
        raise type(error)(f"{path}: {error}") from None


def read_bytes(path: Path) -> bytes:
    """A regular file within the size limit. An error does not name the path."""
    try:
        path = reachable(path)
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FormatError("is a folder" if path.is_dir() else "is not a regular file")
        limits.check_size(status.st_size)
        return read_shared(path)
    except OSError as error:
        raise FormatError(f"cannot be read: {explained(error)}") from None
