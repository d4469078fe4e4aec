"""All that the rest of the product knows of a neural model. Importing this needs no torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol, runtime_checkable

from apeqe_core.findings import Review, Suggestion
from apeqe_core.spans import Edit, Span


class Sensitivity(StrEnum):
    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"


class Tagger(StrEnum):
    ESTIMATOR = "estimator"
    APE = "ape"


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"
    MPS = "mps"


@dataclass(frozen=True, slots=True)
class ReviewOptions:
    sensitivity: Sensitivity = Sensitivity.NORMAL
    tagger: Tagger = Tagger.ESTIMATOR
    suggest: bool = True
    """Without suggestions a review costs one pass instead of a search."""
    pair: str | None = None
    """The passages' languages, such as `en-de`. A model for any pair has thresholds for some."""


@dataclass(frozen=True, slots=True)
class Passage:
    """About a sentence of running text and its translation, in composed (NFC) form.

    Neither side is blank or holds markup. `OBJECT` stands for a hidden thing that plays the
    part of a word, such as a placeholder; a reviewer neither doubts nor changes it.
    """

    source: str
    target: str

    def swapped(self) -> "Passage":
        return Passage(self.target, self.source)


MAX_PASSAGE_LENGTH = 500
"""Code points a side. Longer text is split before a reviewer sees it."""

ShouldStop = Callable[[], bool]


def never() -> bool:
    return False


class Reviewer(Protocol):
    @property
    def name(self) -> str: ...

    def review(
        self, passages: Sequence[Passage], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Review]:
        """One review for each passage, batched by length.

        Raises `Stopped` within one decoder step of `should_stop` turning true.
        """
        ...


@dataclass(frozen=True, slots=True)
class Demand:
    """A term that a passage's target must have, and has not."""

    passage: Passage
    source: Span | None
    """The words that the term translates."""
    places: tuple[Span, ...]
    """The stretches of the target that may render them now."""
    is_placed: bool
    """Whether the one place is known to be right."""
    wordings: Callable[[Span], Sequence[Edit]]
    """All ways to write the term at one of those places, or in a gap between words."""
    agrees: bool = False
    """Whether those already change the words that agree with the term."""


@dataclass(frozen=True, slots=True)
class Placement:
    place: Span | None = None
    suggestions: tuple[Suggestion, ...] = ()


@runtime_checkable
class TermWriter(Protocol):
    """A reviewer that can also be made to write a term."""

    def write_terms(
        self, demands: Sequence[Demand], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Placement]:
        """For each demand, the words that render the term, and the best of its wordings."""
        ...


@runtime_checkable
class Rewriter(Protocol):
    """A reviewer that also writes where it doubts nothing."""

    def wordings(
        self, passage: Passage, place: Span, options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Edit]:
        """Other ways to write the target's words there, the best first."""
        ...

    def post_edit(
        self, passage: Passage, options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Edit]:
        """All that it would change."""
        ...
