"""Fits the reranker: the chances that an edit helps and that it harms, and when to prefer one."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import torch

from apeqe_core.errors import ApeqeError
from apeqe_core.models.manifest import RerankerSpec
from apeqe_core.neural.ape.reranker import CandidateFeatures, merit
from training.regression import regress

PREFERRED_PRECISION = 0.60
"""The least share of preferred fixes that are to bring the MT closer to the post-edit."""
PREFERRED_HARM = 0.15
"""The greatest share that may take it further away."""
PREFER_FROM = 0.25
"""The least merit of a preferred fix, however well lower ones happen to do."""
OFFER_FROM = 0.08
_UNPROVEN = 0.60
_FEWEST = 20

LabelledCandidates = Sequence[Sequence[tuple[CandidateFeatures, int]]]
"""Each finding's edits, with how many word edits closer to the post-edit they come."""


def fit_reranker(findings: LabelledCandidates, extra: LabelledCandidates = ()) -> RerankerSpec:
    spec = fit_models([*findings, *extra])
    best = [max((merit(spec, facts), step) for facts, step in found) for found in findings]
    least = least_safe_merit(best, PREFERRED_PRECISION, PREFERRED_HARM)
    return replace(spec, prefer_from=max(PREFER_FROM, least))


def fit_models(findings: LabelledCandidates) -> RerankerSpec:
    """One that prefers nothing yet."""
    cases = [case for finding in findings for case in finding]
    if not cases:
        raise ApeqeError("the model proposes no edit on the held-out triples: more are needed")
    names = list(cases[0][0])
    x = torch.tensor([[facts[name] for name in names] for facts, _ in cases], dtype=torch.float64)
    steps = x.new_tensor([step for _, step in cases])
    helps, harms = (dict(zip(names, regress(x, y), strict=True)) for y in (steps > 0, steps < 0))
    return RerankerSpec(helps, OFFER_FROM, 1.0, harms if (steps < 0).any() else {})


def least_safe_merit(
    edits: Sequence[tuple[float, int]], helpful: float, harmful: float, fewest: int = _FEWEST
) -> float:
    """From which at least the one share of the edits helps, and at most the other harms."""
    least, helped, harmed, count = _UNPROVEN, 0, 0, 0
    for own, equals in groupby(sorted(edits, reverse=True), lambda edit: edit[0]):
        for _, step in equals:
            helped, harmed, count = helped + (step > 0), harmed + (step < 0), count + 1
        is_safe = helped >= helpful * count and harmed <= harmful * count
        least = own if is_safe and count >= fewest else least
    return least
