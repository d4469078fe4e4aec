"""The elements of one unit, with the exact places of their tags and attributes."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from apeqe_core.formats import limits
from apeqe_core.formats.units import Malformed
from apeqe_core.formats.xml.wellformed import first_fault
from apeqe_core.spans import Edit, Span

CDATA = "#cdata"
COMMENT = "#comment"
"""The names of nodes that are no elements. A processing instruction counts as a comment."""

TAG = re.compile(
    r"""<(?P<close>/?)(?P<name>[^\s/<>!?"']+)(?=[\s/>])"""
    r"""(?P<attributes>[^<>"']*(?:(?:"[^<"]*"|'[^<']*')[^<>"']*)*)>"""
)
_MARKUP = re.compile(
    rf"{TAG.pattern}|<!\[CDATA\[(?P<cdata>.*?)\]\]>|<!--.*?-->|<\?.*?\?>", re.DOTALL
)
_ATTRIBUTE = re.compile(r"""(?<!\s)\s+([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
REFERENCE = re.compile(r"&(?:#x0*([0-9A-Fa-f]{1,6})|#0*([0-9]{1,7})|(amp|lt|gt|quot|apos));")
_PREDEFINED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}


@dataclass(slots=True)
class Node:
    name: str
    """Without the prefix of the format's own namespace."""
    raw_attributes: str
    start: int
    inner_start: int
    inner_end: int
    end: int
    children: list["Node"] = field(default_factory=list)
    _attributes: dict[str, str] | None = None

    @property
    def local_name(self) -> str:
        return self.name.rpartition(":")[2]

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def self_closing(self) -> bool:
        return self.raw_attributes.endswith("/")

    @property
    def attributes(self) -> dict[str, str]:
        if self._attributes is None:
            found = _ATTRIBUTE.findall(self.raw_attributes)
            self._attributes = {name: unescape(value[1:-1]) for name, value in found}
        return self._attributes

    def get(self, name: str) -> str:
        """An attribute's value, which is empty if it is absent."""
        return self.attributes.get(name, "") if name in self.raw_attributes else ""

    def written(self, names: Collection[str]) -> str:
        """Those of its attributes, as they are written, each with the space before it."""
        found = _ATTRIBUTE.finditer(self.raw_attributes)
        return "".join(attribute[0] for attribute in found if attribute[1] in names)

    def find(self, name: str) -> "Node | None":
        for child in self.children:
            if child.name == name:
                return child
        return None

    def find_all(self, name: str) -> list["Node"]:
        return [child for child in self.children if child.name == name]

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            if child.children:
                yield from child.descendants()

    def set(self, name: str, value: str | None) -> list[Edit]:
        """The edits that give an attribute a value that needs no escaping, or remove it."""
        base = self.inner_start - 1 - len(self.raw_attributes)
        place = base
        for attribute in _ATTRIBUTE.finditer(self.raw_attributes):
            place = base + attribute.end()
            if attribute[1] == name and value is None:
                return [Edit(base + attribute.start(), place, "")]
            if attribute[1] == name and value is not None:
                return [Edit(base + attribute.start(2) + 1, place - 1, value)]
        return [] if value is None else [Edit(place, place, f' {name}="{value}"')]


def start_tag(tag: re.Match[str], prefix: str = "") -> Node:
    """An element of which only the start tag has been read."""
    end = tag.end()
    return Node(tag["name"].removeprefix(prefix), tag["attributes"], tag.start(), end, end, end)


def resolve(reference: re.Match[str]) -> str:
    if reference[3]:
        return _PREDEFINED[reference[3]]
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return chr(code) if code <= 0x10FFFF else "\ufffd"


def unescape(text: str) -> str:
    return REFERENCE.sub(resolve, text) if "&" in text else text


def without_markup(fragment: str) -> str:
    return unescape(_MARKUP.sub(r"\g<cdata>", fragment))


def notes(unit: str, holder: Node | None, names: Collection[str] = ("note",)) -> str:
    """The texts of an element's children with these names, one to a line."""
    found = (each for each in holder.children if each.name in names) if holder else ()
    return "\n".join(without_markup(each.span.of(unit)).strip() for each in found)


def parse_unit(unit: str, name: str, prefix: str) -> Node:
    """Reads text that must be exactly one well-formed element with this name."""
    if fault := first_fault(unit):
        raise Malformed(fault.start, fault.end, fault.message)
    top = Node("", "", 0, 0, len(unit), len(unit))
    open_nodes = [top]
    for markup in _MARKUP.finditer(unit):
        closing, found = markup.group("close", "name")
        if closing:
            node = open_nodes.pop()
            node.inner_end, node.end = markup.span()
            continue
        node = start_tag(markup, prefix) if found else _other_node(markup)
        open_nodes[-1].children.append(node)
        if (node.name == name) != (len(open_nodes) == 1):
            raise Malformed(node.start, node.end, f"expected one <{name}> with nothing around it")
        if found and not node.self_closing:
            open_nodes.append(node)
            if len(open_nodes) > limits.MAX_DEPTH:
                message = f"elements are nested deeper than the limit of {limits.MAX_DEPTH}"
                raise Malformed(node.start, node.end, message)
    root = top.children[0]
    if root.end - root.start < len(unit):
        raise Malformed(0, len(unit), f"expected one <{name}> with nothing around it")
    return root


def _other_node(markup: re.Match[str]) -> Node:
    start, end = markup.span()
    if markup["cdata"] is not None:
        return Node(CDATA, "", start, *markup.span("cdata"), end)
    return Node(COMMENT, "", start, end, end, end)
