"""The optimisation loop that every trained part shares. It resumes where it was killed."""

import csv
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor

from apeqe_core.neural.runtime.batching import batches_by_length
from training import ranks
from training.progress import track
from training.recipes.estimator import Schedule

_WARM_UP_SHARE = 0.08
_SECONDS_BETWEEN_CHECKPOINTS = 60


def fit(
    parameters: Sequence[Tensor],
    lengths: Sequence[int],
    loss_of: Callable[[list[int]], Tensor],
    schedule: Schedule,
    seed: int,
    stem: Path,
    on_step: Callable[[Path, int, int], None] = lambda stem, done, steps: None,
) -> None:
    """AdamW, warmed up and decayed linearly, on batches of indices into `lengths`.

    It lowers the mean of all that `loss_of` gives for a batch, however ranks have shared that.
    Keeps a checkpoint at `stem.checkpoint`, and writes the learning curve to `stem.curve.csv`.
    """
    batches = _shuffled_batches(lengths, schedule, seed)
    optimiser = torch.optim.AdamW(parameters, schedule.learning_rate, foreach=True)
    checkpoint = Path(f"{stem}.checkpoint")
    losses = _restore(checkpoint, parameters, optimiser) if checkpoint.exists() else []
    warm_up = _WARM_UP_SHARE * len(batches)
    saved_at = time.monotonic()
    for step in track(range(len(losses), len(batches)), stem.name):
        # Seeding each step makes a resumed run drop out the same units as an unbroken one.
        torch.manual_seed(seed * len(batches) + step)
        share = min((step + 1) / warm_up, (len(batches) - step) / (len(batches) - warm_up), 1)
        optimiser.param_groups[0]["lr"] = schedule.learning_rate * share
        losses.append(_set_gradients(parameters, loss_of, ranks.own_share(batches[step])))
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimiser.step()
        on_step(stem, step + 1, len(batches))
        if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS and ranks.is_leader():
            _save(checkpoint, parameters, optimiser, losses)
            _write_curve(stem, losses)
            saved_at = time.monotonic()
    if ranks.is_leader():
        _write_curve(stem, losses)


def _set_gradients(
    parameters: Sequence[Tensor], loss_of: Callable[[list[int]], Tensor], share: list[int]
) -> float:
    """Gives the mean loss. A rank's `share` of a small batch can be empty."""
    gradients = [torch.zeros_like(parameter) for parameter in parameters]
    for parameter, gradient in zip(parameters, gradients, strict=True):
        parameter.grad = gradient
    totals = parameters[0].new_zeros(2)
    if share:
        terms = loss_of(share)
        terms.sum().backward()
        totals = torch.stack([terms.detach().sum(), totals.new_tensor(terms.numel())])
    ranks.add_up([totals, *gradients])
    for gradient in gradients:
        gradient /= totals[1]
    return float(totals[0] / totals[1])


def _shuffled_batches(lengths: Sequence[int], schedule: Schedule, seed: int) -> list[list[int]]:
    """Batches of similar length, grouped and ordered anew in each epoch."""
    generator = random.Random(seed)
    batches = []
    for _ in range(schedule.epochs):
        order = generator.sample(range(len(lengths)), len(lengths))
        epoch = batches_by_length([lengths[index] for index in order], schedule.batch_size)
        generator.shuffle(epoch)
        batches += [[order[place] for place in batch] for batch in epoch]
    return batches


def _save(
    path: Path, parameters: Sequence[Tensor], optimiser: torch.optim.Optimizer, losses: list[float]
) -> None:
    partial = Path(f"{path}.partial")
    torch.save(([p.detach() for p in parameters], optimiser.state_dict(), losses), partial)
    partial.replace(path)


def _restore(
    path: Path, parameters: Sequence[Tensor], optimiser: torch.optim.Optimizer
) -> list[float]:
    values, state, losses = torch.load(path, map_location="cpu", weights_only=True)
    for parameter, value in zip(parameters, values, strict=True):
        parameter.detach().copy_(value)
    optimiser.load_state_dict(state)
    return list(losses)


def _write_curve(stem: Path, losses: Sequence[float]) -> None:
    with Path(f"{stem}.curve.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("step", "loss"), *enumerate(losses, 1)])
