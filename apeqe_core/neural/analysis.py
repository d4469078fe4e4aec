"""What any model makes of a passage, and how a bundle's thresholds turn that into tags."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from torch import Tensor

from apeqe_core.alignment import Tags
from apeqe_core.models.manifest import Manifest
from apeqe_core.neural.estimator import Doubts
from apeqe_core.neural.highlights import Highlight
from apeqe_core.neural.inputs import Sentence
from apeqe_core.neural.judge import Evidence
from apeqe_core.reviewer import Passage, Reviewer, ReviewOptions, Sensitivity, ShouldStop, never
from apeqe_core.spans import Edit

_PRIOR_WORDS = 4
"""A short sentence's mean says little, so as many words more vote for the fixed threshold."""


@dataclass(frozen=True)
class Analysis:
    """All that the models make of a passage, before the judge has chosen among the edits."""

    sentence: Sentence
    doubts: Doubts
    links: Tensor
    candidates: dict[Highlight, list[tuple[Edit, Evidence]]]
    beam: Sequence[Tags] = ()
    """The tags by each of the tagging ensemble's post-edits, if it has run, the best first."""


class Analyser(Reviewer, Protocol):
    manifest: Manifest

    def analyse(
        self, passages: Sequence[Passage], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> Iterator[tuple[int, Analysis]]:
        """Each passage's index and analysis, the shortest first."""
        ...


def tags_by_threshold(manifest: Manifest, doubts: Doubts, options: ReviewOptions) -> Tags:
    for_words = manifest.pair_thresholds.get(options.pair or "", manifest.word_thresholds)
    word_from = getattr(for_words, options.sensitivity)
    if options.sensitivity is Sensitivity.NORMAL and len(doubts.words) <= manifest.short_words:
        word_from = for_words.low
    if options.sensitivity is Sensitivity.HIGH and manifest.high_contrast:
        votes = manifest.high_contrast * sum(doubts.words) + _PRIOR_WORDS * word_from
        word_from = min(word_from, votes / (len(doubts.words) + _PRIOR_WORDS))
    gap_from = getattr(manifest.gap_thresholds, options.sensitivity)
    return Tags(
        tuple(p >= word_from for p in doubts.words), tuple(p >= gap_from for p in doubts.gaps)
    )


def segment_score(manifest: Manifest, doubts: Doubts) -> float:
    """A likely omission counts as a word to edit, or a lost negation would sort last."""
    gaps = [p for p in doubts.gaps if p >= manifest.gap_thresholds.normal]
    return min(1.0, (sum(doubts.words) + sum(gaps)) / max(len(doubts.words), 1))
