"""A model on a GPU that moves to the CPU for good when the GPU fails, and answers from there."""

import logging
import math
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from apeqe_core.errors import ModelError, Stopped
from apeqe_core.findings import Review
from apeqe_core.neural.runtime.devices import describe_failure, release
from apeqe_core.reviewer import (
    Demand,
    Device,
    Passage,
    Placement,
    Reviewer,
    ReviewOptions,
    Rewriter,
    ShouldStop,
    TermWriter,
    never,
)
from apeqe_core.spans import Edit, Span

Result = TypeVar("Result")

_log = logging.getLogger("apeqe")


class _Model(Reviewer, TermWriter, Rewriter, Protocol): ...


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
        def work(model: _Model) -> list[Review]:
            reviews = model.review(passages, options, should_stop)
            if self._device is not Device.CPU and any(
                math.isnan(r.score + r.risk) for r in reviews
            ):
                raise RuntimeError("its answers are not numbers")
            return reviews

        return self._attempt(work)

    def write_terms(
        self, demands: Sequence[Demand], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Placement]:
        return self._attempt(lambda model: model.write_terms(demands, options, should_stop))

    def wordings(
        self, passage: Passage, place: Span, options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Edit]:
        return self._attempt(lambda model: model.wordings(passage, place, options, should_stop))

    def post_edit(
        self, passage: Passage, options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Edit]:
        return self._attempt(lambda model: model.post_edit(passage, options, should_stop))

    def _attempt(self, work: Callable[[_Model], Result]) -> Result:
        try:
            self._reviewer = self._reviewer or self._load(self._device)
            return work(self._reviewer)
        except Stopped:
            raise
        except Exception as error:  # a device's failures have no type of their own
            is_refusal = isinstance(error, ModelError) and error.__cause__ is None
            if is_refusal or self._device is Device.CPU:
                raise
            cause = describe_failure(error)
        # Outside the handler, whose traceback holds on to the tensors.
        failed, self._device, self._reviewer = self._device, Device.CPU, None
        release(failed)
        self._reviewer = self._load(Device.CPU)
        _log.warning("The GPU has failed (%s), so %s goes on on the CPU.", cause, self.name)
        return work(self._reviewer)
