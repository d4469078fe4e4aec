"""A GPU played by the CPU. It knows which tensors are on it, and refuses what a real one would."""

from contextlib import contextmanager
from unittest.mock import patch

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

_CPU = torch.device("cpu")
_INDEXING = (Tensor.__getitem__, Tensor.__setitem__)
_ACROSS_DEVICES = (Tensor.copy_, Tensor.data.__set__, torch._has_compatible_shallow_copy_type)
_NOT_ON_MPS = (Tensor.index_copy_, Tensor.index_copy, torch.index_copy, torch._int_mm)


class SimulatedGpu(TorchFunctionMode):
    def __init__(self, kind):
        super().__init__()
        self.device = torch.device(kind)
        self.operations = 0
        self.failure = None
        """If set, all further work on the device raises it."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        if function == Tensor.device.__get__:
            return self.device if _is_there(args[0]) else function(*args)
        if function == Tensor.is_cuda.__get__:
            return _is_there(args[0]) and self.device.type == "cuda"
        if function in (Tensor.to, Tensor.cpu):
            return self._move(function, *args, **kwargs)
        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, Tensor)]
        is_there = any(map(_is_there, tensors))
        if is_there:
            self._check(function, args, tensors)
        if kwargs.get("device") is not None:
            is_there = torch.device(kwargs["device"]) == self.device
            kwargs["device"] = _CPU if is_there else kwargs["device"]
        result = function(*args, **kwargs)
        if is_there and function not in _ACROSS_DEVICES:
            self._keep(result)
        return result

    def _move(self, function, tensor, *args, **kwargs):
        device, dtype = (_CPU, None)
        if function is Tensor.to:
            device, dtype, *_ = torch._C._nn._parse_to(*args, **kwargs)
        goes_there = _is_there(tensor) if device is None else device == self.device
        moved = tensor.to(dtype or tensor.dtype, copy=goes_there != _is_there(tensor))
        return self._keep(moved) if goes_there else moved

    def _check(self, function, args, tensors):
        if function in _INDEXING and _is_there(args[0]):  # The indices may be anywhere.
            tensors = [one for one in (args[0], *args[2:]) if isinstance(one, Tensor)]
        if function not in _ACROSS_DEVICES and not all(
            _is_there(t) or not t.dim() for t in tensors
        ):
            raise RuntimeError(f"Expected all tensors to be on the same device, in {function}")
        if function is Tensor.numpy or (self.device.type == "mps" and function in _NOT_ON_MPS):
            raise NotImplementedError(f"{function} is not implemented for {self.device}")

    def _keep(self, result):
        for tensor in (leaf for leaf in tree_leaves(result) if isinstance(leaf, Tensor)):
            if self.failure:
                raise self.failure
            if self.device.type == "mps" and tensor.dtype is torch.float64:
                raise TypeError("MPS has no float64")
            tensor.untyped_storage().is_there = True
            self.operations += 1
        return result


def _is_there(tensor):
    return getattr(tensor.untyped_storage(), "is_there", False)


@contextmanager
def simulated_gpu(kind):
    """A CUDA graph is not recorded: its step is run each time."""
    with (
        patch("torch.cuda.is_available", lambda: kind == "cuda"),
        patch("torch.backends.mps.is_available", lambda: kind == "mps"),
        patch("torch.cuda.get_device_name", lambda: "Simulated"),
        patch("torch.cuda.is_bf16_supported", lambda **_: True),
        patch("apeqe_core.neural.decoding.fixed_search._as_graph", lambda step: step),
        SimulatedGpu(kind) as gpu,
    ):
        yield gpu
