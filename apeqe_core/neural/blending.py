"""Blends the estimator's doubts with the tags of the ensemble that post-edits the sentence."""

import math
from collections.abc import Sequence

from apeqe_core.models.manifest import BlendSpec

_LEAST = 1e-4


def log_odds(probability: float) -> float:
    p = min(max(probability, _LEAST), 1 - _LEAST)
    return math.log(p / (1 - p))


def blended(spec: BlendSpec, doubts: Sequence[float], changed: Sequence[bool]) -> list[float]:
    """A word whose doubt is 0 may not be doubted, and stays so."""
    logits = (
        spec.bias + spec.estimator * log_odds(p) + spec.ensemble * is_changed
        for p, is_changed in zip(doubts, changed, strict=True)
    )
    return [p and (1 + math.tanh(logit / 2)) / 2 for p, logit in zip(doubts, logits, strict=True)]
