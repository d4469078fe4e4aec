"""Where the models run."""

from collections.abc import Callable

import torch

from apeqe_core.errors import ModelError
from apeqe_core.neural.products import integer_products_are_exact
from apeqe_core.reviewer import Device


def choose_device(wanted: Device) -> torch.device:
    available: dict[Device, Callable[[], bool]] = {
        Device.CUDA: torch.cuda.is_available,
        Device.MPS: torch.backends.mps.is_available,
        Device.CPU: lambda: True,
    }
    if wanted is Device.AUTO:
        wanted = next(device for device, is_available in available.items() if is_available())
    elif not available[wanted]():
        raise ModelError(f"the device {wanted} is not available to PyTorch here; try cpu")
    return torch.device(wanted.value)


def product_type(device: torch.device) -> torch.dtype:
    """For training: bfloat16 on a processor that has instructions for it."""
    return torch.bfloat16 if _has(device, "avx512_bf16") else torch.float32


def inference_type(device: torch.device) -> torch.dtype:
    """The fastest type where no gradient is needed. Without VNNI, PyTorch emulates int8."""
    if _has(device, "avx512_vnni") and integer_products_are_exact():
        return torch.int8
    return torch.float32


def _has(device: torch.device, instructions: str) -> bool:
    can_tell = device.type == "cpu" and hasattr(torch.cpu, "get_capabilities")
    return can_tell and bool(torch.cpu.get_capabilities().get(instructions))
