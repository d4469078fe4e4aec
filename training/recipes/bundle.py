"""A bundle's recipe, which names those of its parts."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from apeqe_core.errors import ApeqeError
from apeqe_core.records import parse_record
from training.recipes.estimator import EstimatorRecipe
from training.recipes.members import Recipe
from training.recipes.verifier import VerifierRecipe

RECIPES = Path(__file__).parent

_Record = TypeVar("_Record")


@dataclass(frozen=True)
class _Heading:
    name: str
    description: str
    source_lang: str
    target_lang: str
    terms: str


@dataclass(frozen=True)
class _Written(_Heading):
    estimator: str
    verifier: str
    ensemble: str | None = None
    """Each is a shipped recipe's name, or a file beside this one."""


@dataclass(frozen=True)
class BundleRecipe(_Heading):
    estimator: EstimatorRecipe
    verifier: VerifierRecipe
    ensemble: Recipe | None = None
    """Members that may join the translator's search."""

    @property
    def is_backwards(self) -> bool:
        return self.target_lang == "en"

    def __post_init__(self) -> None:
        languages = {self.source_lang, self.target_lang}
        if self.estimator.translator and not (
            "en" in languages and languages & set(self.estimator.translated_langs)
        ):
            raise ValueError("the estimator's translator does not know this pair")
        if self.ensemble and (self.is_backwards or not self.estimator.translator):
            raise ValueError("an ensemble needs a translator that writes the target language")


def read_recipe(name_or_path: str) -> BundleRecipe | Recipe:
    """One that has members of its own also describes an estimator that reads them."""
    path = _find(name_or_path, RECIPES, Path())
    table = _table(path)
    if "members" in table:
        return _parsed(Recipe, table, path)
    written = _parsed(_Written, table, path)
    heading = {key: table[key] for key in table.keys() - {"estimator", "verifier", "ensemble"}}
    own = _find(written.estimator, RECIPES / "estimators", path.parent)
    estimator, ensemble = _parsed(EstimatorRecipe, _table(own), own), None
    own = _find(written.verifier, RECIPES / "verifiers", path.parent)
    verifier = _parsed(VerifierRecipe, _table(own), own)
    if written.ensemble:
        own = _find(written.ensemble, RECIPES / "ensembles", path.parent)
        ensemble = _parsed(Recipe, heading | _table(own), own)
    try:
        return BundleRecipe(**heading, estimator=estimator, verifier=verifier, ensemble=ensemble)
    except ValueError as error:
        raise ApeqeError(f"{path}: {error}") from error


def _find(name: str, shipped: Path, beside: Path) -> Path:
    return path if (path := shipped / f"{name}.toml").is_file() else beside / name


def _table(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise ApeqeError(f"cannot read the recipe {path}: {error.strerror}") from error
    except ValueError as error:
        raise ApeqeError(f"{path}: {error}") from error


def _parsed(kind: type[_Record], table: dict[str, Any], path: Path) -> _Record:
    try:
        return parse_record(kind, table)
    except ValueError as error:
        raise ApeqeError(f"{path}: {error}") from error
