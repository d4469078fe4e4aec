"""Tells a file's format by its content. Its name only settles what the content leaves open."""

import re
from pathlib import PurePath

from apeqe_core.formats.errors import FormatError, UnknownFormatError
from apeqe_core.formats.foreign import EXPORT_ADVICE, UNREAD_SUFFIXES, kind_by_content
from apeqe_core.formats.lines import read_lines
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.po.entries import read_po
from apeqe_core.formats.table.reader import has_header, read_table
from apeqe_core.formats.units import Reading
from apeqe_core.formats.xml.qt import read_qt
from apeqe_core.formats.xml.scanning import XmlFile, find_root, is_self_contained
from apeqe_core.formats.xml.tmx import read_tmx
from apeqe_core.formats.xml.xliff1 import read_xliff1
from apeqe_core.formats.xml.xliff2 import read_xliff2

_PO = frozenset({".po", ".pot"})
_TABLE = frozenset({".csv", ".tsv", ".tab"})
_XML = frozenset(
    {".xlf", ".xliff", ".xlf2", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf", ".tmx", ".ts"}
)
SUFFIXES = (_PO | _TABLE | _XML) - {".pot"}
"""Of the files worth opening in a folder."""

_ROOTS = ("xliff", "tmx", "TS")
_PO_START = re.compile(r'\ufeff?(?:\s|#[^\r\n]*+)*+(?:msgid|msgctxt)\s*"')
_PO_ENTRY = re.compile(r'[\r\n]msgid +"[^\r\n]*[\r\n]+(?:"|msgstr|msgid_plural)')
_XML_DECLARATION = re.compile(r"\ufeff?\s*<\?xml\s")
_SAMPLE = 2**20


def choose_reading(text: str, name: str, options: ReadOptions, source: str | None) -> Reading:
    if source is not None:
        check_plain(text, name)
        return read_lines(text, source, options)
    suffix = PurePath(name).suffix.lower()
    if not text[:_SAMPLE].lstrip("\ufeff").strip():
        raise UnknownFormatError("is empty")
    root = find_root(text)
    if root and root.local_name in _ROOTS:
        return _read_xml(XmlFile(text, root), options)._replace(is_self_contained=is_self_contained)
    if _XML_DECLARATION.match(text):
        if root is None:
            raise FormatError("is XML that breaks off before or in its first tag")
        raise UnknownFormatError(f"is XML, but not XLIFF, TMX or a Qt translation; {EXPORT_ADVICE}")
    if _PO_START.match(text, 0, _SAMPLE):
        return read_po(text, name, options)
    if suffix in _PO and _PO_ENTRY.search(text, 0, _SAMPLE):
        return read_po(text, name, options)
    kind = kind_by_content(text, may_be_table=suffix in _TABLE)
    may_be_table = not kind or (suffix in _TABLE and has_header(text))
    if may_be_table and (table := read_table(text, options, expected=suffix in _TABLE)):
        return table
    if suffix in _PO:
        return read_po(text, name, options)
    if kind := UNREAD_SUFFIXES.get(suffix, kind):
        raise UnknownFormatError(f"is {kind}, which apeqe does not read; {EXPORT_ADVICE}")
    raise UnknownFormatError(
        "is not XLIFF, PO, TMX, Qt, CSV or TSV; if it is plain text, name its source with --source"
    )


def check_plain(text: str, name: str) -> None:
    """Refuses a file whose lines hold keys, times or markup, which a fix would take for words."""
    suffix, root = PurePath(name).suffix.lower(), find_root(text)
    if (
        (root and root.local_name in _ROOTS)
        or _PO_START.match(text, 0, _SAMPLE)
        or _PO_ENTRY.search(text, 0, _SAMPLE)
        or (suffix in _TABLE and has_header(text))
    ):
        raise FormatError("holds its own source, and is not plain text; leave out --source")
    if kind := UNREAD_SUFFIXES.get(suffix) or kind_by_content(text):
        raise UnknownFormatError(f"is {kind}, not plain text; {EXPORT_ADVICE}")


def _read_xml(file: XmlFile, options: ReadOptions) -> Reading:
    if file.root.local_name == "tmx":
        return read_tmx(file, options)
    if file.root.local_name == "TS":
        return read_qt(file, options)
    if file.root.get("version").startswith("2") or file.root.get("srcLang"):
        return read_xliff2(file, options)
    return read_xliff1(file, options)
