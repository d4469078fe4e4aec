"""What any estimator makes of a passage, and how that is put to the translator."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Protocol

from torch import Tensor

from apeqe_core.alignment import Tags
from apeqe_core.findings import Finding, Kind, Suggestion
from apeqe_core.neural.ape.ensemble import Encoded
from apeqe_core.neural.sentence import Sentence
from apeqe_core.reviewer import Passage, ReviewOptions, ShouldStop
from apeqe_core.spans import OBJECT, Span

LIKELY_EDIT = "likely-edit"
_LINKED_FROM = 0.25
"""The share of a word's links from which a source word is named as the one it renders."""
_QUOTED_LENGTH = 60


@dataclass(frozen=True, slots=True)
class ErrorProbabilities:
    """Probabilities of being wrong. Gap `i` lies before word `i`, and one more ends the text."""

    words: list[float]
    gaps: list[float]


@dataclass(frozen=True, slots=True)
class Highlight:
    words: Span
    """By index. Empty for a gap."""
    confidence: float
    missing: tuple[Span, ...] = ()
    """The source's words that a gap lacks, if they are known."""
    is_hunch: bool = False
    """Whether it rests on a count of negations. A wrong fix would then reverse the meaning."""
    rule: str = ""

    def place(self, sentence: Sentence) -> Span:
        """In the target's code points. A gap lies at the end of the word before it."""
        end = sentence.words[self.words.end - 1].end if self.words.end else 0
        is_gap = self.words.start == self.words.end
        return Span(end if is_gap else sentence.words[self.words.start].start, end)


@dataclass(frozen=True)
class Estimate:
    sentence: Sentence
    probabilities: ErrorProbabilities
    links: Tensor  # [words and an end mark, source words]: how much a word renders each
    highlights: Sequence[Highlight]
    score: float
    risk: float = 0.0
    """These two are as in a `Review`."""
    beam: Sequence[Tags] = ()
    """The tags by each of the tagging ensemble's post-edits, if it has run, the best first."""
    doubts: Sequence[float] = ()
    """Of an error of meaning in each word of the source and then of the target, if known."""
    surprisal: float = 0.0


class QualityEstimator(Protocol):
    def prepare(self, passage: Passage) -> Sentence: ...

    def estimate(
        self, sentences: Sequence[Sentence], options: ReviewOptions, should_stop: ShouldStop
    ) -> tuple[list[Estimate], Encoded]:
        """Also gives any members that have read the sentences, and can go on to decode."""
        ...


def runs(is_marked: Sequence[bool]) -> list[Span]:
    """The stretches of marked neighbours, by index."""
    groups = groupby(range(len(is_marked)), is_marked.__getitem__)
    return [Span(own[0], own[-1] + 1) for marked, group in groups if marked and (own := [*group])]


def highlights(probabilities: ErrorProbabilities, tags: Tags) -> list[Highlight]:
    """Neighbouring bad words make one highlight, which takes in the bad gaps that it touches."""
    words = probabilities.words
    found = [Highlight(run, max(words[run.start : run.end])) for run in runs(tags.words)]
    for index, is_bad in enumerate(tags.gaps):
        if is_bad and not any(tags.words[max(index - 1, 0) : index + 1]):
            found.append(Highlight(Span(index, index), probabilities.gaps[index]))
    return sorted(found, key=lambda highlight: highlight.words)


def describe(
    highlight: Highlight, sentence: Sentence, links: Tensor, suggestions: tuple[Suggestion, ...]
) -> Finding:
    place, passage = highlight.place(sentence), sentence.passage
    if place.start == place.end:
        sources = highlight.missing
        missed = _quote(passage.source, sources) if sources else "Something"
        kind, message = Kind.OMISSION, f"{missed} may be missing here."
    else:
        sources = linked_sources(highlight, sentence, links)
        kind, words = Kind.WORD, _quote(passage.target, [place])
        doubt = "may need rewording" if highlight.rule == LIKELY_EDIT else "may be wrong"
        rendered = _quote(passage.source, sources)
        message = f"{words} {doubt} for {rendered}." if sources else f"{words} {doubt} here."
        if rendered == words:
            message = f"{words} is left as in the source, and may need translating."
    said = highlight.confidence, message, suggestions, sources, highlight.rule
    return Finding(place.start, place.end, kind, *said)


def is_nameable(word: str) -> bool:
    return word[0].isalnum() and OBJECT not in word


def linked_sources(highlight: Highlight, sentence: Sentence, links: Tensor) -> tuple[Span, ...]:
    source = sentence.passage.source
    is_linked = (links[highlight.words.start : highlight.words.end] >= _LINKED_FROM).any(0)
    spans: list[Span] = []
    for word, linked in zip(sentence.source_words, is_linked.tolist(), strict=True):
        if linked and is_nameable(word.of(source)):
            is_next = spans and not source[spans[-1].end : word.start].strip()
            spans.append(Span(spans.pop().start if is_next else word.start, word.end))
    return tuple(spans)


def _quote(text: str, spans: Sequence[Span]) -> str:
    words = " … ".join(span.of(text) for span in spans)
    return f"“{words}”" if len(words) <= _QUOTED_LENGTH else f"“{words[:_QUOTED_LENGTH].rstrip()}…”"
