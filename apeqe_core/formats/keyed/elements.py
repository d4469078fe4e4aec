"""What the resource files in XML have in common."""

from apeqe_core.formats.errors import FormatError
from apeqe_core.formats.keyed.catalogue import Key
from apeqe_core.formats.units import Malformed, TextFile
from apeqe_core.formats.xml.inline import Vocabulary
from apeqe_core.formats.xml.scanning import XmlFile, find_root
from apeqe_core.formats.xml.targets import Syntax
from apeqe_core.formats.xml.tree import TAG, Node, start_tag
from apeqe_core.spans import Span

_IN_ATTRIBUTE = str.maketrans({"&": "&amp;", "<": "&lt;", '"': "&quot;"})


def has_root(name: str, text: str) -> bool:
    root = find_root(text)
    return root is not None and root.name == name


def open_xml(file: TextFile, root_name: str, has_entities: bool = False) -> XmlFile:
    root = find_root(file.text)
    if root is None or root.name != root_name:
        raise FormatError(f"does not start with <{root_name}>, as such a file must")
    return XmlFile(file.text, root, file.name, has_entities)


def syntax_of(xml: XmlFile) -> Syntax:
    return Syntax(Vocabulary(entities=xml.entities), "", xml.newline)


def attributes_at(text: str, unit: Span) -> dict[str, str]:
    tag = TAG.match(text, unit.start, unit.end)
    return start_tag(tag).attributes if tag else {}


def parse_element(syntax: Syntax, unit: str, name: str, attributes: dict[str, str]) -> Node:
    """Its attributes hold its key, so with others it is another resource."""
    element = syntax.parse(unit, name)
    if element.attributes != attributes:
        raise Malformed(element.start, element.inner_start, "expected the same attributes")
    return element


def name_attribute(key: Key) -> str:
    return f'name="{key[0].translate(_IN_ATTRIBUTE)}"'
