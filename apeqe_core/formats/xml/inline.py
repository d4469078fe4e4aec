"""Reads mixed content as plain text, with one `OBJECT` for each inline code."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from apeqe_core.formats.mapped import MappedText, TextBuilder
from apeqe_core.formats.units import Malformed
from apeqe_core.formats.xml.entities import ENTITY
from apeqe_core.formats.xml.tree import (
    CDATA,
    COMMENT,
    Node,
    resolve,
    unescape,
    without_markup,
)
from apeqe_core.pairs import InlineTag

_ESCAPES = re.compile(rf"{ENTITY.pattern}|\r\n?")
_LINE_END = re.compile(r"\r\n?")
_OPENING = frozenset({"bpt", "bx", "sc"})
_CLOSING = frozenset({"ept", "ex", "ec"})
_PAIRED = frozenset({"g", "pc", "hi"})
_STANDALONE = frozenset({"x", "ph", "it", "ut"})
_DELETION = re.compile(r"(?:.*[-:])?del(?:ete|eted|etion)?", re.IGNORECASE)
"""As in Trados's `x-sdl-deleted` and `x-sdl-feedback-deleted`, or memoQ's `tctype="del"`."""
_MAX_LABEL = 40


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """What differs between the formats' inline markup."""

    key_attributes: tuple[str, ...] = ()
    """Those that tie a target's code to the source's. Without one, its content does."""
    text_codes: re.Pattern[str] | None = None
    """Codes that are written as text. Its groups: `opens`, `closes` and `alone`."""
    entities: Mapping[str, str] = field(default_factory=dict)
    """Those that the file declares."""


def read_content(unit: str, element: Node, vocabulary: Vocabulary) -> MappedText:
    reader = _ContentReader(unit, element, vocabulary)
    reader.content(element)
    return reader.builder.build()


def keys_between_segments(unit: str, element: Node | None, vocabulary: Vocabulary) -> set[str]:
    """Of the codes that an element holds outside its `<mrk mtype="seg">`."""
    if element is None or all(is_segment_mark(child) for child in element.children):
        return set()
    reader = _ContentReader(unit, element, vocabulary, skips_segments=True)
    reader.content(element)
    return {tag.key for tag in reader.builder.build().tags}


def is_segment_mark(node: Node) -> bool:
    return node.name == "mrk" and node.get("mtype") == "seg"


