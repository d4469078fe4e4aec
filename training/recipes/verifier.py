"""The cases on which a bundle's reranker is fitted. Several bundles can share them."""

from dataclasses import dataclass

from apeqe_core.models.estimators import Thresholds
from apeqe_core.models.manifest import DataCredit
from training.recipes.estimator import Labels


@dataclass(frozen=True)
class CaseSource(DataCredit):
    labels: Labels
    pairs: tuple[str, ...] = ()
    """Each is checked with the bundle's estimator. The written errors default to all of theirs."""
    path: str = ""
    sample: int | None = None
    """How many of each pair, if not all."""
    at_high: int = 0
    """How many of those post-edits are checked at `high`."""
    least_helpful: float = 0.0
    most_harmful: float = 1.0
    """Bounds for the shares of its preferred fixes, which set the threshold."""

    def __post_init__(self) -> None:
        if self.labels is Labels.RATINGS:
            raise ValueError("ratings have no corrections, which a verifier needs")


@dataclass(frozen=True)
class VerifierRecipe:
    seed: int
    sources: tuple[CaseSource, ...]
    thresholds: Thresholds | None = None
    """In place of a bundle's own, so that those with one estimator can share the stages."""
