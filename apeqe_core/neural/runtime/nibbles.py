"""8-bit products on Arm, where PyTorch's only fast kernel on every system has 4-bit weights.

So each weight is split in two, as 16 × high + low, and both halves go through one product.
That kernel is KleidiAI's. It rounds each row of the other factor to 8 bits by itself.
"""

from dataclasses import dataclass

import torch
from torch import Tensor

LARGEST = 119
"""Each half runs from -8 to 7, and is stored with 8 added."""
_OFFSET = 16 * 8 + 8


@dataclass(frozen=True)
class Nibbles:
    values: Tensor
    """The high halves of all rows and then the low ones, with their scales, as the kernel wants."""
    shape: torch.Size


def split(integers: Tensor, scales: Tensor) -> Nibbles:
    """[out, in] and [out, 1], where `in` is even."""
    rows, columns = integers.shape
    stored = integers.view(torch.uint8) + _OFFSET  # wraps round, to what the signed sum would be
    halves = torch.cat([stored >> 4, stored & 15])
    pairs = (halves[:, 1::2] << 4 | halves[:, ::2]).contiguous()
    values = torch._dyn_quant_pack_4bit_weight(
        pairs, torch.cat([scales * 16, scales]), None, columns, columns, 2 * rows
    )
    return Nibbles(values, integers.shape)


def nibble_product(x: Tensor, weight: Nibbles) -> Tensor:
    rows, columns = weight.shape
    # The kernel ignores strides.
    both = torch._dyn_quant_matmul_4bit(x.contiguous(), weight.values, columns, columns, 2 * rows)
    return both[:, :rows] + both[:, rows:]
