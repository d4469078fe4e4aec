"""Teaches the estimator which words and gaps post-editors change."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from apeqe_core.neural.batching import batches_by_length
from apeqe_core.neural.estimator import Network
from apeqe_core.neural.inputs import Sentence
from apeqe_core.neural.readings import BATCH_PIECES, Reader, Reading
from training.corpora import Triple, gaps_between
from training.fitting import fit
from training.progress import track
from training.recipe import Schedule


@dataclass(frozen=True)
class Example:
    reading: Reading
    labels: Tensor  # [words + 1, 2]: the share of post-editors who changed a word, and its gap


def labels_of(sentence: Sentence, opinions: Sequence[Triple]) -> Tensor:
    """Carries the tags of each post-edit of the sentence over to the model's words."""
    gaps = gaps_between(sentence.words, len(sentence.passage.target))
    votes = []
    for triple in opinions:
        bad_tokens, bad_gaps = triple.bad_tokens(), triple.bad_gaps()
        words = [any(word.overlaps(token) for token in bad_tokens) for word in sentence.words]
        votes.append([[*words, False], [any(map(gap.touches, bad_gaps)) for gap in gaps]])
    return torch.tensor(votes).float().mean(0).T


@torch.inference_mode()
def write_readings(reader: Reader, sentences: Sequence[Sentence], name: str, path: Path) -> None:
    tensors = {}
    for batch in track(batches_by_length([s.length for s in sentences], BATCH_PIECES), name):
        readings, _ = reader.read([sentences[index] for index in batch])
        for index, reading in zip(batch, readings, strict=True):
            tensors[f"{index}.signals"] = reading.signals.cpu()
            tensors[f"{index}.states"] = reading.states.half().cpu()
            tensors[f"{index}.links"] = reading.links.half().cpu()
    save_file(tensors, path)


def load_readings(path: Path, device: torch.device) -> list[Reading]:
    stored = {name: tensor.to(device) for name, tensor in load_file(path).items()}
    return [
        Reading(stored[f"{n}.signals"], stored[f"{n}.states"], stored[f"{n}.links"])
        for n in range(len(stored) // 3)
    ]


def tagging_loss(logits: Tensor, labels: Sequence[Tensor]) -> Tensor:
    goals = torch.cat(list(labels)).to(logits.device)
    return torch.nn.functional.binary_cross_entropy_with_logits(logits, goals, reduction="none")


def train_network(
    network: Network, examples: Sequence[Example], schedule: Schedule, seed: int, stem: Path
) -> None:
    def loss_of(batch: list[int]) -> Tensor:
        logits = network([examples[index].reading for index in batch])
        return tagging_loss(logits, [examples[index].labels for index in batch])

    lengths = [len(example.labels) for example in examples]
    fit(list(network.train().parameters()), lengths, loss_of, schedule, seed, stem)
