""".NET's `.resx` and Windows's `.resw`. Pictures and the designer's own data are no texts."""

import re
from functools import partial

from apeqe_core.formats.keyed import elements
from apeqe_core.formats.keyed.catalogue import Catalogue, Key, Resource, Slot, Value, indentation
from apeqe_core.formats.keyed.plurals import named_form
from apeqe_core.formats.keyed.reading import keyed_format
from apeqe_core.formats.units import TextFile
from apeqe_core.formats.xml.targets import Syntax
from apeqe_core.formats.xml.tree import without_markup
from apeqe_core.pairs import Flag
from apeqe_core.spans import Span

_FLAGS = frozenset({Flag.CSHARP, Flag.IF_USED})
_LOCKED = re.compile(r"\{Locked\}", re.IGNORECASE)


def _list_keys(file: TextFile) -> Catalogue:
    xml = elements.open_xml(file, "root")
    catalogue, syntax = Catalogue(fault=xml.fault), elements.syntax_of(xml)
    for span in xml.units("data"):
        attributes, unit = elements.attributes_at(xml.text, span), span.of(xml.text)
        name, kind = attributes.get("name", ""), attributes.get("type", "System.String")
        if "mimetype" in attributes or kind.split(",")[0] != "System.String" or name[:2] == ">>":
            catalogue.opaque.add((name,))
            continue
        resource = Resource((name,), span.start, unit, partial(_read, syntax, attributes), _FLAGS)
        resource.form = named_form(name)
        resource.note = without_markup(unit.partition("<comment>")[2]).strip()
        resource.translatable = not _LOCKED.search(resource.note)
        resource.slot_after = partial(_slot, xml.text, syntax, span)
        catalogue.resources.append(resource)
    return catalogue


def _read(syntax: Syntax, attributes: dict[str, str], unit: str) -> Value:
    data = elements.parse_element(syntax, unit, "data", attributes)
    if value := data.find("value"):
        return Value(*syntax.target(unit, value))
    if data.children or not unit[data.inner_start : data.inner_end].strip():
        return Value(*syntax.inside(data, *syntax.tags("value")))
    return Value(*syntax.target(unit, data))


def _slot(text: str, syntax: Syntax, neighbour: Span, key: Key) -> Slot:
    indent = indentation(text, neighbour.start)
    opening = f'<data {elements.name_attribute(key)} xml:space="preserve">'
    read = partial(_read, syntax, {"name": key[0], "xml:space": "preserve"})
    return Slot(neighbour.end, indent, f"{opening}{indent}  <value></value>{indent}</data>", read)


RESX = keyed_format("resx", (".resx", ".resw"), _list_keys)
