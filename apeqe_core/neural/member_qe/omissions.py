"""Which source words a doubted gap lacks, by a translator's attention."""

import re

from torch import Tensor

from apeqe_core.neural.estimate import is_nameable
from apeqe_core.neural.sentence import Sentence
from apeqe_core.spans import Span

_MISSED_FROM, _UNREAD_BELOW = 0.15, 0.08
"""Chosen by deleting words from MLQE-PE dev, whose alignments say what should then be missed."""


def missing_words(
    gap: int, sentence: Sentence, links: Tensor, negation: re.Pattern[str]
) -> tuple[Span, ...]:
    sources, lost = _missed_sources(gap, sentence, links), _lost_negation(sentence, negation)
    return (lost,) if lost and not any(map(lost.overlaps, sources)) else sources


def _missed_sources(gap: int, sentence: Sentence, links: Tensor) -> tuple[Span, ...]:
    """The source word that the model looks for at the gap and nowhere else, if there is one.

    Its neighbours that nothing renders come with it.
    """
    words, received = sentence.source_words, links.sum(0)
    sought = (links[gap] * (1 - (received - links[gap]))).tolist()
    nameable = {n for n, word in enumerate(words) if is_nameable(word.of(sentence.passage.source))}
    first = last = max(sorted(nameable), key=sought.__getitem__, default=-1)
    if first < 0 or sought[first] < _MISSED_FROM:
        return ()
    unread = {n for n in nameable if received[n] < _UNREAD_BELOW}
    while first - 1 in unread:
        first -= 1
    while last + 1 in unread:
        last += 1
    return (Span(words[first].start, words[last].end),)


def _lost_negation(sentence: Sentence, negation: re.Pattern[str]) -> Span | None:
    """Attention hardly rests on a negation, so it is told by counting."""
    found = [Span(*match.span()) for match in negation.finditer(sentence.source.view)]
    if len(found) != 1 or negation.search(sentence.target.view):
        return None
    words = [word for word in sentence.source_words if word.overlaps(found[0])]
    return Span(words[0].start, words[-1].end)
