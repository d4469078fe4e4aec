"""Trains a tagger: an adapter on an encoder and the estimator's network, together."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from apeqe_core.models import backbone_folder
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.lora import Adapter, new_adapter
from apeqe_core.neural.backbones.registry import load_encoder
from apeqe_core.neural.qe.encoder_features import EncoderFeatures
from apeqe_core.neural.qe.estimator import Network
from apeqe_core.neural.runtime.devices import choose_device, training_dtype
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Device, Passage
from training.data.corpora import Triple
from training.data.labels import labels_of, tagging_loss
from training.data.mixing import by_stage
from training.fitting import fit
from training.recipes.schema import Recipe, Schedule
from training.stages import FINE_TUNE, GENERAL, run_stage


def train_tagger(
    recipe: Recipe, corpora: Sequence[Sequence[Triple]], folder: Path, device: Device
) -> tuple[Adapter, Network]:
    [member], spec, place = recipe.members, recipe.estimator, choose_device(device)
    files = backbone_folder(recipe.backbone)
    encoder = load_encoder(Checkpoint(files, place, training_dtype(place), for_training=True))
    general, fine_tuning = by_stage(zip(recipe.corpora, corpora, strict=True), recipe.seed)

    torch.manual_seed(recipe.seed)
    adapter = new_adapter(encoder, member.rank)
    extractor = EncoderFeatures(encoder, adapter, recipe.extractor)
    [first], _ = extractor.extract([prepare(Passage("a", "b"), encoder.tokeniser)])
    network = Network(first.signals.shape[1], first.states.shape[1], spec.width, spec.dropout)
    parameters = adapter.tensors() | dict(network.to(place).named_parameters())

    def learn(triples: Sequence[Triple], schedule: Schedule, stem: Path, path: Path) -> None:
        sentences = [prepare(triple.passage, encoder.tokeniser) for triple in triples]

        def loss_of(batch: list[int]) -> Tensor:
            logits = network(extractor.extract([sentences[index] for index in batch])[0])
            return tagging_loss(logits, [labels_of(sentences[n], [triples[n]]) for n in batch])

        learning = [tensor.requires_grad_() for tensor in parameters.values()]
        fit(learning, [s.length for s in sentences], loss_of, schedule, recipe.seed, stem)
        save_file({name: tensor.detach().cpu() for name, tensor in parameters.items()}, path)

    start: object = recipe.backbone
    shape = member.rank, spec.state_layers, spec.attention_layer, spec.width, spec.dropout
    stages = (GENERAL, member.general, general), (FINE_TUNE, member.schedule, fine_tuning)
    for name, schedule, triples in stages:
        if schedule:
            causes = start, shape, schedule, recipe.seed, triples
            make = partial(learn, triples, schedule)
            result = run_stage(folder, f"tagger-{name}", causes, make, on_all_ranks=True)
            for key, tensor in load_file(result).items():
                parameters[key].detach().copy_(tensor)
            start = result.name
    return adapter, network
