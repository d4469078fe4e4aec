"""Reads and writes the element that holds a target, also where it is empty or missing."""

import re
from dataclasses import dataclass
from functools import partial

from apeqe_core.formats.errors import cannot_hold
from apeqe_core.formats.mapped import MappedText
from apeqe_core.formats.units import Writer
from apeqe_core.formats.xml.entities import masked
from apeqe_core.formats.xml.inline import Vocabulary, read_content
from apeqe_core.formats.xml.tree import Node, parse_unit
from apeqe_core.spans import Edit, Span

Target = tuple[MappedText, Writer]

_FORBIDDEN = "\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"
_SPECIAL = re.compile(f"[&<>\r\n{_FORBIDDEN}]")
_SPECIAL_IN_CDATA = re.compile(f"(?<=\\]\\])>|[\r\n{_FORBIDDEN}]")
_REFERENCES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}


@dataclass(frozen=True, slots=True)
class Syntax:
    """How one file writes its texts."""

    vocabulary: Vocabulary
    prefix: str
    newline: str
    control_element: str | None = None
    """A template for a character that XML itself cannot hold, if the format has one."""
    refers_to_controls: bool = False
    """Whether it writes such a character as a reference all the same."""

    def parse(self, unit: str, name: str) -> Node:
        return parse_unit(masked(unit, self.vocabulary.entities), name, self.prefix)

    def text(self, unit: str, element: Node | None) -> MappedText:
        return read_content(unit, element, self.vocabulary) if element else MappedText()

    def target(self, unit: str, element: Node) -> Target:
        if element.self_closing:
            return self.inside(element, "", "")
        return self.text(unit, element), Writer(self._escape)

    def inside(self, parent: Node, before: str, after: str) -> Target:
        """A missing target, to be written between two strings at the end of an element."""
        if parent.self_closing:
            end_tag = f"</{self.prefix}{parent.name}>"
            return self.instead(Span(parent.end - 2, parent.end), ">" + before, after + end_tag)
        return self.instead(Span(parent.inner_end, parent.inner_end), before, after)

    def beside(self, unit: str, sibling: Node, before: str, after: str) -> Target:
        """A missing target, to be written after an element and indented like it."""
        head = unit[: sibling.start]
        indent = head[len(head.rstrip(" \t\r\n")) :]
        return self.instead(Span(sibling.end, sibling.end), indent + before, after)

    def instead(self, span: Span, before: str, after: str) -> Target:
        """A missing target, to be written between two strings in the place of a span."""
        finish = partial(_enclosed, span, before, after)
        return MappedText(anchor=span.start), Writer(self._escape, finish)

    def tags(self, name: str, attributes: str = "") -> tuple[str, str]:
        return f"<{self.prefix}{name}{attributes}>", f"</{self.prefix}{name}>"

    def target_tags(self, source: Node) -> tuple[str, str]:
        """For a new target, which must treat white space as its source does."""
        return self.tags("target", source.written(["xml:space"]))

    def _escape(self, text: str, cdata: bool) -> str:
        def written(special: re.Match[str]) -> str:
            character = special[0]
            if character == "\n":
                return self.newline
            markup = _REFERENCES.get(character) or self._control(character)
            return f"]]>{markup}<![CDATA[" if cdata else markup

        return (_SPECIAL_IN_CDATA if cdata else _SPECIAL).sub(written, text)

    def _control(self, character: str) -> str:
        if self.refers_to_controls and character != "\0":
            return f"&#x{ord(character):X};"
        if self.control_element is None:
            raise cannot_hold("XML", character)
        return f"<{self.prefix}{self.control_element.format(ord(character))}/>"


def _enclosed(span: Span, before: str, after: str, edits: list[Edit]) -> list[Edit]:
    return [Edit(span.start, span.end, before + "".join(edit.text for edit in edits) + after)]
