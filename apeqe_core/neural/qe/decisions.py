"""From the networks' log-odds to underlines, omissions, a score and a risk."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.models.estimators import EstimatorSpec
from apeqe_core.neural.estimate import (
    LIKELY_EDIT,
    ErrorProbabilities,
    Estimate,
    Highlight,
    is_nameable,
    runs,
)
from apeqe_core.neural.qe.features import PairFeatures
from apeqe_core.neural.qe.questions import Question
from apeqe_core.neural.sentence import Sentence
from apeqe_core.reviewer import ReviewOptions, Sensitivity
from apeqe_core.spans import Span

_NEIGHBOUR_SHARE = 0.5
"""A word beside a doubted one needs only so much of the threshold, so that a phrase stays whole."""
_LINKED_FROM = 0.3
_BESIDE_BONUS = 0.6


@dataclass(frozen=True)
class Answers:
    """Probabilities, for the source's words and then the target's."""

    by_question: Tensor  # [words, questions]
    doubts: Tensor  # [words]: of an error of meaning, on the scale of the thresholds
    source_words: int

    @property
    def peak(self) -> float:
        """`low` and `normal` report something just if this reaches their threshold."""
        return float(self.doubts.max())


def calibrated(
    spec: EstimatorSpec, log_odds: Tensor, is_open: Tensor, source_words: int
) -> Answers:
    """A word that may not be doubted gets 0."""
    scales, shifts = torch.tensor([(one.scale, one.shift) for one in spec.calibrations]).T
    scaled = (log_odds * scales + shifts).masked_fill(~is_open[:, None], -torch.inf)
    major_errors = pooled(scaled[:, Question.MAJOR_ERROR], spec.pools_from)
    doubts = scaled[:, Question.CONTRADICTION].maximum(major_errors + spec.balance)
    return Answers(scaled.sigmoid(), doubts.sigmoid(), source_words)


def pooled(log_odds: Tensor, least: float | None) -> Tensor:
    """MT's errors are fluent, and leave a little doubt on many words rather than much on one.

    The worst word gets the sum of all odds. The others gain as far as they come near it.
    """
    if least is None or log_odds.exp().sum() <= least:
        return log_odds
    ratios = (log_odds - log_odds.max()).exp()
    return log_odds + ratios * ratios.sum().log()


def limits_for(spec: EstimatorSpec, options: ReviewOptions) -> tuple[float, float]:
    """From where an error of meaning is reported, and from where a likely edit."""
    own = spec.thresholds_for(options.pair)
    return {
        Sensitivity.LOW: (own.low, torch.inf),
        Sensitivity.NORMAL: (own.normal, spec.sure_edit or torch.inf),
        Sensitivity.HIGH: (own.normal, own.high),
    }[options.sensitivity]


def decide(
    sentence: Sentence,
    features: PairFeatures,
    answers: Answers,
    threshold: float,
    edits_from: float,
) -> Estimate:
    first, links = answers.source_words, features.alignment.cpu()
    of_meaning = answers.by_question[:, : Question.EDIT].amax(1)
    edits = answers.by_question[first:, Question.EDIT]
    omitted, wrong = (
        _doubted(own.tolist(), threshold)
        for own in (answers.doubts[:first], answers.doubts[first:])
    )
    is_wrong = torch.zeros(len(edits), dtype=torch.bool)
    for run in wrong:
        is_wrong[run.start : run.end] = True
    is_edited = edits >= edits_from
    words = edits.maximum(of_meaning[first:])

    found = []
    for run in runs((is_wrong | is_edited).tolist()):
        own = slice(run.start, run.end)
        if is_wrong[own].any():
            found.append(Highlight(run, float(of_meaning[first:][own].max())))
        else:
            found.append(Highlight(run, float(edits[own].max()), rule=LIKELY_EDIT))
    gaps = [0.0] * (len(words) + 1)
    missing: dict[int, list[Span]] = {}
    for run in omitted:
        # A source word whose rendering is underlined is not missing as well.
        if links[is_wrong, run.start : run.end].sum() < _LINKED_FROM:
            gap = _likeliest_gap(run, _gap_for(run, links), features)
            gaps[gap] = max(gaps[gap], float(of_meaning[run.start : run.end].max()))
            missing.setdefault(gap, []).extend(_named(run, sentence))
    found += [Highlight(Span(gap, gap), gaps[gap], tuple(own)) for gap, own in missing.items()]

    score = min(1.0, (float(words.sum()) + sum(gaps)) / len(words))
    risk = 1 - float((1 - answers.by_question[:, : Question.EDIT].amax(0)).prod())
    return Estimate(
        sentence,
        ErrorProbabilities(words.tolist(), gaps),
        functional.pad(links, (0, 0, 0, 1)),
        sorted(found, key=lambda highlight: highlight.words),
        score,
        risk,
        doubts=answers.doubts.tolist(),
        surprisal=features.surprisal,
    )


def _doubted(doubts: Sequence[float], threshold: float) -> list[Span]:
    stretches = runs([doubt >= threshold * _NEIGHBOUR_SHARE for doubt in doubts])
    return [run for run in stretches if max(doubts[run.start : run.end]) >= threshold]


def _gap_for(omitted: Span, links: Tensor) -> int:
    """Beside the rendering of the nearest source word that has one, and by choice before it."""
    shares, places = links.max(0)
    for distance in range(links.shape[1]):
        for neighbour, side in ((omitted.end + distance, 0), (omitted.start - 1 - distance, 1)):
            if 0 <= neighbour < links.shape[1] and shares[neighbour] >= _LINKED_FROM:
                return int(places[neighbour]) + side
    return len(links)


def _likeliest_gap(omitted: Span, beside: int, features: PairFeatures) -> int:
    """A translator that writes the target is surprised by the word that stands in their place."""
    if features.attention is None or (written := features.target.as_output) is None:
        return beside
    pull = features.attention[:, omitted.start : omitted.end].sum(1) * written[:, 0]
    merits = functional.pad(pull / pull.max().clamp(min=1e-6), (0, 1))
    merits[beside] += _BESIDE_BONUS
    return int(merits.argmax())


def _named(omitted: Span, sentence: Sentence) -> list[Span]:
    """Without the marks at its ends."""
    own = sentence.source_words[omitted.start : omitted.end]
    words = [word for word in own if is_nameable(word.of(sentence.passage.source))]
    return [Span(words[0].start, words[-1].end)] if words else []
