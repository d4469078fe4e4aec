"""How a bundle's thresholds turn probabilities into tags, and into a segment's score."""

from apeqe_core.alignment import Tags
from apeqe_core.models.estimators import MemberEstimatorSpec
from apeqe_core.neural.estimate import ErrorProbabilities
from apeqe_core.reviewer import ReviewOptions, Sensitivity

_PRIOR_WORDS = 4
"""A short sentence's mean says little, so as many words more vote for the fixed threshold."""


def tags_by_threshold(
    spec: MemberEstimatorSpec, probabilities: ErrorProbabilities, options: ReviewOptions
) -> Tags:
    for_words = spec.pair_thresholds.get(options.pair or "", spec.word_thresholds)
    word_from = getattr(for_words, options.sensitivity)
    if options.sensitivity is Sensitivity.NORMAL and len(probabilities.words) <= spec.short_words:
        word_from = for_words.low
    if options.sensitivity is Sensitivity.HIGH and spec.high_contrast:
        votes = spec.high_contrast * sum(probabilities.words) + _PRIOR_WORDS * word_from
        word_from = min(word_from, votes / (len(probabilities.words) + _PRIOR_WORDS))
    gap_from = getattr(spec.gap_thresholds, options.sensitivity)
    return Tags(
        tuple(p >= word_from for p in probabilities.words),
        tuple(p >= gap_from for p in probabilities.gaps),
    )


def segment_score(spec: MemberEstimatorSpec, probabilities: ErrorProbabilities) -> float:
    """A likely omission counts as a word to edit, or a lost negation would sort last."""
    gaps = [p for p in probabilities.gaps if p >= spec.gap_thresholds.normal]
    return min(1.0, (sum(probabilities.words) + sum(gaps)) / max(len(probabilities.words), 1))
