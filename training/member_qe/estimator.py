"""Teaches the estimator which words and gaps post-editors change."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from apeqe_core.neural.member_qe.features import FeatureExtractor, WordFeatures
from apeqe_core.neural.member_qe.network import Network
from apeqe_core.neural.runtime.batching import BATCH_PIECES, batches_by_length
from apeqe_core.neural.sentence import Sentence
from training.data.labels import tagging_loss
from training.fitting import fit
from training.progress import track
from training.recipes.estimator import Schedule


@dataclass(frozen=True)
class Example:
    features: WordFeatures
    labels: Tensor  # [words + 1, 2]: the share of post-editors who changed a word, and its gap


@torch.inference_mode()
def write_features(
    extractor: FeatureExtractor, sentences: Sequence[Sentence], name: str, path: Path
) -> None:
    tensors = {}
    for batch in track(batches_by_length([s.length for s in sentences], BATCH_PIECES), name):
        features, _ = extractor.extract([sentences[index] for index in batch])
        for index, own in zip(batch, features, strict=True):
            tensors[f"{index}.signals"] = own.signals.cpu()
            tensors[f"{index}.states"] = own.states.half().cpu()
            tensors[f"{index}.links"] = own.links.half().cpu()
    save_file(tensors, path)


def load_features(path: Path, device: torch.device) -> list[WordFeatures]:
    stored = {name: tensor.to(device) for name, tensor in load_file(path).items()}
    return [
        WordFeatures(stored[f"{n}.signals"], stored[f"{n}.states"], stored[f"{n}.links"])
        for n in range(len(stored) // 3)
    ]


def train_network(
    network: Network, examples: Sequence[Example], schedule: Schedule, seed: int, stem: Path
) -> None:
    def loss_of(batch: list[int]) -> Tensor:
        logits = network([examples[index].features for index in batch])
        return tagging_loss(logits, [examples[index].labels for index in batch])

    lengths = [len(example.labels) for example in examples]
    fit(list(network.train().parameters()), lengths, loss_of, schedule, seed, stem)
