"""Where the models run."""

from collections.abc import Callable

import torch

from apeqe_core.errors import ModelError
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
    """bfloat16 on a processor that has instructions for it. Elsewhere it would be emulated."""
    can_tell = device.type == "cpu" and hasattr(torch.cpu, "get_capabilities")
    is_native = can_tell and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if is_native else torch.float32
