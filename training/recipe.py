"""A recipe: all that decides what a run makes of its corpora."""

import tomllib
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.models.manifest import BackboneSpec, DataCredit, EstimatorSpec, MemberSpec
from apeqe_core.records import parse_record

RECIPES = Path(__file__).with_name("recipes")


@dataclass(frozen=True)
class Schedule:
    learning_rate: float
    epochs: int
    batch_size: int
    """With padding: in pieces for a member, in words for the estimator."""

    def __post_init__(self) -> None:
        if min(self.learning_rate, self.epochs, self.batch_size) <= 0:
            raise ValueError("learning_rate, epochs and batch_size must be above 0")


@dataclass(frozen=True)
class MemberRecipe(MemberSpec):
    rank: int
    """Of each fold's adapter."""
    schedule: Schedule


@dataclass(frozen=True)
class EstimatorRecipe(EstimatorSpec):
    dropout: float
    schedule: Schedule


class CorpusFormat(StrEnum):
    WMT = "wmt"
    CATALOGUES = "catalogues"
    MANUAL = "manual"


@dataclass(frozen=True)
class CorpusRecipe(DataCredit):
    path: str
    """Below a data folder."""
    format: CorpusFormat = CorpusFormat.WMT
    cased_like: str | None = None
    """For a truecased corpus, the path of one with the same sources and MT in their own case.

    Else its sentences would count as new ones, and be read by members that have learned them.
    """
    teaches_members: bool = True
    estimator_share: float = 1.0
    """How much of it the estimator learns from."""
    correct_examples: int = 0
    """How many of its human translations also serve as an MT with no error."""
    planted_examples: int = 0
    """How many of them serve as an MT after an error is planted."""
    contrast_examples: int = 0
    """How many of them make a minimal pair for each word sense that MT confuses."""
    translated_examples: int = 0
    """How many of its sources the translator renders. Those close to the human's text are kept."""
    teaches_judge: bool = False
    """Whether the judge learns from it, besides `dev`. It should then teach nothing else."""


@dataclass(frozen=True)
class Recipe:
    name: str
    description: str
    source_lang: str
    target_lang: str
    terms: str
    seed: int
    folds: int
    dev: str
    """The corpus on which thresholds and the judge are fitted."""
    backbone: BackboneSpec
    corpora: tuple[CorpusRecipe, ...]
    members: tuple[MemberRecipe, ...]
    estimator: EstimatorRecipe
    translator: BackboneSpec | None = None
    """The T5 that writes the MT of translated examples. It should not be the backbone."""

    def __post_init__(self) -> None:
        if self.folds < 2:
            raise ValueError("folds must be at least 2")
        if not any(corpus.teaches_members for corpus in self.corpora):
            raise ValueError("no corpus teaches the members")
        if not self.members or len({member.name for member in self.members}) < len(self.members):
            raise ValueError("there must be members, each with a name of its own")


def read_recipe(name_or_path: str) -> Recipe:
    shipped = RECIPES / f"{name_or_path}.toml"
    path = shipped if shipped.is_file() else Path(name_or_path)
    try:
        return parse_record(Recipe, tomllib.loads(path.read_text(encoding="utf-8")))
    except OSError as error:
        raise ApeqeError(f"cannot read the recipe {path}: {error.strerror}") from error
    except ValueError as error:
        raise ApeqeError(f"{path}: {error}") from error
