"""A model on a GPU that moves to the CPU for good when the GPU's memory runs out."""

import logging
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

import torch

from apeqe_core.errors import ModelError
from apeqe_core.findings import Review
from apeqe_core.reviewer import (
    Demand,
    Device,
    Passage,
    Placement,
    Reviewer,
    ReviewOptions,
    ShouldStop,
    TermWriter,
    never,
)

Result = TypeVar("Result")

_log = logging.getLogger("apeqe")


class _Model(Reviewer, TermWriter, Protocol): ...


class Fallback:
    def __init__(self, name: str, load: Callable[[Device], _Model], device: Device) -> None:
        self.name = name
        self._load = load
        self._device = device
        self._reviewer: _Model | None = None
        self._attempt(lambda reviewer: None)

    def review(
        self, passages: Sequence[Passage], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Review]:
        return self._attempt(lambda reviewer: reviewer.review(passages, options, should_stop))

    def write_terms(
        self, demands: Sequence[Demand], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Placement]:
        return self._attempt(lambda model: model.write_terms(demands, options, should_stop))

    def _attempt(self, work: Callable[[_Model], Result]) -> Result:
        try:
            self._reviewer = self._reviewer or self._load(self._device)
            return work(self._reviewer)
        except (torch.OutOfMemoryError, ModelError) as error:
            is_full = isinstance(error.__cause__ or error, torch.OutOfMemoryError)
            if not is_full or self._device is Device.CPU:
                raise
        _log.warning("The GPU is out of memory, so the model %s goes on on the CPU.", self.name)
        self._device, self._reviewer = Device.CPU, None
        torch.cuda.empty_cache()
        return self._attempt(work)
