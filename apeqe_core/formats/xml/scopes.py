"""What an XLIFF unit inherits from the `<file>` and `<group>` elements around it."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

from apeqe_core.formats.declarations import length_limit, read_flags
from apeqe_core.formats.units import Entry, Unit
from apeqe_core.formats.xml.scanning import XmlFile
from apeqe_core.formats.xml.tree import Node
from apeqe_core.pairs import Flag, LengthLimit

_DECLARATION = re.compile("max|datatype|weblate-flags|sizeRestriction")
_BY_DATATYPE: dict[str, frozenset[str]] = {
    "javapropertyresourcebundle": frozenset({Flag.JAVA, Flag.IF_USED}),
    "resx": frozenset({Flag.CSHARP, Flag.IF_USED}),
}


class Scope(NamedTuple):
    label: str = ""
    """Keeps apart the ids of different `<file>` elements."""
    translate: bool = True
    source_lang: str = ""
    target_lang: str = ""
    name: str = ""
    """Of the `<file>`."""
    flags: frozenset[str] = frozenset()
    limit: LengthLimit | None = None


def declared(node: Node, scope: Scope) -> tuple[frozenset[str], LengthLimit | None]:
    """The grammar and the length limit of a `<file>`, a `<group>` or a unit."""
    flags, limit = scope.flags, scope.limit
    if not _DECLARATION.search(node.raw_attributes):
        return flags, limit
    own, stated = read_flags(node.get("weblate-flags").split(","))
    own |= _BY_DATATYPE.get(node.get("datatype"), frozenset())
    unit = node.get("size-unit")
    # Without a unit a width is in pixels, which no text has fewer of than characters.
    if unit in ("", "char", "glyph", "col", "pixel", "byte"):
        stated = stated or length_limit(node.get("maxwidth"), unit == "byte")
    for name, value in node.attributes.items():
        if name.endswith((":maxlengthchars", ":sizeRestriction")):
            stated = stated or length_limit(value.rpartition(",")[2].strip())
    return own or flags, stated or length_limit(node.get("maxbytes"), True) or limit


def translates(node: Node, inherited: bool) -> bool:
    return {"yes": True, "no": False}.get(node.get("translate"), inherited)


def scoped_units(
    file: XmlFile, name: str, read: Callable[[Scope, str], list[Entry]]
) -> Iterator[Unit]:
    numbers = count(1)

    def enter(outer: Scope, node: Node) -> Scope:
        translate = translates(node, outer.translate)
        flags, limit = declared(node, outer)
        if node.name == "group":
            return outer._replace(translate=translate, flags=flags, limit=limit)
        number = next(numbers)
        source = node.get("source-language") or outer.source_lang
        target = node.get("target-language") or outer.target_lang
        name = node.get("original") or node.get("id")
        label = f"{number}/" if number > 1 else ""
        return Scope(label, translate, source, target, name, flags, limit)

    top = Scope(source_lang=file.root.get("srcLang"), target_lang=file.root.get("trgLang"))
    if "+intl-icu" in file.name:  # Symfony's way to say so.
        top = top._replace(flags=frozenset({Flag.ICU}))
    for span, scope in file.units_within(name, ("file", "group"), top, enter):
        yield Unit(span.start, span.end, scope.label, partial(read, scope), scope.name)
