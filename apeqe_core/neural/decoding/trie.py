"""Continuations that are read in one pass, with what they begin alike read only once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from apeqe_core.neural.decoding.cache import KeyValueCache


@dataclass
class Trie:
    """Node 0 stands for all that was read before, and each other node reads one more piece."""

    paths: dict[int, list[int]] = field(default_factory=dict)
    """For each continuation, by its index, the nodes that predict its pieces."""
    _nodes: dict[tuple[int, int], int] = field(default_factory=dict)
    """By their parent and their piece."""

    @property
    def pieces(self) -> list[int]:
        """Those of the nodes from 1 on."""
        return [piece for _, piece in self._nodes]

    def add(self, index: int, pieces: Sequence[int]) -> None:
        path = self.paths[index] = [0]
        for piece in pieces[:-1]:
            path.append(self._nodes.setdefault((path[-1], piece), len(self._nodes) + 1))

    def lay_out(self, cache: KeyValueCache) -> tuple[Tensor, Tensor]:
        """`visible` and `places`, with each node as a hypothesis that follows the cache's one."""
        sees = torch.eye(len(self._nodes) + 1, dtype=torch.bool)
        for (parent, _), node in self._nodes.items():
            sees[node] |= sees[parent]
        sees = sees[1:, 1:].to(cache.places.device)
        visible = torch.cat([cache.visible.expand(-1, len(sees), -1), sees[None]], -1)
        return visible, torch.cat([cache.places, cache.places[-1] + sees.sum(1)])


def as_tries(continuations: Sequence[Sequence[int]], size: int) -> Iterator[Trie]:
    """Each is full once it has `size` nodes. An empty continuation is in none."""
    trie = Trie()
    for pieces, index in sorted((tuple(c), n) for n, c in enumerate(continuations) if c):
        trie.add(index, pieces)
        if len(trie.pieces) >= size:
            yield trie
            trie = Trie()
    if trie.paths:
        yield trie
