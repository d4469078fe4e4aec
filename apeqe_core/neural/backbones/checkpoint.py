"""A downloaded model's files, and the form in which its weights are wanted."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from apeqe_core.neural.runtime.quantisation import (
    Quantised,
    Weight,
    as_weight,
    integer_form,
    laid_out,
    rounded,
)
from apeqe_core.paths import model_dir

_CONVERSION_VERSION = 1
_SCALES = ":scales"

Reading = Callable[[], Iterable[tuple[str, Tensor]]]
"""Gives a network's matrices and vectors in float32, one by one and under our own names."""


@dataclass(frozen=True)
class Checkpoint:
    folder: Path
    device: torch.device
    dtype: torch.dtype = torch.float32
    """The type in which the large weights are kept and multiplied."""
    for_training: bool = False

    @cached_property
    def config(self) -> Any:
        return json.loads((self.folder / "config.json").read_text(encoding="utf-8"))

    def mapped(self, name: str) -> Tensor:
        # The file is mapped anew each time, or all of it would become resident.
        with safe_open(self.folder / "model.safetensors", "pt") as stored:
            tensor: Tensor = stored.get_tensor(name)
            return tensor

    def take(self, *names: str) -> Tensor:
        """Projections of the same input are joined, so that they cost one product."""
        return torch.cat([self.mapped(name) for name in names]).float().to(self.device)

    def converted(self, part: str, read: Reading) -> tuple[dict[str, Weight], dict[str, Tensor]]:
        """The matrices as they are multiplied, and the vectors.

        An installed backbone's integers are made once, and from then on mapped from disk.
        """
        matrices: dict[str, Weight] = {}
        vectors: dict[str, Tensor] = {}
        if self.dtype is not torch.int8 or self.for_training:
            for name, tensor in read():
                if tensor.dim() == 2:
                    matrices[name] = as_weight(tensor, self.dtype, self.for_training)
                else:
                    vectors[name] = tensor
            return matrices, vectors
        stored = self._integers(part, read)
        for name, tensor in stored.items():
            if tensor.dtype is torch.int8:
                matrices[name] = laid_out(Quantised(tensor, stored[name + _SCALES]))
            elif not name.endswith(_SCALES):
                vectors[name] = tensor
        return matrices, vectors

    def _integers(self, part: str, read: Reading) -> dict[str, Tensor]:
        written = (self.folder / "model.safetensors").stat().st_mtime_ns
        stem = f"converted-{part}-{integer_form()}"
        path = self.folder / f"{stem}-{_CONVERSION_VERSION}-{written}.safetensors"
        with suppress(OSError, SafetensorError):
            return load_file(path)
        tensors: dict[str, Tensor] = {}
        for name, tensor in read():
            if tensor.dim() == 2:
                integers = rounded(tensor)
                tensors |= {name: integers.values, name + _SCALES: integers.scales}
            else:
                tensors[name] = tensor
        if self.folder.is_relative_to(model_dir()):
            # A folder that is read-only or full costs only time.
            with suppress(OSError, SafetensorError):
                _replace(path, tensors, self.folder.glob(f"{stem}-*.safetensors"))
                return load_file(path)
        return tensors


def _replace(path: Path, tensors: dict[str, Tensor], outdated: Iterable[Path]) -> None:
    partial = path.with_suffix(f".{os.getpid()}.partial")
    try:
        for other in set(outdated) - {path}:
            other.unlink()
        save_file(tensors, partial)
        with partial.open("r+b") as file:
            os.fsync(file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
