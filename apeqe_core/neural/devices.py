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
