"""Places in a text and changes to it. Offsets count code points, and spans are half-open."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

OBJECT = "\ufffc"
"""Stands in plain text for something that is not text, such as an inline tag."""

_Edit = TypeVar("_Edit", bound="Edit")
_PIECE = re.compile(r"\w+|.", re.DOTALL)


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        """Whether the two share a character, or an empty one lies strictly inside the other."""
        return self.start < other.end and other.start < self.end

    def covers(self, other: "Span") -> bool:
        """Whether the two overlap, and no part of the other lies outside this one."""
        return self.overlaps(other) and self.start <= other.start and other.end <= self.end

    def touches(self, other: "Span") -> bool:
        """Whether the two overlap or meet at an end."""
        return self.start <= other.end and other.start <= self.end

    def of(self, text: str) -> str:
        return text[self.start : self.end]


@dataclass(frozen=True, slots=True, order=True)
class Edit(Span):
    """Replaces the span with `text`."""

    text: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Applies edits that all refer to `text`. Insertions at one place keep their order."""
    parts = []
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if not done <= edit.start <= edit.end <= len(text):
            raise ValueError(f"edit {edit.start}-{edit.end} overlaps another or leaves the text")
        parts += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join([*parts, text[done:]])


def narrowed(edit: _Edit, text: str) -> _Edit:
    """The same change without the whole words at its ends that it keeps."""
    old, new = _PIECE.findall(edit.of(text)), _PIECE.findall(edit.text)
    start, end = edit.start, edit.end
    while old and new and old[-1] == new[-1]:
        end -= len(old.pop())
        new.pop()
    while old and new and old[0] == new[0]:
        start += len(old.pop(0))
        new.pop(0)
    return replace(edit, start=start, end=end, text="".join(new))
