"""A passage as the models take it: pieces, words, and each member's input."""

from dataclasses import dataclass

from apeqe_core.models.manifest import MemberInput
from apeqe_core.neural.tokeniser import END, Pieces, Tokeniser
from apeqe_core.reviewer import Passage
from apeqe_core.spans import OBJECT, Span
from apeqe_core.text.words import word_spans


@dataclass(frozen=True, slots=True)
class Word(Span):
    pieces: Span
    """By index. A piece such as `).` belongs to two words."""
    is_open: bool
    """Whether the model may doubt it: not a stand-in, nor in a script that it cannot read."""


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


def prepare(passage: Passage, tokeniser: Tokeniser) -> Sentence:
    source, target = tokeniser.encode(passage.source), tokeniser.encode(passage.target)
    source_words = _words(passage.source, source, tokeniser)
    return Sentence(
        passage, source, target, source_words, _words(passage.target, target, tokeniser)
    )


def member_input(kind: MemberInput, sentence: Sentence, tokeniser: Tokeniser) -> list[int]:
    break_piece = tokeniser.size
    source = () if kind in (MemberInput.MT, MemberInput.MT_ALIGNED) else sentence.source.ids
    target = () if kind is MemberInput.SRC else (break_piece, *sentence.target.ids)
    return [*tokeniser.prompt, *source, *target, END]


def _words(text: str, pieces: Pieces, tokeniser: Tokeniser) -> tuple[Word, ...]:
    words = []
    for span in word_spans(pieces.view):
        own = [index for index, piece in enumerate(pieces.spans) if piece.overlaps(span)]
        if not own:
            continue
        # A word that has no piece with a leading space is announced by a lone space.
        is_announced = own[0] > 0 and not pieces.spans[own[0] - 1].of(pieces.view).strip()
        is_open = OBJECT not in span.of(text) and tokeniser.can_read(span.of(pieces.view))
        words.append(Word(span.start, span.end, Span(own[0] - is_announced, own[-1] + 1), is_open))
    return tuple(words)
