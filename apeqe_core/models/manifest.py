"""A bundle's manifest: the hand-over from training to serving."""

import dataclasses
import json
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from apeqe_core.errors import ModelError
from apeqe_core.models.estimators import (
    ENCODER,
    MEMBERS,
    TRANSLATOR,
    EstimatorSpec,
    MemberEstimatorSpec,
)
from apeqe_core.models.migration import FORMAT_VERSION, migrated
from apeqe_core.records import parse_record

MANIFEST_NAME = "manifest.json"
MAX_MANIFEST_BYTES = 1_000_000


@dataclass(frozen=True)
class RemoteFile:
    name: str
    size: int
    sha256: str

    def __post_init__(self) -> None:
        if self.name in ("", ".", "..") or set(self.name) & set("/\\:"):
            raise ValueError(f"{self.name!r} is not a plain file name")


@dataclass(frozen=True)
class BackboneSpec:
    """A pretrained model on the Hugging Face hub, pinned by the checksums of its files."""

    repository: str
    revision: str
    files: tuple[RemoteFile, ...]


class MemberInput(StrEnum):
    """What a member reads."""

    SRC = "src"
    MT = "mt"
    MT_ALIGNED = "mt-aligned"
    """The MT, each piece with the source piece that the first SRC member looks at to write it."""
    SRC_MT = "src+mt"
    SRC_MT_FACTOR = "src+mt-factor"
    """Source and MT, each piece with its word's tag, dependency and head's tag."""


@dataclass(frozen=True)
class MemberSpec:
    name: str
    input: MemberInput
    weight: float
    """Its share in the ensemble's log-linear score."""


@dataclass(frozen=True)
class AlignmentSpec:
    """Where the SRC member's attention is read for MT-aligned: the mean of a layer's heads."""

    layer: int
    heads: tuple[int, ...]


@dataclass(frozen=True)
class ParserSpec:
    """spaCy's models for the two languages, by package name."""

    source: str
    target: str
    labels: tuple[str, ...] = ()
    """The tags and dependencies that have rows in the factors' tables, in their order."""


class Purpose(StrEnum):
    """The names of the ensembles that a bundle serves with."""

    CORRECTING = "ape"
    TAGGING = "qe"


UNPARSED = "-unparsed"
"""Ends the name of an ensemble that stands in where spaCy's models are missing."""


@dataclass(frozen=True)
class RerankerSpec:
    """A logistic model of whether an edit brings the MT closer to a human's post-edit."""

    weights: dict[str, float]
    offer_from: float
    """For a finding's best edit. Each further one needs twice as much."""
    prefer_from: float
    """For the chance that an edit helps, less the chance that it harms."""
    harm_weights: dict[str, float] = field(default_factory=dict)
    """A second model, of whether it takes the MT further away. Without one, none does."""


@dataclass(frozen=True)
class DataCredit:
    name: str
    terms: str
    credit: str


@dataclass(frozen=True)
class Manifest:
    name: str
    description: str
    source_lang: str
    target_lang: str
    terms: str
    backbones: dict[str, BackboneSpec]
    """By name, which is also that of its folder in an archive."""
    members: tuple[MemberSpec, ...]
    """Without any, it only underlines."""
    reranker: RerankerSpec
    files: tuple[RemoteFile, ...]
    """The bundle's own weights, which lie beside the manifest."""
    training_data: tuple[DataCredit, ...]
    scores: dict[str, dict[str, float]] = field(default_factory=dict)
    """Measured figures, by data set and metric."""
    is_research: bool = False
    """Whether it takes tokenised text and post-edits it whole, as the paper's system does."""
    ensembles: dict[str, dict[str, float]] = field(default_factory=dict)
    """Members' weights, by the ensemble's name."""
    alignment: AlignmentSpec | None = None
    parser: ParserSpec | None = None
    unparsed_reranker: RerankerSpec | None = None
    estimator: EstimatorSpec | None = None
    member_estimator: MemberEstimatorSpec | None = None
    """A bundle has this or the other."""

    def __post_init__(self) -> None:
        if bool(self.estimator) == bool(self.member_estimator):
            raise ValueError("it must have either an estimator or a member_estimator")
        if self.member_estimator:
            read = {extractor.backbone for extractor in self.member_estimator.extractors}
        else:
            read = {ENCODER, *{TRANSLATOR} & set(self.backbones), *[MEMBERS] * bool(self.members)}
        if not read or read != set(self.backbones):
            raise ValueError("the estimator must read each of its backbones, and no other")

    @property
    def members_backbone(self) -> BackboneSpec:
        older = self.member_estimator
        return self.backbones[older.extractors[0].backbone if older else MEMBERS]

    @property
    def searchers(self) -> tuple[str, ...]:
        """The members that look for edits, which all then weigh."""
        if self.member_estimator:
            return self.member_estimator.extractors[0].members
        return tuple(
            m.name for m in self.members if m.input in (MemberInput.SRC, MemberInput.SRC_MT)
        )

    def weights(self, purpose: Purpose, has_parser: bool = True) -> dict[str, float]:
        """Those fitted for the case, or else the nearest. A weight of 0 is left out."""
        names = [purpose.value, Purpose.CORRECTING.value]
        names = names if has_parser else [name + UNPARSED for name in names] + names
        own = {member.name: member.weight for member in self.members}
        found = next((self.ensembles[name] for name in names if name in self.ensembles), own)
        return {
            m.name: found[m.name]
            for m in self.members
            if found.get(m.name) and (has_parser or m.input is not MemberInput.SRC_MT_FACTOR)
        }


def read_manifest(folder: Path) -> Manifest:
    """The file may have been made to exhaust its reader."""
    path = folder / MANIFEST_NAME
    try:
        if path.stat().st_size > MAX_MANIFEST_BYTES:
            raise ModelError(f"{path} is too large for a manifest")
        data = json.loads(path.read_text(encoding="utf-8"))
        return parse_record(Manifest, migrated(data, folder))
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError, OverflowError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error


def write_manifest(folder: Path, manifest: Manifest) -> None:
    data = {"format_version": FORMAT_VERSION, **dataclasses.asdict(manifest)}
    text = json.dumps(data, indent=2, ensure_ascii=False) + "\n"
    (folder / MANIFEST_NAME).write_text(text, encoding="utf-8")
