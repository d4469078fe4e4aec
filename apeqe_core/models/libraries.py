"""Whether PyTorch is here. An install for the rules alone lacks it, and so do some machines."""

import sysconfig
from importlib.util import find_spec
from platform import machine

from apeqe_core.errors import ModelError


def missing_torch_message() -> str | None:
    """Imports nothing."""
    return None if find_spec("torch") else f"the model needs PyTorch, {_why_not()}"


def require_torch() -> None:
    if message := missing_torch_message():
        raise ModelError(message)


def _why_not() -> str:
    system = sysconfig.get_platform()
    if system.startswith("macosx") and machine() == "x86_64":
        return "which does not exist for Intel Macs, nor for an Intel Python on Apple silicon"
    if system.startswith("win") and machine() == "ARM64":
        return "which pip lacks for Windows on Arm (install.ps1 takes the x64 one instead)"
    return "which is not installed (install apeqe anew, and not for the rules only)"
