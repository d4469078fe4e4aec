"""From probabilities to the stretches that get an underline, and what is said of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from torch import Tensor

from apeqe_core.alignment import Tags
from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.neural.qe.estimator import ErrorProbabilities
from apeqe_core.neural.sentence import Sentence
from apeqe_core.spans import OBJECT, Span

_LINKED_FROM = 0.25
"""The share of a word's attention from which a source word is named as the one it renders."""
_MISSED_FROM, _UNREAD_BELOW = 0.15, 0.08
"""Chosen by deleting words from MLQE-PE dev, whose alignments say what should then be missed."""
_QUOTED_LENGTH = 60


@dataclass(frozen=True, slots=True)
class Highlight:
    words: Span
    """By index. Empty for a gap."""
    confidence: float
    is_hunch: bool = False
    """Whether it rests on a count of negations. A wrong fix would then reverse the meaning."""

    def place(self, sentence: Sentence) -> Span:
        """In the target's code points. A gap lies at the end of the word before it."""
        end = sentence.words[self.words.end - 1].end if self.words.end else 0
        is_gap = self.words.start == self.words.end
        return Span(end if is_gap else sentence.words[self.words.start].start, end)


def without_closed_words(
    sentence: Sentence, probabilities: ErrorProbabilities
) -> ErrorProbabilities:
    """Clears the words that the model may not doubt."""
    words = [p * word.is_open for word, p in zip(sentence.words, probabilities.words, strict=True)]
    return ErrorProbabilities(words, probabilities.gaps)


def highlights(probabilities: ErrorProbabilities, tags: Tags) -> list[Highlight]:
    """Neighbouring bad words make one highlight, which takes in the bad gaps that it touches."""
    found = []
    for is_bad, group in groupby(range(len(tags.words)), tags.words.__getitem__):
        if is_bad:
            run = list(group)
            found.append(
                Highlight(Span(run[0], run[-1] + 1), max(probabilities.words[i] for i in run))
            )
    for index, is_bad in enumerate(tags.gaps):
        if is_bad and not any(tags.words[max(index - 1, 0) : index + 1]):
            found.append(Highlight(Span(index, index), probabilities.gaps[index]))
    return sorted(found, key=lambda highlight: highlight.words)


def describe(
    highlight: Highlight,
    sentence: Sentence,
    links: Tensor,
    suggestions: tuple[Suggestion, ...],
    negation: re.Pattern[str] | None,
) -> Finding:
    """Where the pair's `negation` is not known, an omission names no source words."""
    place = highlight.place(sentence)
    if place.start == place.end:
        sources: tuple[Span, ...] = ()
        if negation:
            sources = _missed_sources(highlight.words.start, sentence, links)
            lost = _lost_negation(sentence, negation)
            if lost and not any(map(lost.overlaps, sources)):
                sources = (lost,)
        missed = _quote(sentence.passage.source, sources) if sources else "Something"
        kind, message = Kind.OMISSION, f"{missed} may be missing here."
    else:
        sources = _linked_sources(highlight, sentence, links)
        kind, words = Kind.WORD, _quote(sentence.passage.target, [place])
        message = f"{words} may be wrong here."
        if sources:
            rendered = _quote(sentence.passage.source, sources)
            message = f"{words} may be wrong for {rendered}."
            if rendered == words:
                message = f"{words} is left as in the source, and may need translating."
    return Finding(
        place.start, place.end, kind, highlight.confidence, message, suggestions, sources
    )


def _linked_sources(highlight: Highlight, sentence: Sentence, links: Tensor) -> tuple[Span, ...]:
    source = sentence.passage.source
    is_linked = (links[highlight.words.start : highlight.words.end] >= _LINKED_FROM).any(0)
    spans: list[Span] = []
    for word, linked in zip(sentence.source_words, is_linked.tolist(), strict=True):
        if linked and _is_nameable(word.of(source)):
            is_next = spans and not source[spans[-1].end : word.start].strip()
            spans.append(Span(spans.pop().start if is_next else word.start, word.end))
    return tuple(spans)


def _missed_sources(gap: int, sentence: Sentence, links: Tensor) -> tuple[Span, ...]:
    """The source word that the model looks for at the gap and nowhere else, if there is one.

    Its neighbours that nothing renders come with it.
    """
    words, received = sentence.source_words, links.sum(0)
    sought = (links[gap] * (1 - (received - links[gap]))).tolist()
    nameable = {n for n, word in enumerate(words) if _is_nameable(word.of(sentence.passage.source))}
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


def _is_nameable(word: str) -> bool:
    return word[0].isalnum() and OBJECT not in word


def _quote(text: str, spans: Sequence[Span]) -> str:
    words = " … ".join(span.of(text) for span in spans)
    return f"“{words}”" if len(words) <= _QUOTED_LENGTH else f"“{words[:_QUOTED_LENGTH].rstrip()}…”"
