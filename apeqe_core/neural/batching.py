"""Sequences of different lengths into tensors, with little padding."""

from collections.abc import Sequence

import torch
from torch import Tensor

from apeqe_core.neural.tokeniser import PAD


def pad(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    """[rows, longest], padded on the right."""
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[PAD] * (longest - len(row))] for row in rows], device=device)


def batches_by_length(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Groups the indices of similar lengths, so that no padded batch exceeds `budget`.

    An item that exceeds it alone gets a batch of its own.
    """
    batches: list[list[int]] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if not batches or (len(batches[-1]) + 1) * lengths[index] > budget:
            batches.append([])
        batches[-1].append(index)
    return batches
