"""From bytes to text: by the byte-order mark, the file's own word, or else the likeliest guess."""

import codecs
import re
from typing import NamedTuple

from apeqe_core.formats.code_pages import likeliest_code_page
from apeqe_core.formats.errors import FormatError, UnknownFormatError, cannot_hold
from apeqe_core.formats.newlines import line_number

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32-LE",
    codecs.BOM_UTF32_BE: "UTF-32-BE",
    codecs.BOM_UTF8: "UTF-8",
    codecs.BOM_UTF16_LE: "UTF-16-LE",
    codecs.BOM_UTF16_BE: "UTF-16-BE",
}
_XML_ENCODING = re.compile(r"""\s*<\?xml[^<>]*\sencoding\s*=\s*["']([\w.:-]+)["']""", re.ASCII)
_PO_HEADER = re.compile(r'(?<![^\r\n])msgid\s*""\s*msgstr((?:\s*"[^\r\n]*")+)')
_PO_CHARSET = re.compile(
    r"content-type:[^\\]{0,80}charset *= *([\w.:-]+)", re.ASCII | re.IGNORECASE
)
_HEAD = 2**16
_ASCII_PROBE = "<?xml msgid=\"\\u0041 +A- ~{'\r\n"
_ARCHIVES = {
    b"PK\x03\x04": "is a package or an Office file, not text; export or unpack it first",
    b"\xd0\xcf\x11\xe0": "is an Office file, not text; export its text first",
    b"{\\rtf": "is an RTF file; save a bilingual table as .docx in Word, or export it as XLIFF",
    b"%PDF-": "is a PDF file; export its text as XLIFF or CSV",
    b"\xde\x12\x04\x95": "is a compiled gettext catalogue; check its PO file",
}


class Decoded(NamedTuple):
    text: str
    encoding: str
    bom: bytes = b""
    guessed: bool = False


def declared_charset(text: str) -> str | None:
    """The charset that an XML declaration or a PO header names, if it is a superset of ASCII."""
    name = _declared_name(text)
    return name if name and _extends_ascii(name) else None


def _declared_name(text: str) -> str | None:
    head = text[:_HEAD]
    if head.startswith("\ufeff"):
        return None
    found = _XML_ENCODING.match(head)
    if not found and (header := _PO_HEADER.search(head)):
        found = _PO_CHARSET.search(re.sub(r'"\s+"', "", header[1]))
    return found[1] if found else None


def _extends_ascii(charset: str) -> bool:
    try:
        return _ASCII_PROBE.encode("ascii").decode(charset) == _ASCII_PROBE and (
            _ASCII_PROBE.encode(charset) == _ASCII_PROBE.encode("ascii")
        )
    except (LookupError, ValueError):
        return False


def check_encodable(text: str, charset: str) -> None:
    """Refuses, by name, the first character that would not come back as itself."""
    for character in dict.fromkeys(text):
        if character.encode(charset, "ignore").decode(charset, "replace") != character:
            raise cannot_hold(f"the file's charset, {charset},", character)


def decode(data: bytes, chosen: str | None = None) -> Decoded:
    for magic, message in _ARCHIVES.items():
        if data.startswith(magic):
            raise UnknownFormatError(message)
    for bom, encoding in _BYTE_ORDER_MARKS.items():
        if data.startswith(bom):
            return Decoded(_strictly(data[len(bom) :], encoding), encoding, bom)
    if known := _utf16_without_mark(data[:_HEAD]) or chosen:
        return Decoded(_strictly(data, known), known)
    if b"\0" in data[:_HEAD]:
        place = line_number(data[:_HEAD].decode("latin-1"), data.index(b"\0"))
        raise UnknownFormatError(f"is not a text file: line {place} holds a NUL byte")
    declared = declared_charset(data[:_HEAD].decode("latin-1"))
    if declared and codecs.lookup(declared).name not in ("utf-8", "ascii"):
        return _as_declared(data, declared)
    try:
        return Decoded(data.decode("utf-8"), declared if declared and data.isascii() else "UTF-8")
    except UnicodeDecodeError:
        if _is_mostly_utf8(data):
            _strictly(data, "UTF-8")
    encoding = likeliest_code_page(data)
    return Decoded(_strictly(data, encoding), encoding, guessed=True)


def _as_declared(data: bytes, declared: str) -> Decoded:
    # Text in another charset is next to never valid UTF-8, so an editor has converted this one.
    if not data.isascii() and data.decode("utf-8", "ignore").encode("utf-8") == data:
        return Decoded(data.decode("utf-8"), "UTF-8", guessed=True)
    return Decoded(_strictly(data, declared), declared)


def _utf16_without_mark(head: bytes) -> str | None:
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) * 8 < len(head) or min(even, odd) * 8 >= max(even, odd):
        return None
    return "UTF-16-BE" if even > odd else "UTF-16-LE"


def _is_mostly_utf8(data: bytes) -> bool:
    """Whether it is damaged UTF-8, which no code page would read rightly."""
    text = data.decode("utf-8", "replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return 2 * text.count("\ufffd") <= beyond_ascii


def _strictly(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, "replace")
        place = f"line {line_number(before, len(before))}: byte 0x{data[error.start]:02X}"
        raise FormatError(
            f"{place} is not valid {encoding}; mend it, or name the encoding with --encoding"
        ) from None
    except (LookupError, ValueError):
        raise FormatError(f"cannot be read in the unknown encoding {encoding!r}") from None