class _ContentReader:
    def __init__(
        self, unit: str, root: Node, vocabulary: Vocabulary, skips_segments: bool = False
    ) -> None:
        self._skips_segments = skips_segments
        self.builder = TextBuilder(unit, root.inner_start)
        self._root = root
        self._unit = unit
        self._vocabulary = vocabulary
        self._openers: dict[str, str] = {}
        self._later: dict[str, str] | None = None

    def content(self, element: Node) -> None:
        position = element.inner_start
        ranges = _closed_ranges(element)
        for child in element.children:
            if child.start < position:
                continue
            self._text(position, child.start)
            position = ranges.get(child.start, child.end)
            if position == child.end:
                self._child(child)
            elif not _is_deletion(child):
                self._protected(child, position)
        self._text(position, element.inner_end)

    def _child(self, node: Node) -> None:
        name = node.name
        if name == CDATA:
            self._escaped(_LINE_END, node.inner_start, node.inner_end, cdata=True)
        elif name in ("cp", "byte"):
            self.builder.escape(node.start, node.end, _code_point(node))
        elif name == "mrk":
            self._annotation(node)
        elif name in _OPENING or name in _CLOSING or name in _STANDALONE or node.self_closing:
            if name not in ("sm", "em"):
                self.builder.tag(node.start, node.end, self._code(node))
        elif name != COMMENT:
            self._pair(node)

    def _annotation(self, node: Node) -> None:
        if _is_deletion(node) or (self._skips_segments and is_segment_mark(node)):
            return
        if node.get("mtype") == "protected" or node.get("translate") == "no":
            self._protected(node, node.end)
        else:
            self.content(node)

    def _protected(self, node: Node, end: int) -> None:
        text = self._native(node.start, end)
        self.builder.tag(node.start, end, InlineTag(f"text:{text}", _label(text), is_word=True))

    def _pair(self, node: Node) -> None:
        identity = self._identity(node, "")
        name = node.get("ctype") or node.get("type") or f"{node.local_name}{identity}"
        opening = node.get("dispStart") or f"<{name}>"
        closing = node.get("dispEnd") or f"</{name}>"
        key = f"{'g' if node.name in _PAIRED else node.name}:{identity}"
        self.builder.tag(node.start, node.inner_start, InlineTag(key, _label(opening)))
        self.content(node)
        self.builder.tag(node.inner_end, node.end, InlineTag(f"/{key}", _label(closing)))

    def _code(self, node: Node) -> InlineTag:
        native = self._native(node.inner_start, node.inner_end)
        identity = self._identity(node, native)
        shown = native or node.get("disp") or node.get("equiv-text") or node.get("equiv")
        link = _link(node)
        if node.name in _OPENING:
            self._openers[link] = identity
            return InlineTag(f"g:{identity}", _label(shown or f"<g{identity}>"))
        if node.name in _CLOSING:
            identity = self._openers.get(link) or self._later_opener(link) or identity
            return InlineTag(f"/g:{identity}", _label(shown or f"</g{identity}>"))
        # Angular writes line breaks and both ends of an element as placeholders.
        role = node.get("equiv") or identity
        if "lb" in (node.get("ctype"), node.get("type"), node.get("subType")[4:]):
            role = "LINE_BREAK"
        if role.startswith("LINE_BREAK"):
            return InlineTag(f"x:{identity}", "<br>")
        is_word = node.name != "it" and not role.startswith(("START_", "CLOSE_"))
        return InlineTag(f"x:{identity}", _label(shown or f"<x{identity}/>"), is_word)

    def _later_opener(self, link: str) -> str | None:
        """The identity of an opening code that has been moved behind its closing one."""
        if self._later is None:
            self._later = {
                _link(node): self._identity(node, self._native(node.inner_start, node.inner_end))
                for node in self._root.descendants()
                if node.name in _OPENING
            }
        return self._later.get(link)

    def _identity(self, node: Node, native: str) -> str:
        for name in self._vocabulary.key_attributes:
            if value := node.get(name):
                # Trados numbers each copy of a piece of locked content anew.
                return "locked" if node.get("xid").startswith("lockTU") else value
        return native + (node.get("ctype") or node.get("type"))

    def _native(self, start: int, end: int) -> str:
        return without_markup(self._unit[start:end]) if start < end else ""

    def _text(self, start: int, end: int) -> None:
        if codes := self._vocabulary.text_codes:
            for code in codes.finditer(self._unit, start, end):
                self._escaped(_ESCAPES, start, code.start())
                kind = code.lastgroup or ""
                key = {"opens": "g:", "closes": "/g:", "alone": "x:"}[kind] + code[kind]
                self.builder.tag(*code.span(), InlineTag(key, unescape(code[0]), kind == "alone"))
                start = code.end()
        if start < end:
            self._escaped(_ESCAPES, start, end)

    def _escaped(self, escapes: re.Pattern[str], start: int, end: int, cdata: bool = False) -> None:
        for escape in escapes.finditer(self._unit, start, end):
            self.builder.literal(start, escape.start(), cdata)
            start = escape.end()
            if escape.lastgroup == "entity":
                for index, character in enumerate(
                    self._vocabulary.entities.get(escape["entity"], "")
                ):
                    self.builder.escape(start if index else escape.start(), start, character)
            else:
                character = resolve(escape) if escape[0][0] == "&" else "\n"
                self.builder.escape(*escape.span(), character, cdata)
        self.builder.literal(start, end, cdata)


def _link(code: Node) -> str:
    return code.get("i") or code.get("rid") or code.get("id")


def _is_deletion(annotation: Node) -> bool:
    kinds = (value for name, value in annotation.attributes.items() if name.endswith("type"))
    return any(_DELETION.fullmatch(kind) for kind in kinds)


def _closed_ranges(element: Node) -> dict[int, int]:
    """The end of each protected or deleted stretch from an `<sm/>` to its `<em/>`, by its start."""
    starts: dict[str, int] = {}
    ranges = {}
    for child in element.children:
        if child.name == "sm" and (child.get("translate") == "no" or _is_deletion(child)):
            starts[child.get("id")] = child.start
        elif child.name == "em" and child.get("startRef") in starts:
            ranges[starts[child.get("startRef")]] = child.end
    return ranges


def _code_point(node: Node) -> str:
    """Of XLIFF's `<cp hex="1B"/>` or Qt's `<byte value="x1b"/>`."""
    value = node.get("value") or "x" + node.get("hex")
    try:
        return chr(int(value[1:], 16) if value.startswith("x") else int(value))
    except (ValueError, OverflowError):
        raise Malformed(node.start, node.end, f"<{node.name}> names no character") from None


def _label(text: str) -> str:
    text = " ".join(text.split()) or "␣"
    return text if len(text) <= _MAX_LABEL else text[: _MAX_LABEL - 1] + "…"
