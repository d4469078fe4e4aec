"""Blends the estimator's doubts with the tags of the ensemble that post-edits the sentence."""

import math
from collections.abc import Sequence
from dataclasses import astuple

from apeqe_core.alignment import Tags
from apeqe_core.models.manifest import BlendSpec

_LEAST = 1e-4

Features = tuple[float, float, float, float]
"""Of a word, in the order of a blend's weights."""


def features(doubts: Sequence[float], beam: Sequence[Tags]) -> list[Features]:
    """`beam` has the tags that follow from each of the ensemble's post-edits, the best first."""
    votes = zip(*(tags.words for tags in beam), strict=True)
    return [
        (1.0, _log_odds(p), float(own[0]), sum(own) / len(own))
        for p, own in zip(doubts, votes, strict=True)
    ]


def blended(spec: BlendSpec, doubts: Sequence[float], beam: Sequence[Tags]) -> list[float]:
    """A word whose doubt is 0 may not be doubted, and stays so."""
    logits = (
        sum(weight * value for weight, value in zip(astuple(spec), own, strict=True))
        for own in features(doubts, beam)
    )
    return [p and (1 + math.tanh(logit / 2)) / 2 for p, logit in zip(doubts, logits, strict=True)]


def _log_odds(probability: float) -> float:
    p = min(max(probability, _LEAST), 1 - _LEAST)
    return math.log(p / (1 - p))
