"""Decides which candidates are offered, and which one is sure enough to be preferred."""

import math
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from apeqe_core.findings import Suggestion
from apeqe_core.models.manifest import MemberSpec, RerankerSpec
from apeqe_core.neural.ape.candidates import Candidate
from apeqe_core.neural.sentence import Sentence
from apeqe_core.spans import Edit
from apeqe_core.text.words import word_spans

MAX_SUGGESTIONS = 3

CandidateFeatures = dict[str, float]


def candidate_features(
    candidate: Candidate,
    rivals: Sequence[Candidate],
    sentence: Sentence,
    word_errors: Sequence[float],
    gap_errors: Sequence[float],
    members: Sequence[MemberSpec],
) -> CandidateFeatures:
    """What is known of a candidate, by name. `rivals` are all those for the same finding.

    The errors are the estimator's probabilities.
    """
    edit = candidate.edit
    old, new = edit.of(sentence.passage.target), edit.text
    replaced = [
        p for word, p in zip(sentence.words, word_errors, strict=True) if word.overlaps(edit)
    ]
    gap = gap_errors[sum(word.end <= edit.start for word in sentence.words)]
    growth = len(word_spans(new)) - len(word_spans(old))

    def total(one: Candidate) -> float:
        return sum(m.weight * gain for m, gain in zip(members, one.gains, strict=True))

    runner_up = max([0.0, *(total(rival) for rival in rivals if rival is not candidate)])
    doubt = min(max(max(replaced, default=gap), 0.01), 0.99)
    return {
        "bias": 1.0,
        **{
            f"cost {m.name}": math.log(cost + 0.02)
            for m, cost in zip(members, candidate.costs, strict=True)
        },
        **{f"gain {m.name}": squash(g) for m, g in zip(members, candidate.gains, strict=True)},
        "lag": squash(max(map(total, rivals)) - total(candidate)),
        "lead": squash(total(candidate) - runner_up),
        "least doubt": min(replaced, default=gap),
        "most doubt": math.log(doubt / (1 - doubt)),
        "expected gain": sum(p - 0.5 for p in replaced),
        "insertion": float(not replaced),
        "words replaced": math.log1p(len(replaced)),
        "words added": math.log1p(max(growth, 0)),
        "words dropped": math.log1p(max(-growth, 0)),
        "deletion": float(not new),
        "likeness": SequenceMatcher(None, old.lower(), new.lower()).ratio(),
    }


def squash(nats: float) -> float:
    return math.copysign(math.log1p(abs(nats)), nats)


def chance(spec: RerankerSpec, facts: CandidateFeatures) -> float:
    """The probability that the edit moves the target closer to a human's post-edit."""
    return _probability(spec.weights, facts)


def merit(spec: RerankerSpec, facts: CandidateFeatures) -> float:
    """Its `chance`, less the probability that it moves the target further away."""
    harm = _probability(spec.harm_weights, facts) if spec.harm_weights else 0.0
    return chance(spec, facts) - harm


def _probability(weights: Mapping[str, float], facts: CandidateFeatures) -> float:
    logit = sum(weights.get(name, 0.0) * value for name, value in facts.items())
    return (1 + math.tanh(logit / 2)) / 2


def rerank(
    spec: RerankerSpec, candidates: Sequence[tuple[Edit, CandidateFeatures]]
) -> tuple[Suggestion, ...]:
    """By merit. Only the first, and the members' own favourite, may be long shots."""
    ranked = sorted(
        (
            (merit(spec, facts), edit, chance(spec, facts), facts.get("lag") == 0)
            for edit, facts in candidates
            if chance(spec, facts) >= spec.offer_from
        ),
        reverse=True,
    )
    return tuple(
        Suggestion(edit.start, edit.end, edit.text, not rank and worth >= spec.prefer_from)
        for rank, (worth, edit, odds, is_favourite) in enumerate(ranked[:MAX_SUGGESTIONS])
        if not rank or is_favourite or odds >= 2 * spec.offer_from
    )
