"""Java's resource bundles, as `Properties.load` reads them."""

import re
from dataclasses import dataclass
from functools import partial

from apeqe_core.formats.keyed import escapes
from apeqe_core.formats.keyed.catalogue import Catalogue, Key, Resource, Slot, Value
from apeqe_core.formats.keyed.plurals import named_form
from apeqe_core.formats.keyed.reading import keyed_format
from apeqe_core.formats.newlines import NEWLINE, content_start, first_newline
from apeqe_core.formats.units import Malformed, TextFile, Writer
from apeqe_core.pairs import Flag
from apeqe_core.spans import Edit

_FLAGS = frozenset({Flag.JAVA, Flag.IF_USED})
_WRAP = r"\\(?:\r\n?|\n)[ \t\f]*+"
_GAP = rf"(?:[ \t\f]|{_WRAP})*+"
_ENTRY = (
    rf"(?![\s#!])(?P<key>(?:[^\\=: \t\f\r\n]++|{_WRAP}|\\.)*+)(?P<separator>{_GAP}[=:]?{_GAP})"
    rf"(?P<value>(?:[^\\\r\n]++|{_WRAP}|\\.)*+)"
)
_ONE_ENTRY = re.compile(_ENTRY)
_LINE = re.compile(rf"[#!](?P<comment>[^\r\n]*+)|(?=\S){_ENTRY}")
_ESCAPE = re.compile(rf"{_WRAP}|{escapes.UNICODE}|\\.")
_BROKEN_ESCAPE = re.compile(r"(?:[^\\]++|\\[^u]|\\u[0-9a-fA-F]{4})*+\\u")
_NAMED = dict(zip("fnrt", "\f\n\r\t", strict=True))
_ESCAPE_KEY = escapes.escaper(r"[\\=:#!]|[^!-~]")


@dataclass(frozen=True, slots=True)
class _Reader:
    key: str
    """As it is written."""
    writer: Writer

    def __call__(self, unit: str) -> Value:
        entry = _ONE_ENTRY.fullmatch(unit)
        if entry is None or entry["key"] != self.key:
            raise Malformed(0, len(unit), "expected one key with its text")
        if broken := _BROKEN_ESCAPE.match(unit):
            raise Malformed(broken.end() - 2, broken.end(), r"\u needs four hexadecimal digits")
        text = escapes.read_escaped(unit, *entry.span("value"), _ESCAPE, _resolve)
        if entry["separator"]:
            return Value(text, self.writer)
        return Value(text, self.writer._replace(finish=_after_separator))


def _list_keys(file: TextFile) -> Catalogue:
    text, catalogue = file.text, Catalogue()
    writer, newline = _writer(text), first_newline(text)
    comments: list[str] = []
    end = 0
    for line in _LINE.finditer(text, content_start(text)):
        if len(NEWLINE.findall(text, end, line.start())) > 1:
            comments = []
        end = line.end()
        if line["comment"] is not None:
            comments.append(line["comment"].strip())
        elif line[0]:
            key = (_ESCAPE.sub(lambda escape: _resolve(escape[0]), line["key"]),)
            resource = Resource(key, line.start(), line[0], _Reader(line["key"], writer), _FLAGS)
            resource.form = named_form(key[0])
            resource.note, comments = " ".join(comments), []
            separator = " = " if line["separator"] == " = " else "="
            resource.slot_after = partial(_slot, end, newline, separator, writer)
            catalogue.resources.append(resource)
    return catalogue


def _resolve(escape: str) -> str:
    return "" if escape[1] in "\r\n" else escapes.resolve(escape, _NAMED)


def _writer(text: str) -> Writer:
    """Before Java 9 a bundle is Latin-1, so only what the file shows to be safe is not escaped."""
    highest = max(text[content_start(text) :], default="")
    beyond = "\x7f" if highest < "\x80" else "\u0100" if highest < "\u0100" else ""
    special = rf"[\\{escapes.UNPRINTABLE}{beyond and beyond + '-' + chr(0x10FFFF)}]"
    return Writer(escapes.escaper(special), careful=escapes.escaper(rf"{special}|\A[ =:]"))


def _after_separator(edits: list[Edit]) -> list[Edit]:
    return [Edit(edit.start, edit.end, f"={edit.text}") for edit in edits]


def _slot(at: int, newline: str, separator: str, writer: Writer, key: Key) -> Slot:
    written = _ESCAPE_KEY(key[0], False)
    return Slot(at, newline, written + separator, _Reader(written, writer))


PROPERTIES = keyed_format("properties", (".properties",), _list_keys)
