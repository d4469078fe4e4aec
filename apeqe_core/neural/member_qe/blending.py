"""Blends the estimator's probabilities with the tags that follow from whole post-edits."""

import math
from collections.abc import Sequence
from dataclasses import astuple, replace

from apeqe_core.alignment import Tags
from apeqe_core.models.estimators import BlendSpec
from apeqe_core.neural.estimate import ErrorProbabilities

_LEAST = 1e-4

Features = tuple[float, float, float, float]
"""Of a word, in the order of a blend's weights."""


def features(probabilities: ErrorProbabilities, beam: Sequence[Tags]) -> list[Features]:
    """`beam` has the tags that follow from each of the ensemble's post-edits, the best first."""
    votes = zip(*(tags.words for tags in beam), strict=True)
    return [
        (1.0, _log_odds(p), float(own[0]), sum(own) / len(own))
        for p, own in zip(probabilities.words, votes, strict=True)
    ]


def blended(
    spec: BlendSpec, probabilities: ErrorProbabilities, beam: Sequence[Tags]
) -> ErrorProbabilities:
    """A word whose doubt is 0 may not be doubted, and stays so."""
    weights = astuple(spec)
    logits = (
        sum(weight * value for weight, value in zip(weights, own, strict=True))
        for own in features(probabilities, beam)
    )
    pairs = zip(probabilities.words, logits, strict=True)
    return replace(
        probabilities, words=[p and (1 + math.tanh(logit / 2)) / 2 for p, logit in pairs]
    )


def _log_odds(probability: float) -> float:
    p = min(max(probability, _LEAST), 1 - _LEAST)
    return math.log(p / (1 - p))
