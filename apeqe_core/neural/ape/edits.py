"""Cuts a decoded hypothesis into small independent edits of the original text.

The two are compared piece by piece, as the model spells them, so that text which it cannot spell
compares equal to itself. Decoded text never replaces more than the words that differ.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from apeqe_core.alignment import Change, changes
from apeqe_core.neural.backbones.protocols import OutputTokeniser
from apeqe_core.neural.sentence import STAND_IN, Sentence
from apeqe_core.spans import OBJECT, Edit, Span

_CURLY = re.compile(r"(?<=\w)’(?=\w)")
_SLACK = 3
"""How many more chunks of the original than of an unfinished hypothesis are compared."""


@dataclass(frozen=True, slots=True)
class _Chunk(Span):
    """A run of pieces that spells a word, or a piece of punctuation."""

    spelling: str


def cut_into_edits(
    sentence: Sentence, pieces: Sequence[int], tokeniser: OutputTokeniser
) -> list[Edit]:
    """The hypothesis `pieces` starts where the target does, and need not be complete."""
    is_complete = tokeniser.end in pieces
    spellings = tokeniser.spell([piece for piece in pieces if piece != tokeniser.end])
    hypothesis = "".join(spellings)
    new = _chunks(spellings, _spans_of(spellings), hypothesis)
    target = sentence.target
    old = _chunks(tokeniser.spell(target.ids), target.spans, target.view)
    if not is_complete:
        new = new[:-1]  # its last word may be cut short
        old = old[: len(new) + _SLACK]
    edits = []
    for change in changes([chunk.spelling for chunk in old], [chunk.spelling for chunk in new]):
        if is_complete or change.new.end < len(new):
            edit = _as_edit(change, old, new, target.view, hypothesis)
            digits = [re.findall(r"\d", text) for text in (edit.of(target.view), edit.text)]
            if digits[0] == digits[1] and is_seen_as_written(edit, sentence, tokeniser):
                edits.append(with_apostrophes_of(sentence.passage.target, edit))
    return edits


def with_apostrophes_of(target: str, edit: Edit) -> Edit:
    """The model reads and writes only straight ones."""
    return replace(edit, text=edit.text.replace("'", "’")) if _CURLY.search(target) else edit


def _spans_of(spellings: Sequence[str]) -> list[Span]:
    spans = [Span(0, 0)]
    for spelling in spellings:
        spans.append(Span(spans[-1].end, spans[-1].end + len(spelling)))
    return spans[1:]


def _chunks(spellings: Sequence[str], spans: Sequence[Span], text: str) -> list[_Chunk]:
    chunks: list[_Chunk] = []
    previous = " "
    for spelling, span in zip(spellings, spans, strict=True):
        if _is_letter(previous[-1]) and _is_letter(spelling[0]):
            last = chunks.pop()
            chunks.append(_Chunk(last.start, span.end, last.spelling + spelling))
        elif spelling.strip():
            chunks.append(
                _Chunk(span.end - len(span.of(text).lstrip()), span.end, spelling.strip())
            )
        previous = spelling
    return chunks


def _is_letter(character: str) -> bool:
    return character.isalnum() or character == OBJECT


def _as_edit(
    change: Change, old: Sequence[_Chunk], new: Sequence[_Chunk], view: str, hypothesis: str
) -> Edit:
    """Takes all that lies between the kept neighbours, less the spaces that both sides have."""
    place = _between_neighbours(change.old, old)
    start, end = place.start, place.end
    text = _between_neighbours(change.new, new).of(hypothesis)
    if view[start:end].endswith(" ") and text.endswith(" "):
        end, text = start + len(view[start:end].rstrip()), text.rstrip()
    if view[start:end].startswith(" ") and text.startswith(" "):
        start, text = end - len(view[start:end].lstrip()), text.lstrip()
    return Edit(start, end, text)


def _between_neighbours(run: Span, chunks: Sequence[_Chunk]) -> Span:
    if not chunks:
        return Span(0, 0)
    start = chunks[run.start - 1].end if run.start else chunks[0].start
    return Span(start, chunks[run.end].start if run.end < len(chunks) else chunks[-1].end)


def is_seen_as_written(edit: Edit, sentence: Sentence, tokeniser: OutputTokeniser) -> bool:
    """Leaves alone what the model does not see as it is written, and invents none of it."""
    old = _CURLY.sub("'", edit.of(sentence.passage.target))
    if old != edit.of(sentence.target.view) or not tokeniser.can_read(old.replace(" ", "")):
        return False
    has_stand_ins = OBJECT in sentence.passage.source + sentence.passage.target
    is_invented = (
        OBJECT in edit.text or '"' in edit.text or (has_stand_ins and STAND_IN in edit.text)
    )
    return old != edit.text and not is_invented
