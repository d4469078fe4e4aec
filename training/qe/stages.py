"""An estimator's stages: examples are drawn, the backbones read them, and networks learn."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path

import torch

from apeqe_core.models.checksums import sha256_of
from apeqe_core.neural.qe.network import Network, load_network, save_network
from training.data.examples import Example
from training.data.sampling import Sample, draw
from training.qe.calibration import Judged, judge
from training.qe.learning import sizes_of, train_network
from training.qe.reading import Labelled, read_examples
from training.recipes.estimator import EstimatorRecipe, Schedule, SpecialistRecipe
from training.stages import run_stage

_DROPOUT = 0.15


@dataclass(frozen=True)
class TrainedEstimator:
    files: Sequence[Path]
    """The networks'."""
    held_out: Sequence[Judged]


def train_estimator(
    recipe: EstimatorRecipe, data: Sequence[Path], folder: Path, device: torch.device
) -> TrainedEstimator:
    samples = [sample for source in recipe.sources for sample in draw(source, data, recipe.seed)]
    examples = [example for one in samples for example in (*one.training, *one.held_out)]
    read = read_examples(recipe, examples, folder, device)
    training = [read[e] for one in samples for e in one.training * one.source.repeats if e in read]
    files = [_network(recipe, n, training, folder, device) for n in range(recipe.networks)]
    for specialist in recipe.specialists:
        taught = [read[e] for e in _examples_for(specialist, samples, recipe.seed) if e in read]
        name = f"specialist-{specialist.question}"
        for start in islice(cycle(files[: recipe.networks]), specialist.copies):
            seed = recipe.seed + len(files)
            files.append(fine_tuned(start, taught, specialist.schedule, seed, folder, name, device))
    held_out = [(one.source, read[e]) for one in samples for e in one.held_out if e in read]
    networks = [load_network(file, torch.device("cpu")) for file in files]
    return TrainedEstimator(files, judge(networks, held_out, recipe.specialists_questions))


def _examples_for(
    specialist: SpecialistRecipe, samples: Sequence[Sample], seed: int
) -> list[Example]:
    own: list[Example] = []
    correct: list[Example] = []
    for sample in samples:
        if sample.source.labels is specialist.labels:
            own += sample.training
        else:
            correct += (example for example in sample.training if example.is_correct)
    return own + random.Random(seed).sample(correct, min(specialist.correct, len(correct)))


def fine_tuned(
    start: Path,
    examples: Sequence[Labelled],
    schedule: Schedule,
    seed: int,
    folder: Path,
    name: str,
    device: torch.device,
) -> Path:
    def make(stem: Path, path: Path) -> None:
        network = load_network(start, device, _DROPOUT)
        train_network(network, examples, schedule, seed, stem)
        save_network(network, path)

    taught = [(one.example.passage, one.example.marks) for one in examples]
    causes = sha256_of(start), taught, schedule, seed
    return run_stage(folder, name, causes, make, on_all_ranks=True)


def _network(
    recipe: EstimatorRecipe,
    index: int,
    examples: Sequence[Labelled],
    folder: Path,
    device: torch.device,
) -> Path:
    seed = recipe.seed + index

    def make(stem: Path, path: Path) -> None:
        torch.manual_seed(seed)
        network = Network(sizes_of(examples), recipe.width, recipe.dropout).to(device)
        train_network(network, examples, recipe.schedule, seed, stem, recipe.state_dropout)
        save_network(network, path)

    backbones = recipe.encoder, recipe.layers, recipe.translator, recipe.translated_langs
    taught = [(one.example.passage, one.example.marks) for one in examples]
    dropouts = recipe.dropout, recipe.state_dropout
    causes = backbones, taught, recipe.width, dropouts, recipe.schedule, seed
    return run_stage(folder, f"network-{index}", causes, make, on_all_ranks=True)
