"""Word-level quality estimation's measures, with BAD as the positive class."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from apeqe_core.alignment import edit_distance
from apeqe_core.spans import Edit, apply_edits
from training.data.corpora import Triple, words_of

_FEWEST = 20
"""A precision that rests on fewer cases is taken for chance."""

Scored = list[tuple[float, bool]]
"""Probabilities, each with whether what it predicts is true."""


@dataclass(frozen=True, slots=True)
class Confusion:
    hits: int
    false_alarms: int
    misses: int
    passes: int

    @property
    def precision(self) -> float:
        return self.hits / max(self.hits + self.false_alarms, 1)

    @property
    def recall(self) -> float:
        return self.hits / max(self.hits + self.misses, 1)

    @property
    def accuracy(self) -> float:
        right = self.hits + self.passes
        return right / max(right + self.false_alarms + self.misses, 1)

    @property
    def f1_mult(self) -> float:
        errors = self.false_alarms + self.misses
        return math.prod(2 * n / max(2 * n + errors, 1) for n in (self.hits, self.passes))

    @property
    def mcc(self) -> float:
        margins = [
            r + w for r in (self.hits, self.passes) for w in (self.false_alarms, self.misses)
        ]
        agreement = self.hits * self.passes - self.false_alarms * self.misses
        return agreement / math.sqrt(max(math.prod(margins), 1))


def confusion(flagged: Iterable[bool], gold: Iterable[bool]) -> Confusion:
    counts = Counter(zip(flagged, gold, strict=True))
    return Confusion(
        counts[True, True], counts[True, False], counts[False, True], counts[False, False]
    )


def total(parts: Iterable[Confusion]) -> Confusion:
    rows = ((part.hits, part.false_alarms, part.misses, part.passes) for part in parts)
    return Confusion(*map(sum, zip(*rows, strict=True)))


def mcc_interval(sentences: Sequence[Confusion], samples: int = 1000) -> tuple[float, float]:
    """The 95% interval from a seeded bootstrap over sentences."""
    generator = random.Random(0)
    scores = sorted(
        total(generator.choices(sentences, k=len(sentences))).mcc for _ in range(samples)
    )
    return scores[samples // 40], scores[-1 - samples // 40]


def progress_of(edit: Edit, triple: Triple) -> int:
    """By how many word edits this one brings the MT closer to the post-edit. Negative: further."""
    goal = words_of(triple.pe)
    edited = words_of(apply_edits(triple.mt, [edit]))
    return edit_distance(words_of(triple.mt), goal) - edit_distance(edited, goal)


def threshold_for(precision: float, scored: Scored) -> float:
    """The lowest that is so precise. If none is, the probabilities are taken at their word."""
    return min(
        (
            threshold
            for threshold, counts in cuts(scored)
            if counts.precision >= precision and counts.hits + counts.false_alarms >= _FEWEST
        ),
        default=precision,
    )


def cuts(scored: Scored) -> Iterator[tuple[float, Confusion]]:
    """Each threshold that flags at least one more true case, from the highest down."""
    ranked = sorted(scored, key=lambda case: (-case[0], case[1]))
    positives = sum(is_true for _, is_true in ranked)
    hits = 0
    for flagged, (probability, is_true) in enumerate(ranked, 1):
        hits += is_true
        if is_true and probability > 0:
            misses = positives - hits
            yield (
                probability,
                Confusion(hits, flagged - hits, misses, len(ranked) - flagged - misses),
            )
