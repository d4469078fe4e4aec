"""The reranker of verified edits, and the merit from which one is preferred."""

from collections.abc import Sequence
from dataclasses import replace

from apeqe_core.models.manifest import RerankerSpec
from apeqe_core.neural.ape.reranker import merit
from training.ape.reranker import PREFER_FROM, fit_models, least_safe_merit
from training.suggestions.collection import Judged

_FEWEST = 10
"""Real MT has few edits of high merit."""


def fit_verifier(findings: Sequence[Judged]) -> RerankerSpec:
    """The threshold is the lowest at which each source's bounds hold."""
    spec, least = fit_models([one.edits for one in findings]), PREFER_FROM
    for source in {one.case.source for one in findings}:
        best = [
            max((merit(spec, facts), step) for facts, step in one.edits)
            for one in findings
            if one.case.source == source
        ]
        if source.least_helpful:
            least = max(
                least, least_safe_merit(best, source.least_helpful, source.most_harmful, _FEWEST)
            )
    return replace(spec, prefer_from=least)
