"""Teaches a network the three questions, each from the examples that answer it."""

import random
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.neural.qe.features import PairFeatures, Side
from apeqe_core.neural.qe.network import Network, Sizes, collate
from apeqe_core.neural.runtime.quantisation import has_instructions
from training.fitting import fit
from training.qe.reading import Labelled
from training.recipes.estimator import STATE_DROPOUT, Schedule

_WITHOUT_TRANSLATOR = 0.1
_WITHOUT_DECODER_STATES = 0.5
"""Another translator's states would mean nothing to the network, so it must do without."""
_WEIGHTS = (3.0, 2.0, 1.0)
"""Of each question's loss. Errors of meaning are rare."""


def sizes_of(examples: Sequence[Labelled]) -> Sizes:
    sides = [
        side
        for one in examples
        for side in (one.stored.features.source, one.stored.features.target)
    ]

    def size(name: str) -> int:
        parts = (getattr(side, name) for side in sides)
        return next((part.shape[1] for part in parts if part is not None), 0)

    return Sizes(**{field.name: size(field.name) for field in fields(Sizes)})


def train_network(
    network: Network,
    examples: Sequence[Labelled],
    schedule: Schedule,
    seed: int,
    stem: Path,
    state_dropout: float = STATE_DROPOUT,
) -> None:
    device = network.output.weight.device
    weights = torch.tensor(_WEIGHTS, device=device)
    is_narrow = device.type == "cpu" and has_instructions("avx512_bf16")

    def loss_of(rows: list[int]) -> Tensor:
        generator = random.Random(torch.initial_seed())
        pairs = [_thinned(examples[row].stored.features, state_dropout, generator) for row in rows]
        batch = collate(pairs, network.sizes)
        batch = replace(batch, **{name: part.to(device) for name, part in vars(batch).items()})
        with torch.autocast("cpu", enabled=is_narrow):
            logits = network(batch)[batch.is_real]
        labels = torch.cat([examples[row].labels for row in rows]).to(device)
        losses = functional.binary_cross_entropy_with_logits(
            logits.float(), labels.clamp(min=0), (labels >= 0) * weights, reduction="none"
        )
        return losses.sum(1)

    lengths = [len(example.labels) for example in examples]
    fit(list(network.train().parameters()), lengths, loss_of, schedule, seed, stem)
    network.eval()


def _thinned(
    features: PairFeatures, state_dropout: float, generator: random.Random
) -> PairFeatures:
    """Without some of its parts, so that one network serves wherever they are missing."""
    if generator.random() < _WITHOUT_TRANSLATOR:
        features = features.without_translator()
    elif generator.random() < _WITHOUT_DECODER_STATES:
        features = features.without_decoder_states()
    if generator.random() < state_dropout:

        def blank(side: Side) -> Side:
            return replace(side, states=torch.zeros_like(side.states))

        features = replace(features, source=blank(features.source), target=blank(features.target))
    return features
