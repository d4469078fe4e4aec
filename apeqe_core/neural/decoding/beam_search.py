"""Beam search on the CPU. Shapes are named in `decoder`."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import torch

from apeqe_core.errors import Stopped
from apeqe_core.neural.decoding.state import DecoderState
from apeqe_core.reviewer import ShouldStop, never


@dataclass(frozen=True, slots=True)
class Goal:
    """What is wanted for one sentence."""

    max_steps: int
    avoid: tuple[int, ...] = ()
    """No hypothesis may begin with all of these pieces. Soon after them hypotheses stop branching,
    so that the beam stays filled with different ways around them."""


@dataclass(frozen=True, slots=True)
class Hypothesis:
    pieces: tuple[int, ...]
    score: float
    parts: tuple[float, ...] = ()
    """The members' own scores, of which `score` is the weighted sum."""
    is_complete: bool = False

    @property
    def mean_score(self) -> float:
        return self.score / len(self.pieces)


def beam_search(
    state: DecoderState, goals: Sequence[Goal], width: int, should_stop: ShouldStop = never
) -> list[list[Hypothesis]]:
    """Up to `width` hypotheses for each goal, the best mean score first."""
    beams = [[Hypothesis((), 0.0)] for _ in goals]
    active, special = list(range(len(goals))), state.ensemble.special
    while True:
        if should_stop():
            raise Stopped
        scores = state.next_scores()
        scores[..., special.pad] = -torch.inf
        # One more than fit in the beam, as one may have to be avoided.
        best = scores.topk(width + 1)
        steps = torch.cat([best.values[..., None], state.itemise(best.indices)], -1).tolist()
        best_pieces = best.indices.tolist()
        rows, parents, pieces = [], [], []
        for row, index in enumerate(active):
            goal = goals[index]
            ranked = _extend(beams[index], goal, best_pieces[row], steps[row], special.end)[:width]
            beams[index] = [hypothesis for _, hypothesis in ranked]
            if all(h.is_complete or len(h.pieces) >= goal.max_steps for h in beams[index]):
                continue
            ranked += ranked[:1] * (width - len(ranked))
            rows.append(row)
            parents.append([parent for parent, _ in ranked])
            pieces.append([hypothesis.pieces[-1] for _, hypothesis in ranked])
        if not rows:
            return beams
        active = [active[row] for row in rows]
        kept = (torch.tensor(part, device=scores.device) for part in (rows, parents))
        state = state.select(*kept).advance(torch.tensor(pieces, device=scores.device))


def _extend(
    beam: Sequence[Hypothesis],
    goal: Goal,
    pieces: list[list[int]],
    steps: list[list[list[float]]],
    end: int,
) -> list[tuple[int, Hypothesis]]:
    """The next step's candidates, best first, each with its parent's place in `beam`."""
    candidates = []
    for parent, hypothesis in enumerate(beam):
        if hypothesis.is_complete:
            candidates.append((parent, hypothesis))
            continue
        may_branch = not goal.avoid or len(hypothesis.pieces) <= len(goal.avoid)
        for piece, (score, *parts) in zip(pieces[parent], steps[parent], strict=True):
            sums = tuple(map(sum, zip_longest(hypothesis.parts, parts, fillvalue=0.0)))
            longer = Hypothesis(
                (*hypothesis.pieces, piece), hypothesis.score + score, sums, piece == end
            )
            if longer.pieces != goal.avoid:
                candidates.append((parent, longer))
            if not may_branch:
                break
    return sorted(candidates, key=lambda candidate: -candidate[1].mean_score)
