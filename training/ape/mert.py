"""Minimum error rate training's search (Och 2003): the best weights for lists of outputs.

Along a line through the weights, each output's score is a straight line too. So a sentence's best
output changes at few points, and the corpus's score can be had exactly for every stretch between.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from training.evaluation.measures import Vector

Quality = Callable[[Vector], float]
"""From counts that are summed over the corpus. Higher is better."""

_RANDOM_DIRECTIONS = 10
_MOST_STEPS = 30
_SLIVER = 1e-9
"""Rounding leaves so narrow a stretch where several lines cross at one point."""
_REACH = 0.5
"""How far one round may move the weights, in sum. The lists say little of what lies beyond."""


@dataclass(frozen=True)
class Candidates:
    """One sentence's outputs."""

    scores: Vector  # [outputs, members]
    counts: Vector  # [outputs, what the metric counts]


def normalised(weights: Vector) -> Vector:
    return weights / float(np.abs(weights).sum())


def quality_at(lists: Sequence[Candidates], weights: Vector, quality: Quality) -> float:
    return quality(np.sum([one.counts[(one.scores @ weights).argmax()] for one in lists], 0))


def optimise(lists: Sequence[Candidates], start: Vector, quality: Quality, seed: int) -> Vector:
    """Steps along the best of the axes and some random lines, until none gains."""
    generator, size = np.random.default_rng(seed), len(start)
    weights = start = normalised(start)
    best = quality_at(lists, weights, quality)
    for _ in range(_MOST_STEPS):
        directions = [
            *np.eye(size),
            *map(normalised, generator.normal(size=(_RANDOM_DIRECTIONS, size))),
        ]
        found = [(line_search(lists, weights, way, quality, _REACH / 2), way) for way in directions]
        moves = [(score, normalised(weights + step * way)) for (step, score), way in found]
        near = [move for move in moves if np.abs(move[1] - start).sum() <= _REACH]
        score, moved = max(near, key=lambda move: move[0], default=(best, weights))
        if score <= best:
            break
        best, weights = score, moved
    return weights


def line_search(
    lists: Sequence[Candidates], weights: Vector, direction: Vector, quality: Quality, reach: float
) -> tuple[float, float]:
    """The step of at most `reach` that scores best, in the middle of its stretch, and its score."""
    counts = np.zeros(lists[0].counts.shape[1])
    turns: list[tuple[float, Vector]] = [(reach, counts)]
    for one in lists:
        before = np.zeros_like(counts)
        for start, output in _upper_envelope(one.scores @ weights, one.scores @ direction):
            if start < reach:
                turns.append((max(start, -reach), one.counts[output] - before))
                before = one.counts[output]
    turns.sort(key=lambda turn: turn[0])
    stretches, left = [], -reach
    for point, changes in groupby(turns, key=lambda turn: turn[0]):
        if point > left + _SLIVER:
            stretches.append(((left + point) / 2, quality(counts)))
        left, counts = point, counts + np.sum([change for _, change in changes], 0)
    return max(stretches, key=lambda stretch: (stretch[1], -abs(stretch[0])))


def _upper_envelope(heights: Vector, slopes: Vector) -> list[tuple[float, int]]:
    """The lines that are ever on top, from left to right, each with where it gets there."""
    lines = sorted(zip(slopes.tolist(), heights.tolist(), range(len(slopes)), strict=True))
    envelope: list[tuple[float, float, float, int]] = []
    for slope, height, index in lines:
        start = -np.inf
        while envelope:
            since, last_slope, last_height, _ = envelope[-1]
            start = (last_height - height) / (slope - last_slope) if slope > last_slope else -np.inf
            if start > since:
                break
            envelope.pop()
        envelope.append((start, slope, height, index))
    return [(start, index) for start, _, _, index in envelope]
