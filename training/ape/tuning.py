"""Tunes ensembles' weights by MERT: decode, search all outputs so far, and decode again."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from functools import cache
from pathlib import Path

import numpy as np

from apeqe_core.neural.ape.builder import EnsembleBuilder
from apeqe_core.neural.ape.ensemble import Member
from training.ape import mert
from training.data.corpora import Triple, as_tokens
from training.evaluation.decoding import decode
from training.evaluation.measures import MEASURES
from training.progress import say
from training.recipes.members import EnsembleRecipe
from training.stages import run_stage

_SETTLED = 0.02
"""A move of the weights, summed, that is not worth decoding for."""


class Tuner:
    """Keeps all outputs, so that an ensemble also gains from what was decoded for others."""

    def __init__(
        self,
        builder: EnsembleBuilder,
        members: Mapping[str, Member],
        triples: Sequence[Triple],
        folder: Path,
        origin: object,
    ) -> None:
        """`origin` is all that the members depend on."""
        self._builder = builder
        self._members = members
        self._passages = [triple.passage for triple in triples]
        self._triples = triples
        self._folder = folder
        self._origin = origin
        self._outputs: list[list[tuple[str, dict[str, float]]]] = [[] for _ in triples]
        self._tried: dict[tuple[str, str], list[tuple[float, dict[str, float]]]] = {}
        self._counts = cache(self._count)

    def tune(self, recipe: EnsembleRecipe) -> dict[str, float]:
        """Of the weights that were decoded with, those that did best.

        An ensemble that is listed again is tuned from a second start, and the better end is kept.
        """
        names, weights = list(recipe.weights), mert.normalised(np.array([*recipe.weights.values()]))
        if recipe.metric is None:
            return dict(zip(names, weights.tolist(), strict=True))
        metric, measure = recipe.metric.value, MEASURES[recipe.metric]
        tried = self._tried.setdefault((recipe.name, metric), [])
        for number in range(1, recipe.rounds + 1):
            if lists := self._lists(names, metric):
                last, weights = weights, mert.optimise(lists, weights, measure.quality, number)
                if number > 1 and np.abs(weights - last).sum() < _SETTLED:
                    break
            named = dict(zip(names, weights.round(3).tolist(), strict=True))
            best = self._decode(named, f"mert-{recipe.name}-{number}")
            counts = np.sum([self._counts(metric, *output) for output in enumerate(best)], 0)
            say(f"{recipe.name}, round {number}: {metric} {measure.score(counts):.3f} with {named}")
            tried.append((measure.quality(counts), named))
        return max(tried, key=lambda attempt: attempt[0])[1]

    def _decode(self, weights: dict[str, float], name: str) -> list[str]:
        def make(stem: Path, path: Path) -> None:
            ensemble = self._builder.ensemble(self._members, weights)
            beams = decode(ensemble, self._passages, stem.name)
            path.write_text(json.dumps([list(map(astuple, beam)) for beam in beams]))

        causes = self._origin, weights, self._passages
        beams = json.loads(run_stage(self._folder, name, causes, make, ".json").read_text())
        for outputs, beam in zip(self._outputs, beams, strict=True):
            outputs += [(text, dict(zip(weights, scores, strict=True))) for text, scores in beam]
        return [beam[0][0] for beam in beams]

    def _lists(self, names: Sequence[str], metric: str) -> list[mert.Candidates]:
        """The outputs that all of these members have scored. Empty if there are none yet."""
        lists = []
        for index, outputs in enumerate(self._outputs):
            known = {
                tuple(scores[name] for name in names): self._counts(metric, index, text)
                for text, scores in outputs
                if set(names) <= set(scores)
            }
            if known:
                lists.append(mert.Candidates(np.array([*known]), np.array([*known.values()])))
        return lists

    def _count(self, metric: str, index: int, text: str) -> Sequence[float]:
        return MEASURES[metric].count(*as_tokens(self._triples[index], text))
