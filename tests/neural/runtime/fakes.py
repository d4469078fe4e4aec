"""The ways in which devices fail, and a model that fails in them."""

import time
from dataclasses import dataclass, field

import torch

from apeqe_core.errors import ModelError
from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.reviewer import Device, never

FULL = [
    torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 MiB"),
    RuntimeError("CUDA error: out of memory\nCompile with `TORCH_USE_CUDA_DSA`"),
    RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    RuntimeError("MPS backend out of memory (MPS allocated: 8.9 GB)"),
]
NO_KERNEL = RuntimeError("CUDA error: no kernel image is available for execution on the device")
BROKEN = [
    NO_KERNEL,
    NotImplementedError("The operator 'aten::index_copy.out' is not implemented for MPS"),
    TypeError("Cannot convert a MPS Tensor to float64 dtype"),
]
FINDING = Finding(0, 3, Kind.WORD, 0.9, "Doubtful", (Suggestion(0, 3, "Der"),))
RIGHT = Review((FINDING,), score=0.5, risk=0.5)


@dataclass
class Machine:
    """Loads models that give `RIGHT` on the CPU, and what it is told on a GPU."""

    answer: Review | BaseException = RIGHT
    in_floats: Review = RIGHT
    load_failure: Exception | None = None
    gpu_seconds: float = 0.1
    loads: list[Device] = field(default_factory=list)
    now: float = 0.0

    def load(self, device, reference=False):
        if reference:
            return _Model(Machine(self.in_floats), is_on_cpu=False)
        self.loads.append(device)
        if self.load_failure and device is not Device.CPU:
            raise ModelError("cannot load the model") from self.load_failure
        return _Model(self, device is Device.CPU)

    def keep_time(self, monkeypatch):
        monkeypatch.setattr(time, "perf_counter", lambda: self.now)
        return self


@dataclass
class _Model:
    machine: Machine
    is_on_cpu: bool

    def review(self, passages, options, should_stop=never):
        self.machine.now += 1 if self.is_on_cpu else self.machine.gpu_seconds
        answer = RIGHT if self.is_on_cpu else self.machine.answer
        if isinstance(answer, BaseException):
            raise answer
        return [answer] * len(passages)

    write_terms = review
