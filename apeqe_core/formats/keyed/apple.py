"""Apple's `.strings`, and `.stringsdict`, which is a property list of plurals."""

import re
from functools import partial

from apeqe_core.formats import limits
from apeqe_core.formats.keyed import escapes
from apeqe_core.formats.keyed.catalogue import (
    CATEGORIES,
    Catalogue,
    Form,
    Key,
    Resource,
    Slot,
    Value,
)
from apeqe_core.formats.keyed.elements import has_root, open_xml, syntax_of
from apeqe_core.formats.keyed.reading import keyed_format
from apeqe_core.formats.newlines import content_start, first_newline
from apeqe_core.formats.units import Malformed, Problem, TextFile, Writer
from apeqe_core.formats.xml.scanning import find_tags
from apeqe_core.formats.xml.targets import Syntax
from apeqe_core.formats.xml.tree import without_markup
from apeqe_core.pairs import Flag

FLAGS = frozenset({Flag.OBJC, Flag.IF_USED})

_COMMENT = r"/\*(?P<block>.*?)\*/|//(?P<line>[^\r\n]*+)"
_GAP = r"(?:\s|(?>/\*.*?\*/)|//[^\r\n]*+)*+"
_STRING = r'"(?:[^"\\]++|\\.)*+"|[A-Za-z0-9_$/:.-]++'
_STATEMENT = re.compile(
    rf"{_COMMENT}|(?P<key>{_STRING}){_GAP}(?:={_GAP}(?P<value>{_STRING}){_GAP})?;"
    r"(?:[ \t]*+//[^\r\n]*+)?|;|(?P<junk>/\*.*|\S[^\r\n]*+)",
    re.DOTALL,
)
_VALUE = re.compile(_STRING, re.DOTALL)
_ESCAPE = re.compile(escapes.UNICODE.replace("u", "U") + r"|\\[0-7]{1,3}|\\.|\r\n", re.DOTALL)
_NAMED = dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True))
_ESCAPE_TEXT = escapes.escaper(rf'["\\{escapes.UNPRINTABLE}]', "U")
_NO_COMMENT = "No comment provided by engineer."
_IN_STORYBOARD = re.compile(r'Class = "\w+"; [^=]+ = "(.*)"; ObjectID = .*', re.DOTALL)
"""The comment in which Xcode gives the source of a storyboard's text."""
_ONLY_VARIABLE = re.compile(r"<string>%(?:\d\$)?#@\w+@</string>")
_FORMAT_KEY = "NSStringLocalizedFormatKey"
_TYPE_KEYS = ("NSStringFormatSpecTypeKey", "NSStringFormatValueTypeKey")


def _list_strings(file: TextFile) -> Catalogue:
    text = file.text
    if has_root("plist", text):
        return _list_plist(file)
    catalogue, note, newline = Catalogue(keys_may_be_text=True), "", first_newline(text)
    for found in _STATEMENT.finditer(text, content_start(text)):
        if found["junk"]:
            catalogue.problems.append(Problem(*found.span(), 'expected "key" = "text";'))
            if len(catalogue.problems) > limits.MAX_PROBLEMS:
                break
        elif found["value"]:
            key = (_read_string(found["key"]).text.text,)
            resource = Resource(key, found.start("value"), found["value"], _read_string, FLAGS)
            resource.slot_after = partial(_slot, found.end(), newline)
            if original := _IN_STORYBOARD.fullmatch(note):
                resource.own_source = _ESCAPE.sub(lambda m: _resolve(m[0]), original[1])
            elif note != _NO_COMMENT:
                resource.note = note
            catalogue.resources.append(resource)
        elif found["key"]:
            catalogue.opaque.add((_read_string(found["key"]).text.text,))
        note = (found["block"] or found["line"] or "").strip()
    return catalogue


def _resolve(escape: str) -> str:
    if escape == "\r\n":
        return "\n"
    return chr(int(escape[1:], 8)) if escape[1] in "01234567" else escapes.resolve(escape, _NAMED)


def _quoted(text: str) -> str:
    return f'"{_ESCAPE_TEXT(text, False)}"'


def _read_string(unit: str) -> Value:
    if not _VALUE.fullmatch(unit) or unit.startswith("//"):
        raise Malformed(0, len(unit), "expected one string")
    quotes = unit[0] == '"'
    return Value(escapes.read_escaped(unit, quotes, len(unit) - quotes, _ESCAPE, _resolve), _WRITER)


_WRITER = Writer(_ESCAPE_TEXT, rewrite=_quoted)


def _slot(at: int, newline: str, key: Key) -> Slot:
    return Slot(at, f"{newline}{_quoted(key[0])} = ", '"";', _read_statement_end)


def _read_statement_end(unit: str) -> Value:
    if not unit.endswith(";"):
        raise Malformed(0, len(unit), "expected a semicolon")
    return Value(_read_string(unit[:-1]).text, Writer(_ESCAPE_TEXT))


def _list_plist(file: TextFile) -> Catalogue:
    xml = open_xml(file, "plist")
    catalogue, read = Catalogue(fault=xml.fault), partial(_read_element, syntax_of(xml))
    path: list[str] = []
    opened = 0
    for start, closing, name in find_tags(xml.text, "dict|key|string"):
        end = xml.text.find(">", start) + 1
        is_empty = xml.text[end - 2 : end] == "/>"
        opened = opened if closing else start
        if name == "dict" and not is_empty:
            path = path[:-1] if closing else [*path, ""]
            limits.check_depth(len(path))
        elif name == "key" and closing and path:
            path[-1] = without_markup(xml.text[opened:start])
        elif name == "string" and (closing or is_empty) and path and path[-1] not in _TYPE_KEYS:
            key, form = _plist_key(path)
            resource = Resource(key, opened, xml.text[opened:end], read, FLAGS, form)
            resource.is_pattern = bool(_ONLY_VARIABLE.fullmatch(resource.unit))
            catalogue.resources.append(resource)
            opened = end
    return catalogue


def _plist_key(path: list[str]) -> tuple[Key, Form | None]:
    *outer, last = path
    if len(outer) > 1 and last in CATEGORIES:
        return (*outer, f"[{last}]"), Form(tuple(outer), last)
    return tuple(outer if outer and last == _FORMAT_KEY else path), None


def _read_element(syntax: Syntax, unit: str) -> Value:
    return Value(*syntax.target(unit, syntax.parse(unit, "string")))


STRINGS = keyed_format("strings", (".strings",), _list_strings)
STRINGSDICT = keyed_format("stringsdict", (".stringsdict",), _list_plist)
