"""Android's strings, plurals and string arrays, with its own escapes on top of XML's."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from apeqe_core.formats.keyed import elements, escapes
from apeqe_core.formats.keyed.catalogue import (
    Catalogue,
    Form,
    Key,
    Resource,
    Slot,
    Value,
    indentation,
)
from apeqe_core.formats.keyed.reading import keyed_format
from apeqe_core.formats.units import Malformed, TextFile
from apeqe_core.formats.xml.scanning import XmlFile
from apeqe_core.formats.xml.targets import Syntax
from apeqe_core.formats.xml.tree import Node
from apeqe_core.pairs import Flag
from apeqe_core.spans import OBJECT, Edit, Span

_FLAGS = frozenset({Flag.JAVA_PRINTF, Flag.IF_USED})
_TOKEN = re.compile(rf"""{escapes.UNICODE}|\\[^{OBJECT}]?|["'{OBJECT}]|[ \t\r\n]+""")
_COMPOSE_TOKEN = re.compile(rf"{escapes.UNICODE}|\\[nt\\]")
_NAMED = {"n": "\n", "t": "\t"}
_REFERENCE = re.compile(r"<[^>]*+>\s*+[@?]")
_SPECIAL = rf"""["'\\{escapes.UNPRINTABLE}]|[^\S \xa0\u2007\u202f]"""
_ESCAPES = [
    escapes.escaper(special, named="\n\t")
    for special in (_SPECIAL, rf"{_SPECIAL}|\A[ @?]| \Z|(?<= ) ")
]
"""The usual way to write a text, and the careful one."""
_COMPOSE_ESCAPES = 2 * [escapes.escaper(rf"[\\{escapes.UNPRINTABLE}]", named="\n\t")]
_ANNOTATION = re.compile(r"/?\w+:g:")
"""The key of `<xliff:g>`, which only speaks to translators, and which many of their tools drop."""
_HOLDERS = ("plurals", "plural", "string-array", "array")
"""`plural` is moko-resources' word."""
_MAX_NOTE = 2_000


@dataclass(frozen=True, slots=True)
class _Reader:
    syntax: Syntax
    is_compose: bool
    """Compose Multiplatform has the same files, but takes quotes and spaces as they stand."""
    name: str = "string"
    attributes: dict[str, str] = field(default_factory=dict)
    is_reference: bool = False

    def __call__(self, unit: str) -> Value:
        element = elements.parse_element(self.syntax, unit, self.name, self.attributes)
        if bool(_REFERENCE.match(unit)) != self.is_reference:
            raise Malformed(0, len(unit), "a text that starts with @ or ? names another resource")
        text, xml = self.syntax.target(unit, element)
        text = text.without_tags({tag.key for tag in text.tags if _ANNOTATION.match(tag.key)})
        usual, careful = _COMPOSE_ESCAPES if self.is_compose else _ESCAPES
        writer = xml._replace(
            escape=lambda plain, cdata: xml.escape(usual(plain, cdata), cdata),
            careful=lambda plain, cdata: xml.escape(careful(plain, cdata), cdata),
        )
        found = list(_escapes(text.text, _COMPOSE_TOKEN if self.is_compose else _TOKEN))
        is_bare = any(each.of(text.text) == "'" for each in found)
        flags = frozenset({Flag.BARE_APOSTROPHE} if is_bare else ())
        return Value(text.unescaped(found), writer, flags=flags)


def _list_keys(file: TextFile) -> Catalogue:
    xml = elements.open_xml(file, "resources", has_entities=True)
    reader = _Reader(elements.syntax_of(xml), "composeResources" in file.name)
    resources = [*_strings(xml, reader), *_items(xml, replace(reader, name="item"))]
    resources.sort(key=lambda each: each.start)
    return Catalogue(resources, fault=xml.fault, language=xml.root.get("tools:locale"))


def _strings(xml: XmlFile, reader: _Reader) -> Iterator[Resource]:
    for span in xml.units("string"):
        attributes = elements.attributes_at(xml.text, span)
        name, product = attributes.get("name", ""), attributes.get("product", "default")
        key = (name,) if product == "default" else (name, f"[{product}]")
        resource = _resource(xml, reader, span, key, attributes)
        resource.note = _comment_before(xml.text, span.start)
        resource.slot_after = partial(_slot, xml.text, reader, span)
        yield resource


def _items(xml: XmlFile, reader: _Reader) -> Iterator[Resource]:
    def enter(_outer: Node | None, holder: Node) -> Node | None:
        return holder

    counts: Counter[int] = Counter()
    for span, holder in xml.units_within("item", _HOLDERS, None, enter):
        attributes = elements.attributes_at(xml.text, span)
        if holder is None:
            if attributes.get("type") == "string":
                yield _resource(xml, reader, span, (attributes.get("name", ""),), attributes)
            continue
        name, quantity = holder.get("name"), attributes.get("quantity")
        key = (name, f"[{quantity or counts[holder.start]}]")
        counts[holder.start] += 1
        resource = _resource(xml, reader, span, key, holder.attributes)
        resource.form = Form((name,), quantity) if quantity else None
        resource.note = _comment_before(xml.text, holder.start)
        resource.may_be_absent |= holder.name == "array"  # It may as well hold colours or sizes.
        yield resource


def _resource(
    xml: XmlFile, reader: _Reader, span: Span, key: Key, says: dict[str, str]
) -> Resource:
    unit, attributes = span.of(xml.text), elements.attributes_at(xml.text, span)
    is_reference = bool(_REFERENCE.match(unit))
    read = replace(reader, attributes=attributes, is_reference=is_reference)
    flags = frozenset() if says.get("formatted") == "false" or reader.is_compose else _FLAGS
    translatable = says.get("translatable") != "false" and not is_reference
    resource = Resource(key, span.start, unit, read, flags, translatable=translatable)
    resource.may_be_absent = "MissingTranslation" in says.get("tools:ignore", "")
    return resource


def _escapes(text: str, tokens: re.Pattern[str]) -> Iterator[Edit]:
    """Outside double quotes, white space is one space, and none at the ends."""
    is_quoted = False
    for token in tokens.finditer(text):
        written = token[0]
        if written == OBJECT:
            is_quoted = False
        elif written == '"':
            is_quoted = not is_quoted
            yield Edit(*token.span(), "")
        elif written[0] == "\\":
            yield Edit(*token.span(), escapes.resolve(written, _NAMED))
        elif is_quoted:
            continue
        elif written == "'":
            yield Edit(*token.span(), written)
        elif token.start() == 0 or token.end() == len(text):
            yield Edit(*token.span(), "")
        elif written != " ":
            yield Edit(*token.span(), " ")


def _comment_before(text: str, offset: int) -> str:
    """Not one that ends the line of the resource before."""
    head = text[max(offset - _MAX_NOTE, 0) : offset].rstrip()
    before, opener, comment = head.rpartition("<!--") if head.endswith("-->") else ("", "", "")
    starts_line = before.rstrip(" \t").endswith(("\n", "\r"))
    return " ".join(comment[:-3].split()) if opener and starts_line else ""


def _slot(text: str, reader: _Reader, neighbour: Span, key: Key) -> Slot:
    empty = f"<string {elements.name_attribute(key)}></string>"
    read = replace(reader, attributes={"name": key[0]})
    return Slot(neighbour.end, indentation(text, neighbour.start), empty, read)


ANDROID = keyed_format("android", (".xml",), _list_keys, partial(elements.has_root, "resources"))
