"""Where the models run, and in which type."""

import gc
import platform
import timeit
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

import torch

from apeqe_core.errors import ModelError
from apeqe_core.neural.runtime.quantisation import (
    as_weight,
    has_instructions,
    has_kleidiai,
    has_vnni,
    packed_products_are_exact,
    product,
)
from apeqe_core.neural.runtime.verdicts import Verdict, recall, remember
from apeqe_core.reviewer import Device

_INTEGERS = "int8"
_INTEGER_ALLOWANCE = 1.5
"""One matrix stays in the processor's cache. A model does not, and in integers is a quarter."""


def accelerator() -> Device | None:
    """The one that PyTorch calls available, which does not mean that it works."""
    return next((device for device in (Device.CUDA, Device.MPS) if _is_available(device)), None)


def choose_device(wanted: Device) -> torch.device:
    """For `auto`, any accelerator that can multiply. A reviewer's must pass the `self_test`."""
    if wanted is Device.AUTO:
        found = accelerator()
        wanted = found if found and _can_multiply(found) else Device.CPU
    elif not _is_available(wanted):
        raise ModelError(f"the device {wanted} is not available to PyTorch here; try cpu")
    return torch.device(wanted.value)


def device_name(device: Device) -> str:
    if device is Device.CUDA:
        with suppress(RuntimeError):
            return f"cuda ({torch.cuda.get_device_name()})"
    return f"{device} ({platform.machine()})"


def is_out_of_memory(error: BaseException) -> bool:
    """MPS, cuBLAS and CUDA's driver all report it as a plain `RuntimeError`."""
    signs = "out of memory", "ALLOC_FAILED"
    is_told = isinstance(error, RuntimeError) and any(sign in str(error) for sign in signs)
    return is_told or isinstance(error, torch.OutOfMemoryError)


def describe_failure(error: BaseException) -> str:
    """A few words. Only PyTorch's own message is quoted, as any other could hold a user's text."""
    error = error.__cause__ or error
    if is_out_of_memory(error):
        return "it is out of memory"
    first = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
    return first if first and isinstance(error, RuntimeError) else type(error).__name__


def release(device: Device) -> None:
    """Gives back the memory of models that have been dropped, unless the device is past that."""
    gc.collect()
    with suppress(RuntimeError):
        (torch.cuda if device is Device.CUDA else torch.mps).empty_cache()


def training_dtype(device: torch.device) -> torch.dtype:
    """For training. The adapters, and all but the large products, stay in float32."""
    if device.type == "cpu" and has_instructions("amx_bf16"):
        return torch.bfloat16
    return inference_dtype(device)


def inference_dtype(device: torch.device) -> torch.dtype:
    """The fastest type where no gradient is needed."""
    if device.type == "cpu" and integer_verdict().has_passed:
        return torch.int8
    # Some backbones' activations overflow float16.
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    return torch.float32


@cache
def integer_verdict() -> Verdict:
    """Whether the CPU is to multiply in integers."""
    if has_vnni():
        return Verdict(True, "it has VNNI")
    if packed_products_are_exact():
        return Verdict(True, "it has AVX2")
    if not has_kleidiai():
        return Verdict(False, "this PyTorch has no int8 kernel for it")
    # Arm's kinds differ widely: some lack the instructions, and Apple's have a unit for floats.
    hardware = device_name(Device.CPU)
    if (verdict := recall(hardware).get(_INTEGERS)) is None:
        remember(hardware, _INTEGERS, verdict := _race_integers())
    return verdict


def _race_integers() -> Verdict:
    """On a sentence's worth of rows."""
    generator = torch.Generator().manual_seed(0)
    x, matrix = (torch.randn(rows, 768, generator=generator) for rows in (24, 1536))
    try:
        integers, floats = (
            partial(product, x, as_weight(matrix, dtype)) for dtype in (torch.int8, torch.float32)
        )
        if not (integers() - floats()).norm() < 0.03 * floats().norm():
            return Verdict(False, "its products in int8 are wrong")
    except RuntimeError as error:
        return Verdict(False, f"its products in int8 fail: {describe_failure(error)}")
    ratio = _seconds(integers) / _seconds(floats)
    return Verdict(ratio < _INTEGER_ALLOWANCE, f"int8 takes {ratio:.1f} times float32's time")


def _seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=7))


def _is_available(device: Device) -> bool:
    if device is Device.CUDA:
        return torch.cuda.is_available()
    return device is Device.CPU or torch.backends.mps.is_available()


def _can_multiply(device: Device) -> bool:
    try:
        ones = torch.ones(8, 8, device=device.value)
        return bool((ones @ ones == 8).all())
    except RuntimeError:
        return False
