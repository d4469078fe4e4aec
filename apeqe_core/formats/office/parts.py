"""The parts of an Office file, the relations between them, and their elements."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from apeqe_core.formats.archive.members import Member, members
from apeqe_core.formats.errors import FormatError
from apeqe_core.formats.xml.scanning import find_root, find_tags
from apeqe_core.formats.xml.tree import TAG, Node, start_tag
from apeqe_core.formats.xml.wellformed import first_fault


class Relation(NamedTuple):
    id: str
    kind: str
    """The last word of its type, which is the same in both editions of the standard."""
    part: str


class Parts:
    """Their names are compared without case."""

    def __init__(self, names: Iterable[str], read: Callable[[str], str]) -> None:
        self._names = {name.casefold(): name for name in names}
        self._read = read

    def relations_of(self, part: str) -> str | None:
        """The part that lists those of another, or those of the whole file for no name."""
        folder, name = posixpath.split(part)
        return self._names.get(posixpath.join(folder, "_rels", f"{name}.rels").casefold())

    def related(self, part: str) -> Iterator[Relation]:
        """Those that are in the file."""
        listing = self.relations_of(part)
        for node in elements(self._read(listing) if listing else "", "Relationship"):
            path = posixpath.join("/", posixpath.dirname(part), node.get("Target"))
            path = posixpath.normpath(path).lstrip("/").casefold()
            if found := self._names.get(path) or self._names.get(unquote(path)):
                yield Relation(node.get("Id"), node.get("Type").rpartition("/")[2], found)


class OfficeFile:
    """The joined text of an Office file, whose main part comes first."""

    def __init__(self, text: str) -> None:
        self.members = {member.name: member for member in members(text)}
        self.main = next(iter(self.members.values()))
        for name, _, content in self.members.values():
            if fault := first_fault(content):
                raise FormatError(f"is damaged ({name}: {fault.message}); let Office repair it")
        parts = Parts(self.members, lambda name: self.members[name].text)
        self.relations = list(parts.related(self.main.name))

    def part(self, kind: str) -> Member:
        """An empty one if there is none of the kind."""
        found = (self.members[each.part] for each in self.relations if each.kind == kind)
        return next(found, Member("", 0, ""))


def main_element(text: str) -> str | None:
    """The name of the root of an Office file's main part."""
    main = next(members(text), None)
    root = main and find_root(main.text)
    return root.local_name if root else None


def prefix_of(text: str) -> str:
    """Of the root, with its colon."""
    root = find_root(text)
    return root.name.removesuffix(root.local_name) if root else ""


def elements(text: str, name: str) -> Iterator[Node]:
    """The outermost with this name, under any prefix. Their children are not read."""
    opened: list[Node] = []
    for start, closing, _ in find_tags(text, rf"(?:[\w.-]+:)?{name}"):
        if (tag := TAG.match(text, start)) is None or (closing and not opened):
            continue
        node = opened.pop() if closing else start_tag(tag)
        if closing:
            node.inner_end, node.end = tag.span()
        elif not node.self_closing:
            opened.append(node)
        if not opened:
            yield node


def first_element(text: str, name: str) -> Node | None:
    return next(elements(text, name), None)


def content(text: str, name: str) -> str:
    """What is written inside the first element with this name."""
    node = first_element(text, name)
    return text[node.inner_start : node.inner_end] if node else ""


def attribute(node: Node | None, name: str) -> str:
    """By its name under any prefix."""
    found = node.attributes.items() if node else ()
    return next((value for key, value in found if key.rpartition(":")[2] == name), "")


def is_on(value: str) -> bool:
    return value in ("1", "true", "on")


def number(value: str, default: int) -> int:
    return int(value) if re.fullmatch(r"\s*[0-9]{1,9}\s*", value) else default
