"""The text of a cell in a Word table, as it reads once all tracked changes are accepted."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

from apeqe_core.formats.mapped import MappedText, TextBuilder
from apeqe_core.formats.office.parts import attribute
from apeqe_core.formats.office.spelling import element_text, text_element
from apeqe_core.formats.xml.tree import Node
from apeqe_core.pairs import InlineTag
from apeqe_core.spans import OBJECT, Span

MARKUP = "\0"
"""Stands on either side of a tag's runs, within the text of an edit."""
REMOVALS = ("del", "moveFrom")
ADDITIONS = ("ins", "moveTo")
_ELEMENTS = {"\t": "tab", "\n": "br", "\u00ad": "softHyphen"}
"""The characters that Word shows rightly only if they are written as elements."""
_CHARACTERS = {"cr": "\n", "noBreakHyphen": "\u2011"} | {v: k for k, v in _ELEMENTS.items()}
_SPECIAL = re.compile(f"([{''.join(_ELEMENTS)}])")
_PROPERTIES = ("pPr", "tcPr", "sdtPr", "sdtEndPr")
_LOCKED_STYLE = "LockedContent"
_MAX_LABEL = 40


class Codes(NamedTuple):
    """How a tool spells its inline tags."""

    pattern: re.Pattern[str]
    """Its groups: `opens`, `closes` and `alone`, or `formats` for a half that names no other."""
    style: str | None = None
    """The tool takes them for tags only in this character style."""


class Item(NamedTuple):
    """A part of a run that shows text, or the end of a paragraph."""

    start: int
    """In the cell's text."""
    text: str
    node: Node
    run: Node | None
    """None for the end of a paragraph."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(slots=True)
class WordCell:
    xml: str
    """Of its row."""
    node: Node
    prefix: str
    items: list[Item] = field(default_factory=list)
    """The last is the end of the last paragraph, which has no text."""
    text: str = ""
    """With its tags spelled out."""
    tags: dict[Span, InlineTag] = field(default_factory=dict)
    is_locked: bool = False

    def plain(self) -> MappedText:
        builder, position = TextBuilder(self.text, 0), 0
        for span, tag in self.tags.items():
            builder.literal(position, span.start)
            builder.tag(span.start, span.end, tag)
            position = span.end
        builder.literal(position, len(self.text))
        mapped = builder.build()
        if not mapped.tags:
            return mapped
        starts = (piece.start for piece in mapped.pieces if mapped.text[piece.at] == OBJECT)
        spelled = zip(starts, mapped.markup, strict=True)
        return replace(mapped, markup=tuple(self._markup(*each) for each in spelled))

    def item_at(self, offset: int) -> Item:
        return self.items[bisect_right(self.items, offset, key=lambda item: item.start) - 1]

    def format_of(self, run: Node | None) -> str:
        """For new text. Marks of tracked changes belong to the text that has them."""
        properties = run.find("rPr") if run else None
        kept = (each for each in properties.children if not is_revision(each)) if properties else ()
        inner = "".join(each.span.of(self.xml) for each in kept)
        return inner and f"<{self.prefix}rPr>{inner}</{self.prefix}rPr>"

    def new_run(self, text: str, format: str) -> str:
        children = "".join(
            f"<{self.prefix}{_ELEMENTS[piece]}/>"
            if piece in _ELEMENTS
            else text_element(f"{self.prefix}t", piece)
            for piece in _SPECIAL.split(text)
            if piece
        )
        return children and f"<{self.prefix}r>{format}{children}</{self.prefix}r>"

    def _markup(self, start: int, spelled: str) -> str:
        return MARKUP + self.new_run(spelled, self.format_of(self.item_at(start).run)) + MARKUP


def is_revision(node: Node) -> bool:
    return node.name in REMOVALS or node.name in ADDITIONS or node.name.endswith("PrChange")


def style_of(run: Node | None) -> str:
    properties = run.find("rPr") if run else None
    return attribute(properties.find("rStyle") if properties else None, "val")


def find_within(parent: Node, name: str) -> Iterator[Node]:
    """Also inside content controls, links and insertions, but not in what is deleted."""
    for child in parent.children:
        if child.name == name:
            yield child
        elif child.name not in REMOVALS and child.name not in _PROPERTIES:
            yield from find_within(child, name)


def paragraph_mark(paragraph: Node) -> Node | None:
    """The format of its end."""
    properties = paragraph.find("pPr")
    return properties.find("rPr") if properties else None


def read_cell(xml: str, node: Node, prefix: str, codes: Codes | None = None) -> WordCell:
    cell, length = WordCell(xml, node, prefix), 0
    paragraphs = list(find_within(node, "p"))
    for paragraph in paragraphs:
        for run in find_within(paragraph, "r"):
            for child in run.children:
                if text := _shown(xml, child):
                    cell.items.append(Item(length, text, child, run))
                    length += len(text)
        mark = paragraph_mark(paragraph)
        is_removed = mark is not None and any(child.name in REMOVALS for child in mark.children)
        if paragraph is paragraphs[-1]:
            cell.items.append(Item(length, "", paragraph, None))
        elif not is_removed:
            cell.items.append(Item(length, "\n", paragraph, None))
            length += 1
    cell.text = "".join(item.text for item in cell.items)
    if codes:
        _find_tags(cell, codes)
    return cell


def _shown(xml: str, node: Node) -> str:
    return element_text(xml, node) if node.name == "t" else _CHARACTERS.get(node.name, "")


def _find_tags(cell: WordCell, codes: Codes) -> None:
    """Word may cut a tag into several runs, and join several tags into one."""

    def kind(item: Item) -> str:
        style = style_of(item.run)
        return style if style in (codes.style, _LOCKED_STYLE) else ""

    for style, group in groupby(cell.items, key=kind):
        items = list(group)
        span = Span(items[0].start, items[-1].end)
        if style == _LOCKED_STYLE:
            locked = span.of(cell.text)
            cell.tags[span] = InlineTag(f"text:{locked}", locked[:_MAX_LABEL], is_word=True)
        elif style == (codes.style or ""):
            for found in codes.pattern.finditer(cell.text, span.start, span.end):
                cell.tags[Span(*found.span())] = _tag(found)
    locked_spans = [span for span, tag in cell.tags.items() if tag.key.startswith("text:")]
    if locked_spans and not cell.plain().text.replace(OBJECT, "").strip():
        cell.is_locked = True
        cell.tags = {span: tag for span, tag in cell.tags.items() if span not in locked_spans}


def _tag(found: re.Match[str]) -> InlineTag:
    kind = found.lastgroup or ""
    key = {"opens": "g:", "closes": "/g:", "alone": "x:", "formats": "x:"}[kind] + found[kind]
    return InlineTag(key, found[0][:_MAX_LABEL], is_word=kind == "alone")
