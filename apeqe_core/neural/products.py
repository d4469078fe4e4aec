"""The products with the backbone's large weights, where nearly all the arithmetic is."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

_LARGEST = 127


@dataclass(frozen=True)
class Quantised:
    """A matrix in 8-bit integers, with a scale for each row."""

    values: Tensor  # [rows, columns]
    scales: Tensor  # [rows, 1]

    @property
    def shape(self) -> torch.Size:
        return self.values.shape


Weight = Tensor | Quantised


def quantise(matrix: Tensor) -> Quantised:
    scales = matrix.abs().amax(1, keepdim=True).div_(_LARGEST).clamp_(min=1e-12)
    return Quantised((matrix / scales).round_().to(torch.int8), scales)


def as_weight(matrix: Tensor, products: torch.dtype) -> Weight:
    return quantise(matrix) if products is torch.int8 else matrix.to(products)


def product(x: Tensor, weight: Weight) -> Tensor:
    """[N, in] and [out, in] to [N, out] in float32. Only a float weight lets gradients through.

    Each row is quantised by itself, so its result does not depend on the rest of the batch.
    """
    if isinstance(weight, Tensor):
        return functional.linear(x.to(weight.dtype), weight).float()
    rows = quantise(x)
    sums = torch._int_mm(rows.values, weight.values.T)
    # Converting in place spares a second buffer, which for logits is many megabytes.
    return sums.view(torch.float32).copy_(sums).mul_(weight.scales.T).mul_(rows.scales)


def integer_products_are_exact() -> bool:
    """False where oneDNN is held to older instructions, whose sums overflow 16 bits."""
    matrix = torch.full((64, 64), _LARGEST, dtype=torch.int8)
    return bool((torch._int_mm(matrix, matrix.T) == 64 * _LARGEST**2).all())
