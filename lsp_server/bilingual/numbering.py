"""What a segment is called in the CAT tool or spreadsheet that its file comes from."""

import re
from functools import cached_property

from apeqe_core.formats import Document, Segment
from apeqe_core.formats.archive.members import members
from apeqe_core.formats.archive.package import is_bilingual_member

_BY_ID = ("trados", "memoq", "trados-docx", "memoq-docx", "phrase-docx")
"""The tools whose ids are the numbers that they show. A split segment has a letter too."""
_ID = re.compile(r"([0-9]+)(?:(?:_x0020_| )?([a-z]+))?(?:[#~].*)?")
_CELL = re.compile(r".*![A-Z]+([0-9]+)")


class Numbering:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._members = {m.name for m in members(document.text) if is_bilingual_member(m.name)}

    def member(self, segment: Segment) -> str:
        """The file in a package that holds it."""
        name = segment.id.partition(":")[0]
        return name if name in self._members else ""

    def number(self, segment: Segment) -> str:
        """Without an id that a tool shows, its place in its own file."""
        member, kind = self.member(segment), self._document.format
        if kind in _BY_ID and (found := _ID.fullmatch(segment.id.removeprefix(f"{member}:"))):
            return found[1] + (found[2] or "")
        if kind == "xlsx" and (found := _CELL.match(segment.id)):
            return found[1]
        return str(self._document.index_of(segment) - self._starts[member] + 1)

    @cached_property
    def _starts(self) -> dict[str, int]:
        starts: dict[str, int] = {}
        for index, segment in enumerate(self._document.segments):
            starts.setdefault(self.member(segment), index)
        return starts
