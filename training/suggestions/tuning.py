"""Which members help the translator to tell good edits from bad, and with what weights."""

import math
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.models.estimators import TRANSLATOR
from training.regression import regress
from training.suggestions.collection import Judged

_FOLDS = 5
_JOINT = "gain", "cost", "lead in gain"
_LEAST_GAIN = 0.02
"""The share of the loss that a member must save, for the time and the download that it costs."""
_LEAST_WEIGHT = 0.05


@dataclass(frozen=True)
class Tuning:
    weights: dict[str, float]
    """Of the members that are kept. The translator has the rest."""
    losses: dict[str, float]
    """The cross-validated log loss with the translator alone, with each member, and with all."""


def tune_members(findings: Sequence[Judged], names: Sequence[str]) -> Tuning:
    """Adds the best member for as long as one saves enough. All have sought the `findings`."""
    losses = {TRANSLATOR: _loss(findings, names), "all": _loss(findings, ())}
    losses |= {name: _loss(findings, set(names) - {name}) for name in names}
    kept: list[str] = []
    best = losses[TRANSLATOR]
    while others := [name for name in names if name not in kept]:
        loss, name = min((_loss(findings, set(others) - {name}), name) for name in others)
        if loss > best * (1 - _LEAST_GAIN):
            break
        best = losses[" and ".join([*kept, name])] = loss
        kept.append(name)
    shares = _shares(findings, [TRANSLATOR, *kept])[1:] if kept else []
    return Tuning(dict(zip(kept, shares, strict=True)), {k: round(v, 4) for k, v in losses.items()})


def _loss(findings: Sequence[Judged], left_out: Collection[str]) -> float:
    """Of the chances that an edit helps and that it harms."""
    cases = [
        (one.case.triple.source, _by_voice(facts, one, left_out), step)
        for one in findings
        for facts, step in one.edits
    ]
    names = sorted(cases[0][1])
    x = torch.tensor(
        [[facts[name] for name in names] for _, facts, _ in cases], dtype=torch.float64
    )
    steps = torch.tensor([step for *_, step in cases])
    folds = torch.tensor([zlib.crc32(source.encode()) % _FOLDS for source, *_ in cases])
    total = 0.0
    for is_true in (steps > 0, steps < 0):
        for is_held in (folds == fold for fold in range(_FOLDS)):
            logits = x[is_held] @ x.new_tensor(regress(x[~is_held], is_true[~is_held]))
            truth = is_true[is_held].double()
            total += float(
                functional.binary_cross_entropy_with_logits(logits, truth, reduction="sum")
            )
    return total / len(cases)


def _by_voice(
    facts: dict[str, float], found: Judged, left_out: Collection[str]
) -> dict[str, float]:
    """Without what all voices have a part in, but with each one's lead over the other edits."""
    dropped = {*_JOINT, *(f"gain {name}" for name in left_out)}
    own = {name: value for name, value in facts.items() if name not in dropped}
    for name in [name for name in own if name.startswith("gain ")]:
        rivals = [other[name] for other, _ in found.edits if other is not facts]
        own[f"lead in {name}"] = own[name] - max([0.0, *rivals])
    return own


def _shares(findings: Sequence[Judged], voices: Sequence[str]) -> list[float]:
    """The log-linear weights under which an edit that helps outscores one that does not."""

    def gains(facts: dict[str, float]) -> Tensor:
        squashed = (facts[f"gain {voice}"] for voice in voices)
        return torch.tensor([math.copysign(math.expm1(abs(own)), own) for own in squashed])

    rivals = [
        [(torch.zeros(len(voices)), 0)] + [(gains(f), s) for f, s in one.edits] for one in findings
    ]
    leads = torch.stack([a - b for own in rivals for a, s in own for b, t in own if s > t]).double()
    weights = torch.tensor(regress(leads, torch.ones(len(leads)))).clamp(min=0)
    weights = (weights / weights.sum().clamp(min=1e-9)).clamp(min=_LEAST_WEIGHT)
    return [round(float(weight), 2) for weight in weights / weights.sum()]
