"""Fits an estimator's calibration and thresholds on held-out examples."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import mean

import torch
from torch import Tensor

from apeqe_core.models.estimators import ANY_LANGUAGE, Calibration, EstimatorSpec, Thresholds
from apeqe_core.neural.qe.calibration import CorrectText, fit_thresholds
from apeqe_core.neural.qe.decisions import Answers, calibrated, pooled
from apeqe_core.neural.qe.network import Network, mean_log_odds
from apeqe_core.neural.qe.questions import Question
from apeqe_core.neural.runtime.batching import batches_by_length
from training.evaluation.metrics import Scored, cuts
from training.qe.reading import Labelled
from training.recipes.estimator import ExampleSource, Labels
from training.regression import regress

_BALANCES = [step / 4 for step in range(-8, 17)]
_FEWEST_CORRECT = 120
"""Fewer passages of a kind say too little of their language to set its threshold."""
_BATCH_WORDS = 2000
_UNFITTED = Thresholds(0.9, 0.7, 0.3)


@dataclass(frozen=True)
class Judged:
    """A held-out example, with what the networks say of it."""

    source: ExampleSource
    labelled: Labelled
    log_odds: Tensor

    @property
    def pair(self) -> str:
        return "-".join(self.labelled.example.languages)

    def answers(self, spec: EstimatorSpec) -> Answers:
        stored = self.labelled.stored
        is_open = torch.cat([stored.source_words, stored.words])[:, 2].bool()
        return calibrated(spec, self.log_odds, is_open, len(stored.source_words))

    def has_error(self, question: Question) -> bool:
        return bool(self.labelled.labels[:, question].max() >= 0.5)


@torch.inference_mode()
def judge(
    networks: Sequence[Network],
    examples: Sequence[tuple[ExampleSource, Labelled]],
    specialists: Sequence[int] = (),
) -> list[Judged]:
    judged = []
    for batch in batches_by_length([len(one.labels) for _, one in examples], _BATCH_WORDS):
        found = mean_log_odds(
            networks, [examples[n][1].stored.features for n in batch], specialists
        )
        judged += [Judged(*examples[n], own) for n, own in zip(batch, found, strict=True)]
    return judged


def calibrate(
    spec: EstimatorSpec, everything: Sequence[Judged], own: Sequence[Judged]
) -> EstimatorSpec:
    """Errors' thresholds come from `own`, the pairs that the bundle serves; the rest from all."""
    spec = replace(spec, calibrations=tuple(platt_scaling(everything, one) for one in Question))
    spec = replace(spec, pools_from=_least_pooled(spec, everything))
    spec = max((replace(spec, balance=one) for one in _BALANCES), key=_recall_of(everything, spec))
    by_pair: dict[str, list[Judged]] = defaultdict(list)
    by_language: dict[str, list[int]] = defaultdict(list)
    for one in everything:
        by_pair[one.pair].append(one)
    for row, one in enumerate(own):
        by_language[one.labelled.example.languages[1]].append(row)
    peaks = [one.answers(spec).peak for one in own]
    highs = {
        pair: best_threshold(scored)
        for pair, examples in by_pair.items()
        if (scored := scored_edits(spec, examples))
    }
    # The better the MT, the lower this threshold, and today's is like the best of these pairs.
    ranked = sorted(highs.values()) or [_UNFITTED.high]
    general = replace(_UNFITTED, high=ranked[len(ranked) // 4])
    general = _fitted(peaks, own, general)
    thresholds = {ANY_LANGUAGE: general}
    for name, rows in sorted(by_language.items()):
        thresholds[name] = _fitted([peaks[n] for n in rows], [own[n] for n in rows], general)
    spec = replace(spec, thresholds=thresholds)
    for pair, high in sorted(highs.items()):
        thresholds[pair] = replace(spec.thresholds_for(pair), high=high)
    return spec


def platt_scaling(examples: Sequence[Judged], question: Question) -> Calibration:
    log_odds = torch.cat([one.log_odds[:, question] for one in examples]).double()
    labels = torch.cat([one.labelled.labels[:, question] for one in examples])
    if not (labels > 0).any():
        return Calibration()
    known = log_odds[labels >= 0]
    return Calibration(
        *regress(torch.stack([known, torch.ones_like(known)], 1), labels[labels >= 0])
    )


def scored_edits(spec: EstimatorSpec, examples: Sequence[Judged]) -> Scored:
    scored: Scored = []
    for one in examples:
        if Question.EDIT in one.labelled.example.questions:
            first = len(one.labelled.stored.source_words)
            chances = one.answers(spec).by_question[first:, Question.EDIT].tolist()
            scored += zip(
                chances, (one.labelled.labels[first:, Question.EDIT] > 0).tolist(), strict=True
            )
    return scored


def best_threshold(scored: Scored) -> float:
    """The mean of those whose MCC is nearly the best, as the best alone is largely chance."""
    qualities = {threshold: counts.mcc for threshold, counts in cuts(scored)}
    best = max(qualities.values(), default=0.0)
    near = [threshold for threshold, mcc in qualities.items() if mcc >= best - 0.01]
    return mean(near or [_UNFITTED.high])


def _least_pooled(spec: EstimatorSpec, examples: Sequence[Judged]) -> float | None:
    """The sum of odds that only the allowed share of the MT that was rated clean exceeds."""
    rated = [one for one in examples if one.source.labels is Labels.RATINGS]
    log_odds = (one.answers(spec).by_question[:, Question.MAJOR_ERROR].logit() for one in rated)
    chances = (float(own.logsumexp(0).sigmoid()) for own in log_odds)
    if not (texts := _correct_texts(chances, rated)):
        return None
    least = fit_thresholds(texts, _UNFITTED).normal
    return least / (1 - least) if least < 1 else None


def _fitted(peaks: Iterable[float], examples: Sequence[Judged], start: Thresholds) -> Thresholds:
    texts = _correct_texts(peaks, examples)
    return fit_thresholds(texts, start) if texts else start


def _correct_texts(peaks: Iterable[float], examples: Sequence[Judged]) -> list[CorrectText]:
    kinds: dict[ExampleSource, list[float]] = defaultdict(list)
    for peak, one in zip(peaks, examples, strict=True):
        if one.labelled.example.is_correct:
            kinds[one.source].append(peak)
    return [
        (own, _with_margin(source.false_alarms, len(own)))
        for source, own in kinds.items()
        if source.false_alarms and len(own) >= _FEWEST_CORRECT
    ]


def _with_margin(share: float, passages: int) -> float:
    """Less a standard error, as a few hundred passages often flatter their language."""
    return max(share - math.sqrt(share * (1 - share) / passages), 0.0)


def _recall_of(
    examples: Sequence[Judged], spec: EstimatorSpec
) -> Callable[[EstimatorSpec], tuple[float, float]]:
    """The share of contradictions that a balance finds, plus that of major errors."""
    answers = [one.answers(spec) for one in examples]
    contradictions = torch.stack([one.by_question[:, 0].max() for one in answers]).logit()
    major_errors = torch.stack(
        [pooled(one.by_question[:, 1].logit(), spec.pools_from).max() for one in answers]
    )
    wrong = [torch.tensor([one.has_error(q) for one in examples]) for q in list(Question)[:2]]

    def recall(spec: EstimatorSpec) -> tuple[float, float]:
        peaks = contradictions.maximum(major_errors + spec.balance).sigmoid()
        is_found = peaks >= _fitted(peaks.tolist(), examples, _UNFITTED).normal
        found = sum(float(is_found[own].float().mean()) for own in wrong if own.any())
        return found, -abs(spec.balance)

    return recall
