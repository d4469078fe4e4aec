"""Chooses the members of an archive that its reader needs, and puts changed ones back."""

from pathlib import PurePosixPath

from apeqe_core.formats.archive.members import joined, members
from apeqe_core.formats.archive.package import is_bilingual_member
from apeqe_core.formats.archive.zipped import ZipArchive
from apeqe_core.formats.encodings import Decoded, check_encodable, decode
from apeqe_core.formats.errors import FormatError, UnknownFormatError
from apeqe_core.formats.office.parts import Parts
from apeqe_core.formats.unsupported import EXPORT_ADVICE

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
_NEEDED = ("worksheet", "sharedStrings", "styles", "settings")
"""Kinds of the parts beside a workbook's or a document's main one."""


def is_archive(data: bytes) -> bool:
    return data.startswith((*_ZIP, _COMPOUND_FILE))


class Archive:
    """A package or an Office file, as it was when it was opened."""

    def __init__(self, data: bytes) -> None:
        if data.startswith(_COMPOUND_FILE):
            raise _not_a_zip(data)
        self._zip = ZipArchive(data)
        self._decoded: dict[str, Decoded] = {}
        parts = Parts(self._zip.names, self._read)
        names = _office_parts(parts) or list(filter(is_bilingual_member, self._zip.names))
        if not names:
            raise _without_job(self._zip.names)
        self.text = joined({name: self._read(name) for name in names})

    def packed(self, text: str) -> bytes:
        """The archive for an edited version of its text."""
        contents = {}
        for name, _, edited in members(text):
            old, encoding, bom, _ = self._decoded[name]
            if edited != old:
                check_encodable(edited, encoding)
                contents[name] = bom + edited.encode(encoding)
        return self._zip.replaced(contents)

    def _read(self, name: str) -> str:
        if name not in self._decoded:
            data = self._zip.read(name)
            try:
                decoded = decode(data)
            except FormatError as error:
                cause = str(error).partition(";")[0]
                raise FormatError(f"{name}: {cause}; export it again from its tool") from None
            # Saving could not give such a text its bytes again.
            text, encoding, bom, guessed = decoded
            if guessed or "\0" in text or bom + text.encode(encoding, "replace") != data:
                raise FormatError(f"{name}: is not sound XML; export it again from its tool")
            self._decoded[name] = decoded
        return self._decoded[name].text


def _office_parts(parts: Parts) -> list[str]:
    """The main one first, and with those that say where the others are."""
    main = next((each.part for each in parts.related("") if each.kind == "officeDocument"), None)
    if main is None:
        return []
    if main.endswith(".bin"):
        raise UnknownFormatError("is a binary workbook; open it in Excel, and save it as .xlsx")
    others = (each.part for each in parts.related(main) if each.kind in _NEEDED)
    return list(filter(None, (main, parts.relations_of(main), *others)))


def _not_a_zip(data: bytes) -> FormatError:
    if _ENCRYPTED_STREAM in data:
        return FormatError(
            "is encrypted; open it in Office, remove its password (File > Info > Protect > "
            "Encrypt with Password) or its sensitivity label, and save it"
        )
    return UnknownFormatError(
        "is an Office file of the old binary kind; open it in Office, and save it as .xlsx or .docx"
    )


def _without_job(names: list[str]) -> FormatError:
    if "mimetype" in names and "content.xml" in names:
        return UnknownFormatError("is an OpenDocument file; save it as .xlsx or .docx")
    if any(PurePosixPath(name).suffix.lower() == ".sdlproj" for name in names):
        return FormatError("is a package without bilingual files; prepare its files in Trados")
    return UnknownFormatError(f"is a zip archive without XLIFF; unpack it, or {EXPORT_ADVICE}")
