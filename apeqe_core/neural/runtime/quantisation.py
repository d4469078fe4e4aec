"""Products with a backbone's large weights in 8-bit integers: nearly all of the arithmetic."""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from apeqe_core.neural.runtime import nibbles
from apeqe_core.neural.runtime.nibbles import Nibbles

_LARGEST = 127
_LARGEST_PACKED = 63
"""AVX2 adds two products of a byte and a weight in 16 bits, where larger weights overflow."""
_ZERO = 128
_BLOCK = 32
_OLDER_CHECKS = {
    "avx2": "_is_avx2_supported",
    "avx512_vnni": "_is_vnni_supported",
    "avx512_bf16": "_is_avx512_bf16_supported",
    "amx_bf16": "_is_amx_tile_supported",
}
"""In the versions of PyTorch that lack `get_capabilities`."""


class IntegerForm(StrEnum):
    """The values name the files of converted weights."""

    PLAIN = "8bit"
    PACKED = "7bit"
    NIBBLES = "nibbles"


@dataclass(frozen=True)
class Quantised:
    """A matrix in 8-bit integers, with a scale for each row."""

    values: Tensor  # [rows, columns]
    scales: Tensor  # [rows, 1]

    @property
    def shape(self) -> torch.Size:
        return self.values.shape


@dataclass(frozen=True)
class Packed:
    """A matrix in 7-bit integers, laid out by oneDNN, for processors that lack VNNI."""

    values: Tensor
    scales: Tensor  # [rows]
    zeros: Tensor  # [rows]
    shape: torch.Size


@dataclass(frozen=True)
class TwoWay:
    """A frozen matrix and its transpose, so that gradients too pass through integer products."""

    forward: Quantised | Packed | Nibbles
    backward: Quantised | Packed | Nibbles

    @property
    def shape(self) -> torch.Size:
        return self.forward.shape


Weight = Tensor | Quantised | Packed | Nibbles | TwoWay


def quantise(matrix: Tensor, largest: int = _LARGEST) -> Quantised:
    scales = _scales(matrix, largest)
    return Quantised((matrix / scales).round_().to(torch.int8), scales)


def pack(matrix: Tensor) -> Packed:
    return _packed(quantise(_spread(matrix), _LARGEST_PACKED))


def _packed(integers: Quantised) -> Packed:
    values = torch.ops.onednn.qlinear_prepack(integers.values.contiguous(), None)
    zeros = torch.zeros(len(integers.values), dtype=torch.long)
    return Packed(values, integers.scales[:, 0], zeros, integers.shape)


def integer_form() -> IntegerForm:
    """What `rounded` gives on this processor."""
    if not has_vnni() and packed_products_are_exact():
        return IntegerForm.PACKED
    return IntegerForm.NIBBLES if has_kleidiai() else IntegerForm.PLAIN


def rounded(matrix: Tensor) -> Quantised:
    """What can be stored of a weight in integers. `laid_out` makes it ready for products."""
    if (form := integer_form()) is IntegerForm.PACKED:
        return quantise(_spread(matrix), _LARGEST_PACKED)
    return quantise(matrix, nibbles.LARGEST if form is IntegerForm.NIBBLES else _LARGEST)


def laid_out(integers: Quantised) -> Quantised | Packed | Nibbles:
    if (form := integer_form()) is IntegerForm.PACKED:
        return _packed(integers)
    if form is IntegerForm.NIBBLES and integers.shape[1] % 2 == 0:
        return nibbles.split(integers.values, integers.scales)
    return integers


def as_weight(matrix: Tensor, dtype: torch.dtype, for_training: bool = False) -> Weight:
    if dtype is not torch.int8:
        return matrix.to(dtype)
    forward = laid_out(rounded(matrix))
    return TwoWay(forward, laid_out(rounded(matrix.T.contiguous()))) if for_training else forward


def product(x: Tensor, weight: Weight) -> Tensor:
    """[N, in] and [out, in] to [N, out] in float32. Gradients need a float or two-way weight.

    Each row is quantised by itself, so its result does not depend on the rest of the batch.
    """
    if isinstance(weight, Tensor):
        return functional.linear(x.to(weight.dtype), weight).float()
    if isinstance(weight, TwoWay):
        result: Tensor = _TwoWayProduct.apply(x, weight)  # type: ignore[no-untyped-call]
        return result
    if isinstance(weight, Nibbles):
        return nibbles.nibble_product(x, weight)
    if isinstance(weight, Packed):
        x = _spread(x)
        scales = _scales(x, _LARGEST)
        # A cast rounds down, so half a step is added. In two stages it is three times as fast.
        unsigned = x.div_(scales).add_(_ZERO + 0.5).to(torch.int16).to(torch.uint8)
        return _packed_product(unsigned, weight).mul_(scales)
    rows = quantise(x)
    sums = torch._int_mm(rows.values, weight.values.T)
    # Converting in place spares a second buffer, which for logits is many megabytes.
    return sums.view(torch.float32).copy_(sums).mul_(weight.scales.T).mul_(rows.scales)


class _TwoWayProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: TwoWay) -> Tensor:
        context.weight = weight
        return product(x, weight.forward)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return product(gradient.contiguous(), context.weight.backward), None


def _spread(matrix: Tensor) -> Tensor:
    """Rotates each row, so that a few huge values do not leave the others all rounded to 0.

    Both factors are rotated alike, which keeps their product and halves its error.
    """
    block = math.gcd(_BLOCK, matrix.shape[1])
    return (matrix.detach().reshape(-1, block) @ _hadamard(block)).view(matrix.shape)


@cache
def _hadamard(size: int) -> Tensor:
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(_hadamard(size // 2), torch.tensor([[1, 1], [1, -1]]) / math.sqrt(2))


def _scales(matrix: Tensor, largest: int) -> Tensor:
    return matrix.abs().amax(1, keepdim=True).div_(largest).clamp_(min=1e-20)


def _packed_product(unsigned: Tensor, weight: Packed) -> Tensor:
    operands = unsigned, 1.0, _ZERO, weight.values, weight.scales, weight.zeros, None
    sums: Tensor = torch.ops.onednn.qlinear_pointwise(
        *operands, 1.0, 0, torch.float32, "none", [], ""
    )
    return sums


def has_instructions(name: str) -> bool:
    if hasattr(torch.cpu, "get_capabilities"):
        return bool(torch.cpu.get_capabilities().get(name))
    return bool(getattr(torch.cpu, _OLDER_CHECKS[name])())


def has_kleidiai() -> bool:
    """Builds for Arm have it. Without dot-product instructions they emulate it, slowly."""
    return bool(torch.backends.kleidiai.is_available())


@cache
def has_vnni() -> bool:
    """Without it, PyTorch emulates the products of `Quantised`."""
    return has_instructions("avx512_vnni") and integer_products_are_exact()


def integer_products_are_exact() -> bool:
    """False where oneDNN is held to older instructions, whose sums overflow 16 bits."""
    matrix = torch.full((64, 64), _LARGEST, dtype=torch.int8)
    return bool((torch._int_mm(matrix, matrix.T) == 64 * _LARGEST**2).all())


@cache
def packed_products_are_exact() -> bool:
    """False without AVX2, and in a build of PyTorch that lacks these operations."""
    if not has_instructions("avx2"):
        return False
    try:
        weight = pack(_spread(torch.ones(64, 64)))  # a second rotation undoes the first
        sums = _packed_product(torch.full((64, 64), _ZERO + _LARGEST, dtype=torch.uint8), weight)
    except (AttributeError, RuntimeError):
        return False
    return bool(((sums / _LARGEST - 64).abs() < 1e-3).all())
