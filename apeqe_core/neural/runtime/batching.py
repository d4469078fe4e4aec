"""Sequences of different lengths into tensors, with little padding."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.spans import Span

BATCH_PIECES = 400
"""Source and target pieces in one pass: large enough to keep a CPU busy, and soon over."""


def pad(rows: Sequence[Sequence[int]], device: torch.device, filler: int) -> Tensor:
    """[rows, longest], padded on the right."""
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (longest - len(row))] for row in rows], device=device)


def pad_columns(
    rows: Sequence[Sequence[Sequence[int]]], device: torch.device, filler: int
) -> Tensor:
    """[rows, longest, columns], for rows that each have several columns of one length."""
    first, *others = zip(*rows, strict=True)
    return torch.stack([pad(first, device, filler), *(pad(own, device, 0) for own in others)], -1)


def membership(spans: Sequence[Span], length: int, device: torch.device) -> Tensor:
    """[spans, length]: 1 where a place lies in a span."""
    bounds = torch.tensor([(s.start, s.end) for s in spans], device=device).view(-1, 2, 1)
    places = torch.arange(length, device=device)
    return ((bounds[:, 0] <= places) & (places < bounds[:, 1])).float()


def top_pieces(scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """As `topk` over [rows, vocabulary]. Finding their blocks first is several times as fast."""
    block = 128
    filler = -scores.shape[1] % block + block * count
    padded = functional.pad(scores, (0, filler), value=-1e4)
    blocks = padded.view(len(scores), -1, block).amax(2).topk(count).indices
    pieces = (blocks[..., None] * block + torch.arange(block, device=blocks.device)).flatten(1)
    best, places = padded.gather(1, pieces).topk(count)
    return best, pieces.gather(1, places).clamp(max=scores.shape[1] - 1)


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


def shared_length(rows: Sequence[Sequence[int]], most: int) -> int:
    """How many pieces all rows begin with, up to `most`."""
    return next((n for n in range(most) if len({tuple(r[n : n + 1]) for r in rows}) > 1), most)
