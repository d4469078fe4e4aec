"""Where the models run."""

import torch

from apeqe_core.errors import ModelError
from apeqe_core.reviewer import Device


def choose_device(wanted: Device) -> torch.device:
    available = {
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
    capabilities = getattr(torch.cpu, "get_capabilities", dict)()  # older PyTorch does not tell
    is_native = device.type == "cpu" and capabilities.get("avx512_bf16", False)
    return torch.bfloat16 if is_native else torch.float32
