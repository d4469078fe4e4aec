"""A passage as the models take it: words, found once, and each backbone's pieces for them."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from operator import attrgetter
from typing import Protocol

from apeqe_core.reviewer import Passage
from apeqe_core.spans import OBJECT, Span
from apeqe_core.text.words import word_spans

STAND_IN = "X"
"""What a backbone reads for `OBJECT`. A translator carries it over, like a name."""

_UNSPACED = re.compile(
    "[\u0e00-\u0fff"  # Thai, Lao, Tibetan
    "\u1000-\u109f\u1780-\u17ff"  # Burmese, Khmer
    "\u3005\u3040-\u30ff\uff66-\uff9f"  # kana
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff]"  # Han
)
_JOINERS = "\u00ad\u200c\u200d"


@dataclass(frozen=True, slots=True)
class Pieces:
    view: str
    """The text as the model reads it, character for character."""
    ids: tuple[int, ...]
    spans: tuple[Span, ...]
    """Where each piece lies, with the space that precedes it."""

    def within(self, span: Span) -> Span | None:
        """Those that overlap the span, by index."""
        first = bisect_right(self.spans, span.start, key=attrgetter("end"))
        end = bisect_left(self.spans, span.end, key=attrgetter("start"))
        return Span(first, end) if first < end else None


@dataclass(frozen=True, slots=True)
class Word(Span):
    pieces: Span
    """By index. A piece such as `).` belongs to two words."""
    is_open: bool
    """Whether the model may doubt it: not a stand-in, nor in a script that it cannot read."""


class Tokeniser(Protocol):
    reads_all_scripts: bool

    def encode(self, text: str) -> Pieces: ...

    def word(self, span: Span, pieces: Pieces) -> Word | None:
        """The word that lies there. None if no piece does."""
        ...


@dataclass(frozen=True, slots=True)
class Sentence:
    passage: Passage
    source: Pieces
    target: Pieces
    source_words: tuple[Word, ...]
    words: tuple[Word, ...]
    peaks: tuple[int, ...] | None = None
    """For each piece of the target, the place of its aligned source piece, if that is known."""

    @property
    def length(self) -> int:
        return len(self.source.ids) + len(self.target.ids)

    def swapped(self) -> "Sentence":
        passage = self.passage.swapped()
        return Sentence(passage, self.target, self.source, self.words, self.source_words)


def prepare(passage: Passage, tokeniser: Tokeniser) -> Sentence:
    source, target = tokeniser.encode(passage.source), tokeniser.encode(passage.target)
    source_words = _words(passage.source, source, tokeniser)
    return Sentence(
        passage, source, target, source_words, _words(passage.target, target, tokeniser)
    )


def retokenise(sentence: Sentence, tokeniser: Tokeniser) -> Sentence:
    """The same words in another backbone's pieces."""
    passage = sentence.passage
    source, target = tokeniser.encode(passage.source), tokeniser.encode(passage.target)
    source_words = in_pieces(sentence.source_words, source, tokeniser)
    return Sentence(
        passage, source, target, source_words, in_pieces(sentence.words, target, tokeniser)
    )


def in_pieces(words: Sequence[Word], pieces: Pieces, tokeniser: Tokeniser) -> tuple[Word, ...]:
    """One that has no piece there borrows the next, and may not be doubted."""

    def mapped(word: Word) -> Word:
        if own := tokeniser.word(word, pieces):
            return Word(word.start, word.end, own.pieces, word.is_open and own.is_open)
        after = sum(piece.end <= word.start for piece in pieces.spans)
        return Word(word.start, word.end, Span(after, after + 1), False)

    return tuple(map(mapped, words))


def _words(text: str, pieces: Pieces, tokeniser: Tokeniser) -> tuple[Word, ...]:
    spans = _in_any_script(pieces) if tokeniser.reads_all_scripts else word_spans(pieces.view)
    words = filter(None, (tokeniser.word(span, pieces) for span in spans))
    return tuple(replace(w, is_open=False) if OBJECT in w.of(text) else w for w in words)


def _in_any_script(pieces: Pieces) -> Iterator[Span]:
    """Where a script has no spaces, each piece is a word. A mark stays with its letter."""
    view = pieces.view
    for word in word_spans("".join("a" if _is_attached(c) else c for c in view)):
        cuts = {
            piece.start
            for piece in pieces.spans
            if word.start < piece.start < word.end
            and _UNSPACED.search(view, piece.start - 1, piece.start + 1)
            and not _is_attached(view[piece.start])
        }
        yield from (Span(*ends) for ends in pairwise([word.start, *sorted(cuts), word.end]))


def _is_attached(character: str) -> bool:
    return unicodedata.category(character)[0] == "M" or character in _JOINERS
