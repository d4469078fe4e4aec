"""A downloaded model's files, and the form in which its weights are wanted."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor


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
