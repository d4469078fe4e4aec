"""A zip archive in memory. Nothing is ever unpacked to disk."""

import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from itertools import pairwise

from apeqe_core.formats import limits
from apeqe_core.formats.errors import FormatError

_DIRECTORY_SIGNATURE = b"PK\x01\x02"
_LOCAL_HEADER = struct.Struct("<4s5H3L2H")
_DIRECTORY_RECORD = struct.Struct("<4s6H3L5H2L")
_DIRECTORY_END = struct.Struct("<4s4H2LH")
_ENCRYPTED, _SIZES_FOLLOW = 0x1, 0x8
_ZIP64_FIELD = 1
_LEADS_OUTSIDE = re.compile(r"^/|^[A-Za-z]:|(?:^|/)\.\.(?:/|$)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError)


class ZipArchive:
    def __init__(self, data: bytes) -> None:
        # Counted in the bytes, since listing millions of members would itself take long.
        if data.count(_DIRECTORY_SIGNATURE) > limits.MAX_MEMBERS:
            raise FormatError(f"holds more than the limit of {limits.MAX_MEMBERS:,} files")
        self._data = data
        self._unpacked = 0
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise FormatError("is a damaged or incomplete archive; ask for it again") from None
        self._members: dict[str, zipfile.ZipInfo] = {}
        for member in self._zip.infolist():
            name = member.filename.replace("\\", "/")
            if _LEADS_OUTSIDE.search(name):
                raise FormatError(f"holds {name!r}, which leads outside it; ask for a sound copy")
            if name in self._members and not name.endswith("/"):
                raise FormatError(f"holds {name!r} twice; ask for a sound copy")
            self._members[name] = member

    @property
    def names(self) -> list[str]:
        """In their order, with `/` between folders."""
        return list(self._members)

    def read(self, name: str) -> bytes:
        member = self._members[name]
        if member.flag_bits & _ENCRYPTED:
            raise FormatError("is protected by a password; unpack it, or ask for a copy without")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise FormatError(f"{name} is packed by an unusual method; zip it again with Deflate")
        self._unpacked += member.file_size
        limits.check_unpacked_size(self._unpacked)
        if member.file_size > max(limits.SMALL_MEMBER, limits.MAX_EXPANSION * member.compress_size):
            raise FormatError(f"{name} expands more than the limit of {limits.MAX_EXPANSION} times")
        try:
            with self._zip.open(member) as stream:
                # Without a size, all would be inflated before the stated one is compared.
                return stream.read(member.file_size + 1)
        except _DAMAGE:
            raise FormatError(f"{name} is damaged in the archive; ask for it again") from None

    def replaced(self, contents: Mapping[str, bytes]) -> bytes:
        """The archive with new contents for some members.

        `zipfile` would pack the others anew and spell their names its own way, so they are copied.
        """
        if not contents:
            return self._data
        new = {self._members[name].header_offset: data for name, data in contents.items()}
        records = list(self._records())
        by_offset = {record.offset: record for record in records}
        bounds = [*sorted(by_offset), self._zip.start_dir]
        body = bytearray(self._data[: bounds[0]])
        for start, end in pairwise(bounds):
            record = by_offset[start]
            record.offset = len(body)
            body += record.refill(new[start]) if start in new else self._data[start:end]
        directory = b"".join(record.written() for record in records)
        count, comment = len(records), self._zip.comment
        places = len(directory), len(body), len(comment)
        ending = _DIRECTORY_END.pack(b"PK\x05\x06", 0, 0, count, count, *places)
        return b"".join((body, directory, ending, comment))

    def _records(self) -> Iterator["_Record"]:
        position = self._zip.start_dir
        for member in self._zip.infolist():
            record = _Record(self._data, position, member)
            position = record.end
            yield record


class _Record:
    """A member's entry in the directory. Within our limits, none needs the fields of Zip64."""

    def __init__(self, data: bytes, start: int, member: zipfile.ZipInfo) -> None:
        fields = _DIRECTORY_RECORD.unpack_from(data, start)
        _, self._maker, self._version, self._flags, self._method, *self._time = fields[:7]
        name_size, extra_size, comment_size, _, *self._attributes = fields[10:16]
        name_start = start + _DIRECTORY_RECORD.size
        comment_start = name_start + name_size + extra_size
        self.end: int = comment_start + comment_size
        self.offset = member.header_offset
        self._name = data[name_start : name_start + name_size]
        self._comment = data[comment_start : self.end]
        self._sizes = member.CRC, member.compress_size, member.file_size
        self._extra = b"".join(_without_zip64(member.extra))
        if max(*self._sizes[1:], self.offset) >= 2**32 - 1 or self.offset < 0:
            raise FormatError(f"{member.filename} is damaged, or too large to be copied")

    def refill(self, content: bytes) -> bytes:
        """The member as it is stored, with another content."""
        is_packed = self._method == zipfile.ZIP_DEFLATED
        stored = zlib.compress(content, wbits=-zlib.MAX_WBITS) if is_packed else content
        self._flags &= ~_SIZES_FOLLOW
        self._sizes = zlib.crc32(content), len(stored), len(content)
        header = _LOCAL_HEADER.pack(b"PK\x03\x04", *self._shared_fields(), 0)
        return header + self._name + stored

    def written(self) -> bytes:
        rest = len(self._extra), len(self._comment), 0, *self._attributes, self.offset
        fields = _DIRECTORY_SIGNATURE, self._maker, *self._shared_fields(), *rest
        return _DIRECTORY_RECORD.pack(*fields) + self._name + self._extra + self._comment

    def _shared_fields(self) -> tuple[int, ...]:
        return self._version, self._flags, self._method, *self._time, *self._sizes, len(self._name)


def _without_zip64(extra: bytes) -> Iterator[bytes]:
    position = 0
    while position + 4 <= len(extra):
        kind, size = struct.unpack_from("<2H", extra, position)
        if kind != _ZIP64_FIELD:
            yield extra[position : position + 4 + size]
        position += 4 + size
