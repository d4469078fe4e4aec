"""Thresholds from what an estimator says of correct translations."""

import math
from collections.abc import Sequence
from dataclasses import replace

from apeqe_core.models.estimators import Thresholds

_LOW_SHARE = 0.25
"""`low` raises so many of `normal`'s false alarms."""
_LEAST = 0.05
"""What is less likely than this is not worth an underline, however few false alarms it brings."""

CorrectText = tuple[Sequence[float], float]
"""Passages of one kind, each by its `Answers.peak`, and the share of them that may be flagged."""


def fit_thresholds(texts: Sequence[CorrectText], start: Thresholds) -> Thresholds:
    """The lowest that keep every kind of text within its share. `high` stays."""
    low, normal = (
        max(_above(peaks, share * factor) for peaks, share in texts) for factor in (_LOW_SHARE, 1)
    )
    return replace(start, low=low, normal=normal)


def _above(peaks: Sequence[float], share: float) -> float:
    """Halfway between the last passage that may be flagged, and the first that may not."""
    ranked = [1.0, *sorted(peaks, reverse=True), 0.0]
    allowed = math.floor(share * len(peaks))
    return max((ranked[allowed] + ranked[allowed + 1]) / 2, _LEAST)
