"""Where the models run."""

from collections.abc import Callable

import torch

from apeqe_core.errors import ModelError
from apeqe_core.neural.runtime.quantisation import (
    has_instructions,
    has_vnni,
    packed_products_are_exact,
)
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


def training_dtype(device: torch.device) -> torch.dtype:
    """For training. The adapters, and all but the large products, stay in float32."""
    if device.type == "cpu" and has_instructions("amx_bf16"):
        return torch.bfloat16
    return inference_dtype(device)


def inference_dtype(device: torch.device) -> torch.dtype:
    """The fastest type where no gradient is needed."""
    if device.type == "cpu" and (has_vnni() or packed_products_are_exact()):
        return torch.int8
    # Some backbones' activations overflow float16.
    if device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False):
        return torch.bfloat16
    return torch.float32
