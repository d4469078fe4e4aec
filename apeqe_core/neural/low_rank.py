"""What several members' adapters add to a product that they share. Shapes are named in `stack`."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.neural.adapter import Adapter

Shares = Sequence[tuple[int, int]]
"""Members, in the order of their rows, each with how many those are."""


class LowRanks:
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
