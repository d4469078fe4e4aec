"""Low-rank adaptation (LoRA): what a member adds to each linear layer of a frozen backbone."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

from apeqe_core.neural.runtime.quantisation import Weight

TAGS = "tags"
_FACTOR = "factor."
_FACTOR_GAIN = 0.2
"""Lets the factors' projection learn at the adapter's rate without swamping the word."""

Shares = Sequence[tuple[int, int]]
"""Members, in the order of their rows, each with how many those are."""


class Adaptable(Protocol):
    @property
    def linears(self) -> dict[str, Weight]: ...

    @property
    def device(self) -> torch.device: ...


@dataclass(frozen=True)
class Adapter:
    """The layer `name` computes with `weight + up[name] @ down[name]`.

    A member with factors has such a pair for each column of its input too, under `factor_name`.
    One that has learned tags has a pair under `TAGS`.
    """

    down: dict[str, Tensor]  # [rank, in]
    up: dict[str, Tensor]  # [out, rank]

    @property
    def rank(self) -> int:
        return len(next(iter(self.down.values())))

    def without(self, name: str) -> "Adapter":
        down, up = ({n: t for n, t in half.items() if n != name} for half in (self.down, self.up))
        return Adapter(down, up)

    def tensors(self) -> dict[str, Tensor]:
        return {f"{name}.down": tensor for name, tensor in self.down.items()} | {
            f"{name}.up": tensor for name, tensor in self.up.items()
        }


def factor_name(column: int) -> str:
    """Column 0 is the word's. `down` gives the column's embedding, and `up` projects it."""
    return f"{_FACTOR}{column}"


def adapter_file(name: str) -> str:
    """In a bundle."""
    return f"member-{name}.safetensors"


def new_adapter(backbone: Adaptable, rank: int) -> Adapter:
    """An adapter that changes nothing yet. At rank 0 it stands for the bare backbone."""
    down, up = {}, {}
    for name, weight in backbone.linears.items():
        outputs, inputs = weight.shape
        down[name] = (torch.randn(rank, inputs) / inputs**0.5).to(backbone.device)
        up[name] = torch.zeros(outputs, rank, device=backbone.device)
    return Adapter(down, up)


def join_adapters(adapters: Sequence[Adapter], scale: float = 1.0) -> Adapter:
    """Lays the ranks side by side, which adds up the changes."""
    owners = {n: [a for a in adapters if n in a.down] for adapter in adapters for n in adapter.down}
    return Adapter(
        {name: torch.cat([one.down[name] for one in own]) for name, own in owners.items()},
        {name: torch.cat([one.up[name] for one in own], 1) * scale for name, own in owners.items()},
    )


def save_adapter(adapter: Adapter, path: Path) -> None:
    save_file({name: t.detach().half().cpu() for name, t in adapter.tensors().items()}, path)


def load_adapter(path: Path, backbone: Adaptable) -> Adapter:
    stored = {name: t.float().to(backbone.device) for name, t in load_file(path).items()}
    misfit = ValueError(f"{path.name} does not fit the backbone")
    factors = sum(name.startswith(_FACTOR) for name in stored) // 2
    names = [*backbone.linears, *map(factor_name, range(factors))]
    names += [TAGS] if f"{TAGS}.down" in stored else []
    if set(stored) != {f"{name}.{half}" for name in names for half in ("down", "up")}:
        raise misfit
    adapter = Adapter(
        {name: stored[f"{name}.down"] for name in names},
        {name: stored[f"{name}.up"] for name in names},
    )
    for name, weight in backbone.linears.items():
        expected = (adapter.rank, weight.shape[1]), (weight.shape[0], adapter.rank)
        if (adapter.down[name].shape, adapter.up[name].shape) != expected:
            raise misfit
    return adapter


def embed(embedding: Tensor, adapter: Adapter, ids: Tensor) -> Tensor:
    """[B, S] or [B, S, columns] to [B * S, D].

    A lone factor is a piece. Its table is the backbone's embedding, narrowed, as one of its own
    would be too large to learn. Several factors are labels.
    """
    pieces, *factors = ids.flatten(0, 1).view(ids.shape[0] * ids.shape[1], -1).unbind(1)
    words = embedding[pieces]
    if not factors:
        return words
    names = [factor_name(column) for column in range(1 + len(factors))]
    own, *tables = (adapter.down[name].T for name in names)
    if len(factors) == 1:
        parts = [embedding[factors[0]] @ tables[0]]
    else:
        size = words.square().mean(1, keepdim=True).sqrt()
        parts = [table[labels] * size for table, labels in zip(tables, factors, strict=True)]
    projection = torch.cat([adapter.up[name] for name in names], 1)
    return words + torch.cat([words @ own, *parts], 1) @ projection.T * _FACTOR_GAIN


class LowRanks:
    """What several members' adapters add to a product that they share."""

    def __init__(self, adapters: Sequence[Adapter], layers: Iterable[str]) -> None:
        """Lower ranks are filled up with zeros."""
        rank = max(adapter.rank for adapter in adapters)

        def stacked(halves: Iterable[Tensor]) -> Tensor:  # [M, R, any]
            return torch.stack([functional.pad(h, (0, 0, 0, rank - len(h))) for h in halves])

        self._members = len(adapters)
        # A CPU multiplies these thin matrices several times as fast if neither is a transpose.
        self._halves = {
            name: (
                stacked(adapter.down[name] for adapter in adapters).mT.contiguous(),
                stacked(adapter.up[name].T for adapter in adapters),
            )
            for name in layers
        }

    def added(self, name: str, x: Tensor, shared: Tensor, shares: Shares | None = None) -> Tensor:
        """Adds to `shared`, in place. Without `shares`, all members have as many rows of `x`."""
        downs, ups = self._halves[name]
        if not ups.shape[1]:
            return shared
        if self._members == 1:  # as in training, where writing into a view costs a copy
            return shared.addmm_(x @ downs[0], ups[0])
        if shares is None:
            low = x.view(self._members, -1, x.shape[1]) @ downs
            shared.view(self._members, -1, shared.shape[1]).baddbmm_(low, ups)
            return shared
        start = 0
        for member, size in shares:
            rows = slice(start, start + size)
            shared[rows].addmm_(x[rows] @ downs[member], ups[member])
            start += size
        return shared
