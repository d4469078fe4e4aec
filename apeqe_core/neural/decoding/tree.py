"""Any beginnings of the output for one input. Shapes are named in `decoder`."""

from collections.abc import Sequence
from typing import Protocol

import torch
from torch import Tensor

from apeqe_core.neural.decoding.cache import EncoderOutput, KeyValueCache
from apeqe_core.neural.decoding.decoder import Decoder
from apeqe_core.reviewer import ShouldStop

Prefix = tuple[int, ...]

_PIECES_IN_A_PASS = 128
"""They attend together, so more would cost more for each."""


class PrefixTree(Protocol):
    def prepare(self, prefixes: Sequence[Prefix]) -> None:
        """Reads them in one go, as they will be asked for."""

    def log_probs(self, prefixes: Sequence[Prefix]) -> Tensor:
        """[M, prefixes, vocabulary]: of the piece that follows each."""
        ...


class CachedPrefixTree:
    """Reads each piece once, however many prefixes share it and whenever they are asked for."""

    def __init__(
        self,
        decoder: Decoder,
        encodings: Sequence[EncoderOutput],
        start: int,
        should_stop: ShouldStop,
    ) -> None:
        self._decoder, self._encodings, self._should_stop = decoder, encodings, should_stop
        self._start = start
        self._paths: dict[Prefix, list[int]] = {}
        """The places in the cache of a prefix's pieces, from the start mark on."""
        self._outputs: list[Tensor] = []  # each [M, D]
        self._cache: KeyValueCache | None = None

    def prepare(self, prefixes: Sequence[Prefix]) -> None:
        new: dict[Prefix, None] = {}
        for prefix in prefixes:
            while prefix not in self._paths and prefix not in new:
                new[prefix] = None
                prefix = prefix[:-1]
        ordered = sorted(new)
        for first in range(0, len(ordered), _PIECES_IN_A_PASS):
            self._read(ordered[first : first + _PIECES_IN_A_PASS])

    def log_probs(self, prefixes: Sequence[Prefix]) -> Tensor:
        self.prepare(prefixes)
        outputs = torch.stack([self._outputs[self._paths[one][-1]] for one in prefixes], 1)
        return self._decoder.output_layer.log_probs(outputs)

    def _read(self, prefixes: Sequence[Prefix]) -> None:
        """The last piece of each. A prefix comes after its own beginning."""
        paths, device = self._paths, self._encodings[0].pieces.device
        for prefix in prefixes:
            paths[prefix] = [*(paths[prefix[:-1]] if prefix else ()), len(paths)]
        rows = [row for row, prefix in enumerate(prefixes) for _ in paths[prefix]]
        visible = torch.zeros(1, len(prefixes), len(paths), dtype=torch.bool)
        visible[0, rows, [place for prefix in prefixes for place in paths[prefix]]] = True
        layout = visible.to(device), torch.tensor(list(map(len, paths)), device=device)
        pieces = torch.tensor([one[-1] if one else self._start for one in prefixes], device=device)
        decoded = self._decoder.decode(
            pieces.view(1, -1, 1),
            self._encodings,
            self._cache,
            should_stop=self._should_stop,
            layout=layout,
        )
        self._cache = decoded.cache
        self._outputs += decoded.output[:, 0, :, 0].unbind(1)
