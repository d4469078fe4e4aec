"""Lines and columns, as editors count them. Everywhere else, a place is a code-point offset."""

from bisect import bisect_right
from enum import StrEnum
from typing import NamedTuple

from apeqe_core.spans import Edit

_BLOCK = 1024
"""Code points between two remembered positions, and so the most that one look-up reads."""


class Encoding(StrEnum):
    """The unit that columns are counted in."""

    UTF8 = "utf-8"
    UTF16 = "utf-16"
    UTF32 = "utf-32"


class Position(NamedTuple):
    """Both count from zero."""

    line: int
    character: int


def width(text: str, encoding: Encoding) -> int:
    """The length of `text` in the encoding's code units."""
    if encoding is Encoding.UTF32 or text.isascii():
        return len(text)
    if encoding is Encoding.UTF8:
        return len(text.encode("utf-8", "surrogatepass"))
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Lines:
    """Converts between offsets in a text and positions. Only CR, LF and CRLF end a line.

    The index holds the position of every `_BLOCK`th offset rather than the start of every line,
    so one very long line costs no more than many short ones. It grows only as far as it is asked.
    """

    def __init__(self, text: str, encoding: Encoding = Encoding.UTF32) -> None:
        self.text = text
        self.encoding = encoding
        self._marks = [Position(0, 0)]

    def position(self, offset: int) -> Position:
        offset = self._outside_crlf(min(max(offset, 0), len(self.text)))
        block = offset // _BLOCK
        while len(self._marks) <= block:
            self._add_mark()
        return self._advance(self._marks[block], block * _BLOCK, offset)

    def offset(self, position: Position) -> int:
        """A position past the end of a line or the text, or inside a character, moves back."""
        while self._marks[-1] <= position and len(self._marks) * _BLOCK <= len(self.text):
            self._add_mark()
        start = max(bisect_right(self._marks, position) - 1, 0) * _BLOCK
        candidates = range(start, min(start + _BLOCK, len(self.text)) + 1)
        found = max(bisect_right(candidates, position, key=self.position) - 1, 0)
        return self._outside_crlf(candidates[found])

    def edited(self, edit: Edit) -> "Lines":
        """The lines of the changed text, which reuse the index of all that precedes the edit."""
        lines = Lines(self.text[: edit.start] + edit.text + self.text[edit.end :], self.encoding)
        lines._marks = self._marks[: max(edit.start - 1, 0) // _BLOCK + 1]
        return lines

    def _outside_crlf(self, offset: int) -> int:
        return offset - 1 if offset and self.text.startswith("\r\n", offset - 1) else offset

    def _add_mark(self) -> None:
        end = len(self._marks) * _BLOCK
        self._marks.append(self._advance(self._marks[-1], end - _BLOCK, end))

    def _advance(self, position: Position, start: int, end: int) -> Position:
        """The position of `end`, given that of `start`. A CRLF ends its line at the LF."""
        passed = self.text[start : self._outside_crlf(end)]
        last_break = max(passed.rfind("\n"), passed.rfind("\r"))
        columns = width(passed[last_break + 1 :], self.encoding)
        if last_break < 0:
            return Position(position.line, position.character + columns)
        breaks = passed.count("\n") + passed.count("\r") - passed.count("\r\n")
        return Position(position.line + breaks, columns)
