"""Teaches one member to write the post-edit and, if it has a head for them, the tags."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor

from apeqe_core.neural.ape.builder import EnsembleBuilder
from apeqe_core.neural.ape.ensemble import Ensemble, Member, member_input
from apeqe_core.neural.ape.tag_head import tag_logits, word_states
from apeqe_core.neural.backbones.lora import TAGS, Adapter, join_adapters
from apeqe_core.neural.decoding.cache import EncoderOutput
from apeqe_core.neural.runtime.batching import pad
from apeqe_core.neural.sentence import prepare
from training.data.corpora import Triple
from training.data.labels import labels_of, tagging_loss
from training.fitting import fit
from training.recipes.estimator import Schedule

_TAG_WEIGHT = 0.6
"""Of a tag's loss, against that of a piece of the post-edit."""


@dataclass(frozen=True)
class Learner:
    builder: EnsembleBuilder
    member: Member
    """With the adapter that it inherits, which stays as it is."""
    adapter: Adapter
    """The ranks that learn."""
    on_step: Callable[[Path, int, int], None] = lambda stem, done, steps: None

    def ensemble(self) -> Ensemble:
        """The member alone, as it is now."""
        adapter = join_adapters([self.member.adapter, self.adapter])
        return self.builder.ensemble({"": replace(self.member, adapter=adapter)}, {"": 1.0})

    def fit(
        self,
        lengths: Sequence[int],
        loss_of: Callable[[list[int]], Tensor],
        schedule: Schedule,
        seed: int,
        stem: Path,
    ) -> None:
        parameters = [tensor.requires_grad_() for tensor in self.adapter.tensors().values()]
        fit(parameters, lengths, loss_of, schedule, seed, stem, self.on_step)


def piece_scores(ensemble: Ensemble, encodings: Sequence[EncoderOutput], pieces: Tensor) -> Tensor:
    """A lone member's log-probabilities of `pieces`, [B, K, T]. Those of padding mean nothing."""
    read = torch.nn.functional.pad(pieces[..., :-1], (1, 0), value=ensemble.tokeniser.start)
    output = ensemble.stack.decode(read, encodings).output[0].flatten(1, 2)  # [B, K * T, D]
    columns = pieces.flatten(1)
    if ensemble.shortlist:
        choice = ensemble.shortlist.for_inputs(encodings, ensemble.tokeniser.pad)
        log_probs, columns = choice.log_probs(output), choice.columns[columns]
    else:
        log_probs = ensemble.backbone.output_layer.log_probs(output)
    return log_probs.gather(2, columns[..., None]).view(pieces.shape)


def maximise_likelihood(
    learner: Learner, triples: Sequence[Triple], schedule: Schedule, seed: int, stem: Path
) -> None:
    tokeniser, device = learner.builder.backbone.tokeniser, learner.builder.backbone.device
    sentences = [prepare(triple.passage, tokeniser) for triple in triples]
    outputs = [[*tokeniser.encode(triple.pe).ids, tokeniser.end] for triple in triples]

    def loss_of(batch: list[int]) -> Tensor:
        ensemble = learner.ensemble()
        encodings = ensemble.encode([sentences[index] for index in batch])
        pieces = pad([outputs[index] for index in batch], device, tokeniser.pad)[:, None]
        losses = -piece_scores(ensemble, encodings, pieces)[pieces != tokeniser.pad]
        if TAGS not in learner.adapter.down:
            return losses
        encoded = zip(encodings[0].states, batch, strict=True)
        states = torch.cat([word_states(own, sentences[n], tokeniser) for own, n in encoded])
        labels = [labels_of(sentences[index], [triples[index]]) for index in batch]
        tagging = tagging_loss(tag_logits(ensemble.members[0].adapter, states), labels)
        return torch.cat([losses, tagging.flatten() * _TAG_WEIGHT])

    lengths = [
        len(member_input(learner.member.input, sentence, tokeniser)) + len(output) + 1
        for sentence, output in zip(sentences, outputs, strict=True)
    ]
    learner.fit(lengths, loss_of, schedule, seed, stem)
