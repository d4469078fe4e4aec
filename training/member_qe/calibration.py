"""Fits a member estimator's thresholds and blend on held-out triples."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import torch

from apeqe_core.models.estimators import BlendSpec, Thresholds
from apeqe_core.neural.estimate import Estimate
from apeqe_core.neural.member_qe.blending import blended, features
from apeqe_core.neural.member_qe.estimator import MemberEstimator
from apeqe_core.neural.model import Model
from apeqe_core.reviewer import ReviewOptions, Tagger
from training.ape.calibration import analyse
from training.data.corpora import Triple, gaps_between
from training.data.labels import labels_of
from training.evaluation.metrics import Scored, cuts, threshold_for
from training.recipes.members import NORMAL_PRECISION
from training.regression import regress

LOW_PRECISION = 0.75
GAP_PRECISION = 0.50
"""At `normal`. A lost word, such as a negation, costs more than most wrong ones."""


def calibrate(
    model: Model, triples: Sequence[Triple], precision: float, for_blend: Sequence[Triple] = ()
) -> None:
    """Sets the model's thresholds. With triples `for_blend`, those fit a blend and set them."""
    words, gaps = _fit_blend(model, for_blend) if for_blend else scored_tags(model, triples)
    high_by = "f1_mult" if model.manifest.is_research else "mcc"
    for_words = fit_thresholds(words, high_by, precision)
    _change(
        model,
        word_thresholds=for_words,
        gap_thresholds=fit_thresholds(gaps, precision=GAP_PRECISION),
    )


def scored_tags(model: Model, triples: Sequence[Triple]) -> tuple[Scored, Scored]:
    """The triples' tokens, and their gaps."""
    return _scored(_estimates(model, triples, Tagger.ESTIMATOR, "thresholds"))


def _change(model: Model, **changes: Any) -> None:
    assert isinstance(model.estimator, MemberEstimator)
    model.estimator.spec = replace(model.estimator.spec, **changes)
    model.manifest = replace(model.manifest, member_estimator=model.estimator.spec)


def _estimates(
    model: Model, triples: Sequence[Triple], tagger: Tagger, name: str
) -> list[tuple[Triple, Estimate]]:
    analysed = analyse(model, triples, ReviewOptions(tagger=tagger, suggest=False), name)
    return [(triple, analysis.estimate) for triple, analysis in analysed]


def _fit_blend(model: Model, triples: Sequence[Triple]) -> tuple[Scored, Scored]:
    """Gives the model a blend, and scores the triples by it without decoding them again."""
    _change(model, blend=None)
    analysed = _estimates(model, triples, Tagger.APE, "blend")
    rows = [row for _, one in analysed for row in features(one.probabilities, one.beam)]
    truths = torch.cat([labels_of(one.sentence, [triple])[:-1, 0] for triple, one in analysed])
    blend = BlendSpec(*regress(torch.tensor(rows).double(), truths))
    _change(model, blend=blend)
    return _scored(
        (triple, replace(one, probabilities=blended(blend, one.probabilities, one.beam)))
        for triple, one in analysed
    )


def _scored(analysed: Iterable[tuple[Triple, Estimate]]) -> tuple[Scored, Scored]:
    words: Scored = []
    gaps: Scored = []
    for triple, estimate in analysed:
        own, probabilities = estimate.sentence.words, estimate.probabilities
        for token, is_bad in zip(triple.tokens, triple.tags.words, strict=True):
            inside = [
                p for word, p in zip(own, probabilities.words, strict=True) if word.overlaps(token)
            ]
            words.append((max(inside, default=0.0), is_bad))
        for gap, p in zip(gaps_between(own, len(triple.mt)), probabilities.gaps, strict=True):
            gaps.append((p, any(map(gap.touches, triple.bad_gaps()))))
    return words, gaps


def fit_thresholds(
    scored: Scored, high_by: str = "mcc", precision: float = NORMAL_PRECISION
) -> Thresholds:
    qualities = ((getattr(counts, high_by), threshold) for threshold, counts in cuts(scored))
    _, high = max(qualities, default=(None, precision))
    normal = max(high, threshold_for(precision, scored))
    return Thresholds(max(normal, threshold_for(LOW_PRECISION, scored)), normal, high)
