"""Finds the units of an XML file, whether or not it is well-formed."""

import re
from collections.abc import Callable, Iterator
from typing import TypeVar

from apeqe_core.formats import limits
from apeqe_core.formats.newlines import first_newline
from apeqe_core.formats.options import ReadOptions
from apeqe_core.formats.units import Format, ParsedFile, TextFile
from apeqe_core.formats.xml.entities import MAX_LENGTH, read_entities
from apeqe_core.formats.xml.tree import TAG, Node, start_tag
from apeqe_core.formats.xml.wellformed import CONTROL_REFERENCE, first_fault
from apeqe_core.spans import Span

Context = TypeVar("Context")

_XML_START = re.compile(r"\ufeff?\s*<")
_IN_ENTITY = re.compile(r"""<!ENTITY[^"'<>]*+(?:"[^"]*+|'[^']*+)\Z""")
_CLOSERS = {"<!--": "-->", "<![CDATA[": "]]>", "<?": "?>"}
_CLOSED = re.compile(r"<!--[^<>]*-->|<!\[CDATA\[(?:(?!<!\[|\]\]>).)*+\]\]>", re.DOTALL)
_REACHES_OUT = re.compile(
    r"<!--|<!\[|<\?|-->|\]\]>|\?>"
    r"|</?(?:[\w.-]+:)?(?:trans-unit|unit|tu|message|file|group)(?![^\s/>])|</?context\s*>"
)


def _is_self_contained(_start: int, unit: str) -> bool:
    tag = TAG.match(unit)
    if tag is None or tag["attributes"].endswith("/") or not unit.endswith(f"</{tag['name']}>"):
        return False
    return not _REACHES_OUT.search(_CLOSED.sub("", unit[tag.end() : unit.rindex("<")]))


def find_root(text: str) -> Node | None:
    if not _XML_START.match(text):
        return None
    for start, _, _ in find_tags(text, r"[^\s/<>!?]+"):
        if not _IN_ENTITY.search(text, max(start - MAX_LENGTH, 0), start):
            tag = TAG.match(text, start)
            return start_tag(tag) if tag else None
    return None


def find_tags(text: str, names: str) -> Iterator[tuple[int, bool, str]]:
    """The offset, whether it closes and the name of each such tag outside comments and CDATA."""
    pattern = re.compile(rf"<(?:!--|!\[CDATA\[|\?|(/?)({names})(?![^\s/>]))")
    unclosed = set()
    position = 0
    while found := pattern.search(text, position):
        position = found.end()
        if found[2]:
            yield found.start(), bool(found[1]), found[2]
        elif found[0] not in unclosed:
            end = text.find(_CLOSERS[found[0]], position)
            if end < 0:
                unclosed.add(found[0])
            position = max(position, end)


class XmlFile:
    def __init__(self, text: str, root: Node, name: str, has_entities: bool = False) -> None:
        self.name = name
        self.text = text
        self.root = root
        self.prefix = root.name.removesuffix(root.local_name)
        """Of the format's own elements: `xlf:`, or mostly nothing."""
        self.newline = "\r\n" if first_newline(text) == "\r\n" else "\n"
        self.entities, plain = read_entities(text, root.start) if has_entities else ({}, text)
        self.fault = first_fault(plain)
        self.refers_to_controls = bool(CONTROL_REFERENCE.search(text))

    def prefix_of(self, namespace: str) -> str | None:
        """The prefix, with its colon, of a namespace that the root declares, in any version."""
        for name, value in self.root.attributes.items():
            if name.startswith("xmlns:") and value.startswith(namespace):
                return name.removeprefix("xmlns:") + ":"
        return None

    def units(self, name: str) -> Iterator[Span]:
        return (span for span, _ in self.units_within(name, (), None, lambda _, __: None))

    def units_within(
        self,
        name: str,
        containers: tuple[str, ...],
        context: Context,
        enter: Callable[[Context, Node], Context],
    ) -> Iterator[tuple[Span, Context]]:
        """Each unit, with the context that `enter` has made of the containers around it."""
        text, unit = self.text, self.prefix + name
        limits.check_count(text.count(f"</{unit}>"))
        names = "|".join(re.escape(self.prefix + each) for each in (name, *containers))
        contexts = [context]
        opened: int | None = None
        for start, closing, found in find_tags(text, names):
            tag = TAG.match(text, start)
            end = tag.end() if tag else start
            empty = bool(tag and tag["attributes"].endswith("/"))
            if found == unit:
                if opened is not None:
                    yield Span(opened, end if closing else start), contexts[-1]
                if empty:
                    yield Span(start, end), contexts[-1]
                opened = None if closing or empty else start
            elif opened is not None and self.fault is None:
                continue  # Foreign content of a unit that shares a container's name.
            elif closing and len(contexts) > 1:
                contexts.pop()
            elif not closing and not empty:
                outer = contexts[-1]
                contexts.append(enter(outer, start_tag(tag, self.prefix)) if tag else outer)
        if opened is not None:
            yield Span(opened, len(text)), contexts[-1]


def xml_format(
    title: str,
    suffixes: tuple[str, ...],
    is_root: Callable[[Node], bool],
    read: Callable[[XmlFile, ReadOptions], ParsedFile],
) -> Format:
    """A format that is told by its root element."""

    def recognises(file: TextFile) -> bool:
        root = find_root(file.text)
        return root is not None and is_root(root)

    def read_xml(file: TextFile, options: ReadOptions) -> ParsedFile:
        root = find_root(file.text)
        assert root is not None
        xml = XmlFile(file.text, root, file.name)
        parsed = read(xml, options)
        return parsed._replace(first_fault=xml.fault, is_self_contained=_is_self_contained)

    return Format((title,), suffixes, recognises, read_xml, is_xml=True)
