"""An estimator's recipe. Several bundles can share one."""

from dataclasses import dataclass
from enum import StrEnum

from apeqe_core.models.manifest import BackboneSpec, DataCredit

STATE_DROPOUT = 0.3
"""Signals carry over to other domains, where states do not."""


@dataclass(frozen=True)
class Schedule:
    learning_rate: float
    epochs: int
    batch_size: int
    """With padding: in pieces for a member, in words for the estimator."""

    def __post_init__(self) -> None:
        if min(self.learning_rate, self.epochs, self.batch_size) <= 0:
            raise ValueError("learning_rate, epochs and batch_size must be above 0")


class Labels(StrEnum):
    POST_EDITS = "post-edits"
    """WMT's files of triples, by their stem."""
    RATINGS = "ratings"
    """MQM's, as JSON Lines."""
    PARALLEL = "parallel"
    """Correct translations from English: JSON Lines, a bilingual file, or `.mo` files."""
    WRITTEN = "written"
    """The model-written errors that come with this package."""


@dataclass(frozen=True)
class ExampleSource(DataCredit):
    labels: Labels
    pairs: tuple[str, ...] = ()
    path: str = ""
    """Below a data folder, with `{pair}` for each of `pairs`."""
    second_round: str | None = None
    """The path of other post-edits of the same sentences, whose tags count as much."""
    sample: int | None = None
    """How many passages of each pair teach, if not all."""
    planted: int = 0
    """How many errors are planted in those."""
    held_out: int = 0
    """How many passages of other documents calibrate the estimator."""
    false_alarms: float | None = None
    """The greatest share of its correct held-out passages that `normal` may flag.

    Thresholds stay a standard error below it.
    """
    repeats: int = 1
    """How often an epoch takes each example."""


@dataclass(frozen=True)
class SpecialistRecipe:
    """Copies of the first networks that go on with one question, and then answer it alone."""

    question: int
    labels: Labels
    """The kind of source that it learns from."""
    schedule: Schedule
    correct: int = 0
    """How many correct translations of the other sources keep it quiet."""
    copies: int = 1
    """How many are averaged. Each starts from another network, while there is one."""


@dataclass(frozen=True)
class EstimatorRecipe:
    seed: int
    encoder: BackboneSpec
    layers: tuple[int, ...]
    width: int
    networks: int
    dropout: float
    schedule: Schedule
    sources: tuple[ExampleSource, ...]
    state_dropout: float = STATE_DROPOUT
    """How often the first networks do without the encoder's states."""
    specialists: tuple[SpecialistRecipe, ...] = ()
    translator: BackboneSpec | None = None
    translated_langs: tuple[str, ...] = ()
    """Those into which the translator renders English. Other pairs are learned without it."""

    @property
    def specialists_questions(self) -> tuple[int, ...]:
        """For each copy."""
        return tuple(one.question for one in self.specialists for _ in range(one.copies))
