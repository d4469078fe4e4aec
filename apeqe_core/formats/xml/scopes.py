"""What an XLIFF unit inherits from the `<file>` and `<group>` elements around it."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

from apeqe_core.formats.units import Entry, Unit
from apeqe_core.formats.xml.scanning import XmlFile
from apeqe_core.formats.xml.tree import Node


class Scope(NamedTuple):
    label: str = ""
    """Keeps apart the ids of different `<file>` elements."""
    translate: bool = True
    source_lang: str = ""
    target_lang: str = ""
    name: str = ""
    """Of the `<file>`."""


def translates(node: Node, inherited: bool) -> bool:
    return {"yes": True, "no": False}.get(node.get("translate"), inherited)


def scoped_units(
    file: XmlFile, name: str, read: Callable[[Scope, str], list[Entry]]
) -> Iterator[Unit]:
    numbers = count(1)

    def enter(outer: Scope, node: Node) -> Scope:
        translate = translates(node, outer.translate)
        if node.name == "group":
            return outer if translate == outer.translate else outer._replace(translate=translate)
        number = next(numbers)
        source = node.get("source-language") or outer.source_lang
        target = node.get("target-language") or outer.target_lang
        name = node.get("original") or node.get("id")
        return Scope(f"{number}/" if number > 1 else "", translate, source, target, name)

    top = Scope(source_lang=file.root.get("srcLang"), target_lang=file.root.get("trgLang"))
    for span, scope in file.units_within(name, ("file", "group"), top, enter):
        yield Unit(span.start, span.end, scope.label, partial(read, scope), scope.name)
