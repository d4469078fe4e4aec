"""What a search needs of a network.

Shapes: M members, B sentences, K hypotheses of a sentence, T target pieces, S input pieces,
H heads, E width of a head, D width of the model, N rows, R an adapter's rank, C cached pieces.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor

from apeqe_core.neural.decoding.cache import EncoderOutput, KeyValueCache
from apeqe_core.neural.runtime.quantisation import Weight, product
from apeqe_core.reviewer import ShouldStop, never


@dataclass(frozen=True)
class Shape:
    width: int
    head_width: int
    heads: int
    layers: int


class SpecialPieces(Protocol):
    start: int
    """What the decoder reads first."""
    end: int
    pad: int


@dataclass(frozen=True)
class DecoderOutput:
    output: Tensor  # [M, B, K, T, D]
    layers: list[Tensor]  # the state after each layer, shaped like `output`
    attention: list[list[Tensor]]  # for each layer and member [B, H, K * T, S]
    cache: KeyValueCache


@dataclass(frozen=True)
class OutputLayer:
    """Scores each piece by its row of `table`, times the decoder's output and `scale`."""

    table: Tensor
    centre: Tensor
    weight: Weight
    """The table less its `centre`, in `dtype`."""
    scale: float
    dtype: torch.dtype

    def rows(self, pieces: Tensor) -> Tensor:
        """The part that scores these pieces, in float32."""
        return self.table[pieces] - self.centre

    def log_probs(self, output: Tensor) -> Tensor:
        """[..., D] to [..., vocabulary]."""
        rows = output.reshape(-1, output.shape[-1]) * self.scale
        return product(rows, self.weight).log_softmax(-1).view(*output.shape[:-1], -1)


class Decoder(Protocol):
    """That of M members at once."""

    shape: Shape
    output_layer: OutputLayer

    def decode(
        self,
        pieces: Tensor,
        encodings: Sequence[EncoderOutput],
        cache: KeyValueCache | None = None,
        is_real: Tensor | None = None,
        should_stop: ShouldStop = never,
        depth: int | None = None,
        layout: tuple[Tensor, Tensor] | None = None,
    ) -> DecoderOutput:
        """Reads `pieces`, [B, K, T], after those in `cache`. Only left padding needs `is_real`.

        Who wants only the first layers' attention can stop at their `depth`. A `layout` takes
        the place of what `lay_out` gives, where hypotheses continue each other.
        """
        ...
