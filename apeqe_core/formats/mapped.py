"""Plain text that remembers where in its unit each character is written."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from apeqe_core.pairs import InlineTag
from apeqe_core.spans import OBJECT, Edit, Span, apply_edits

_LITERAL_OBJECT = InlineTag("U+FFFC", "U+FFFC", is_word=True)


class PieceKind(Enum):
    LITERAL = auto()
    """Characters that stand for themselves."""
    ESCAPE = auto()
    """One character, written in some other way."""
    TAG = auto()


class Piece(NamedTuple):
    """What lies between two pieces (a line wrap, a comment) is never shown and never changed."""

    at: int
    """Its offset in the plain text."""
    start: int
    end: int
    kind: PieceKind
    cdata: bool

    @property
    def size(self) -> int:
        return self.end - self.start if self.kind is PieceKind.LITERAL else 1

    def offset(self, at: int) -> int:
        """Where a place in the plain text is written, or the nearest end of this piece."""
        if at >= self.at + self.size:
            return self.end
        return self.start + max(at - self.at, 0)


@dataclass(frozen=True, slots=True)
class MappedText:
    text: str = ""
    anchor: int = 0
    """Where the text would start if it were not empty."""
    pieces: tuple[Piece, ...] = ()
    tags: tuple[InlineTag, ...] = ()
    markup: tuple[str, ...] = ()
    """How each tag is written."""

    def locate(self, span: Span) -> Span:
        if span.start == span.end or not self.pieces:
            place = self.insertion_point(span.start)[0]
            return Span(place, place)
        first, last = self.pieces[self._index(span.start)], self.pieces[self._index(span.end - 1)]
        return Span(first.offset(span.start), last.offset(span.end))

    def insertion_point(self, at: int) -> tuple[int, bool]:
        """Where to write at a place, and whether that is in CDATA: beside the word it joins."""
        if not self.pieces:
            return self.anchor, False
        joins_next = at == 0 or self.text[at - 1].isspace() or self.text[at - 1] == OBJECT
        piece = self.pieces[self._index(at if joins_next else at - 1)]
        return piece.offset(at), piece.cdata

    def covered(self, span: Span) -> Iterator[tuple[Span, bool]]:
        """The written stretches behind a span that is not empty, and whether each is in CDATA."""
        for piece in self.pieces[self._index(span.start) : self._index(span.end - 1) + 1]:
            yield Span(piece.offset(span.start), piece.offset(span.end)), piece.cdata

    def without_tags(self, keys: Set[str]) -> "MappedText":
        """Those tags then lie between the pieces, where they stay as they are."""
        kept = [index for index, tag in enumerate(self.tags) if tag.key not in keys]
        if len(kept) == len(self.tags):
            return self
        text, pieces, tags = "", [], iter(self.tags)
        for piece in self.pieces:
            if piece.kind is not PieceKind.TAG or next(tags).key not in keys:
                pieces.append(piece._replace(at=len(text)))
                text += self.text[piece.at : piece.at + piece.size]
        shown, markup = (tuple(self.tags[i] for i in kept), tuple(self.markup[i] for i in kept))
        return MappedText(text, self.anchor, tuple(pieces), shown, markup)

    def unescaped(self, escapes: Sequence[Edit]) -> "MappedText":
        """With each of these stretches, which are in order and hold no tag, read as its text."""
        if not escapes:
            return self
        pieces: list[Piece] = []
        done = growth = 0
        for escape in (*escapes, Edit(len(self.text), len(self.text), "")):
            if done < escape.start:
                for piece in self.pieces[self._index(done) : self._index(escape.start - 1) + 1]:
                    ends = piece.offset(done), piece.offset(escape.start)
                    pieces.append(Piece(max(piece.at, done) + growth, *ends, *piece[3:]))
            if escape.text:
                written, cdata = self.locate(escape), self.pieces[self._index(escape.start)].cdata
                for index in range(len(escape.text)):
                    ends = written.end if index else written.start, written.end
                    at = escape.start + growth + index
                    pieces.append(Piece(at, *ends, PieceKind.ESCAPE, cdata))
            done = escape.end
            growth += len(escape.text) - (escape.end - escape.start)
        return replace(self, text=apply_edits(self.text, escapes), pieces=tuple(pieces))

    def moved(self, shift: int) -> "MappedText":
        pieces = (p._replace(start=p.start + shift, end=p.end + shift) for p in self.pieces)
        return replace(self, anchor=self.anchor + shift, pieces=tuple(pieces))

    def _index(self, at: int) -> int:
        return bisect_right(self.pieces, at, key=lambda piece: piece.at) - 1


class TextBuilder:
    """Collects the pieces of one text, in order, from the text of its unit."""

    def __init__(self, unit: str, anchor: int) -> None:
        self.unit = unit
        self._anchor = anchor
        self._length = 0
        self._parts: list[str] = []
        self._pieces: list[Piece] = []
        self._tags: list[InlineTag] = []
        self._markup: list[str] = []

    def literal(self, start: int, end: int, cdata: bool = False) -> None:
        while (found := self.unit.find(OBJECT, start, end)) >= 0:
            self._add(self.unit[start:found], start, found, PieceKind.LITERAL, cdata)
            self.tag(found, found + 1, _LITERAL_OBJECT, cdata)
            start = found + 1
        self._add(self.unit[start:end], start, end, PieceKind.LITERAL, cdata)

    def escape(self, start: int, end: int, character: str, cdata: bool = False) -> None:
        if character == OBJECT:
            self.tag(start, end, _LITERAL_OBJECT)
        else:
            self._add(character, start, end, PieceKind.ESCAPE, cdata)

    def tag(self, start: int, end: int, tag: InlineTag, cdata: bool = False) -> None:
        self._tags.append(tag)
        self._markup.append(self.unit[start:end])
        self._add(OBJECT, start, end, PieceKind.TAG, cdata)

    def build(self) -> MappedText:
        text = "".join(self._parts)
        return MappedText(
            text, self._anchor, tuple(self._pieces), tuple(self._tags), tuple(self._markup)
        )

    def _add(self, text: str, start: int, end: int, kind: PieceKind, cdata: bool) -> None:
        if text:
            self._pieces.append(Piece(self._length, start, end, kind, cdata))
            self._parts.append(text)
            self._length += len(text)


def literal_text(unit: str, start: int, end: int) -> MappedText:
    builder = TextBuilder(unit, start)
    builder.literal(start, end)
    return builder.build()
