"""Teaches one member to write the post-edit."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from apeqe_core.neural.adapter import Adapter, join_adapters, new_adapter
from apeqe_core.neural.backbone import Backbone
from apeqe_core.neural.batching import pad
from apeqe_core.neural.inputs import member_input, prepare
from apeqe_core.neural.stack import Stack
from apeqe_core.neural.tokeniser import END, PAD, Tokeniser
from training.corpora import Triple
from training.fitting import fit
from training.recipe import MemberRecipe


def train_member(
    recipe: MemberRecipe,
    triples: Sequence[Triple],
    backbone: Backbone,
    inherited: Adapter,
    tokeniser: Tokeniser,
    seed: int,
    stem: Path,
) -> Adapter:
    """The ranks to add to `inherited`, which stays as it is."""
    inputs = [member_input(recipe.input, prepare(t.passage, tokeniser), tokeniser) for t in triples]
    outputs = [[PAD, *tokeniser.encode(triple.pe).ids, END] for triple in triples]
    torch.manual_seed(seed)
    adapter = new_adapter(backbone, recipe.rank)

    def loss_of(batch: list[int]) -> Tensor:
        stack = Stack(backbone, [join_adapters([inherited, adapter])])
        memories = stack.encode([pad([inputs[index] for index in batch], backbone.device)])
        pieces = pad([outputs[index] for index in batch], backbone.device)
        output = stack.decode(pieces[:, None, :-1], memories).output[0, :, 0]
        is_real = pieces[:, 1:] != PAD
        log_probs = stack.log_probs(output[is_real])
        return torch.nn.functional.nll_loss(log_probs, pieces[:, 1:][is_real])

    lengths = [len(read) + len(written) for read, written in zip(inputs, outputs, strict=True)]
    parameters = [tensor.requires_grad_() for tensor in adapter.tensors().values()]
    fit(parameters, lengths, loss_of, recipe.schedule, seed, stem)
    return adapter
