"""Tells a file's format by its content. Its name only settles what the content leaves open."""

import re
from pathlib import PurePath

from apeqe_core.formats.errors import FormatError, UnknownFormatError
from apeqe_core.formats.lines import read_lines
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.po.entries import read_po
from apeqe_core.formats.table.reader import read_table
from apeqe_core.formats.units import Reading
from apeqe_core.formats.xml.qt import read_qt
from apeqe_core.formats.xml.scanning import XmlFile, find_root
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

_PO_START = re.compile(r'\ufeff?(?:\s|#[^\r\n]*+)*+(?:msgid|msgctxt)\s*"')
_PO_ENTRY = re.compile(r'[\r\n]msgid +"[^\r\n]*[\r\n]+(?:"|msgstr|msgid_plural)')
_XML_DECLARATION = re.compile(r"\ufeff?\s*<\?xml\s")
_SAMPLE = 2**20


def choose_reading(text: str, name: str, options: ReadOptions, source: str | None) -> Reading:
    if source is not None:
        return read_lines(text, source, options)
    suffix = PurePath(name).suffix.lower()
    if not text[:_SAMPLE].lstrip("\ufeff").strip():
        raise UnknownFormatError("is empty")
    root = find_root(text)
    if root and root.local_name in ("xliff", "tmx", "TS"):
        return _read_xml(XmlFile(text, root), options)
    if _XML_DECLARATION.match(text):
        if root is None:
            raise FormatError("is XML that breaks off before or in its first tag")
        raise UnknownFormatError("is XML, but not XLIFF, TMX or a Qt translation")
    if _PO_START.match(text, 0, _SAMPLE):
        return read_po(text, name, options)
    if suffix in _PO and _PO_ENTRY.search(text, 0, _SAMPLE):
        return read_po(text, name, options)
    if table := read_table(text, options, expected=suffix in _TABLE):
        return table
    if suffix in _PO:
        return read_po(text, name, options)
    raise UnknownFormatError(
        "is not XLIFF, PO, TMX, Qt, CSV or TSV; if it is plain text, name its source with --source"
    )


def _read_xml(file: XmlFile, options: ReadOptions) -> Reading:
    if file.root.local_name == "tmx":
        return read_tmx(file, options)
    if file.root.local_name == "TS":
        return read_qt(file, options)
    if file.root.get("version").startswith("2") or file.root.get("srcLang"):
        return read_xliff2(file, options)
    return read_xliff1(file, options)
