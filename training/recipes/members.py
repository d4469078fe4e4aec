"""The recipe of an ensemble's members, and of any estimator that reads them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum

from apeqe_core.models.estimators import ExtractorSpec
from apeqe_core.models.manifest import (
    AlignmentSpec,
    BackboneSpec,
    DataCredit,
    MemberInput,
    MemberSpec,
    ParserSpec,
)
from apeqe_core.models.migration import ONLY_BACKBONE
from training.recipes.estimator import Schedule

NORMAL_PRECISION = 0.60
_ESTIMATOR_SCHEDULE = Schedule(learning_rate=2e-3, epochs=6, batch_size=600)


@dataclass(frozen=True)
class RiskRecipe:
    schedule: Schedule
    examples: int
    beam: int = 4
    """How many of the member's own outputs are weighed, besides the human's."""
    sharpness: float = 0.3
    """The power to which their probabilities are raised."""


@dataclass(frozen=True)
class MemberRecipe(MemberSpec):
    rank: int
    """Of each fold's adapter. With 0, it stays as it is in the base bundle."""
    schedule: Schedule
    """Of fine-tuning."""
    general: Schedule | None = None
    """Of a stage before that, on the corpora marked `is_general`."""
    minimum_risk: RiskRecipe | None = None
    starts_from: str | None = None
    """An earlier member without factors, as it was after fine-tuning."""
    examples: int | None = None
    """How many triples a stage draws, if not all."""
    keeps_checkpoints: bool = False
    """Whether its four best checkpoints also become members, NAME-1 to NAME-4, of weight 0."""
    learns_tags: bool = False
    """Whether its encoder also learns the tags, for the estimator to read. For SRC+MT only."""

    @property
    def checkpoint_names(self) -> list[str]:
        return [f"{self.name}-{n}" for n in (1, 2, 3, 4) if self.keeps_checkpoints]


class Metric(StrEnum):
    TER = "ter"
    F1_MULT = "f1-mult"


@dataclass(frozen=True)
class EnsembleRecipe:
    name: str
    weights: dict[str, float]
    """Its members, and where tuning starts."""
    metric: Metric | None = None
    """What MERT tunes for. Without one, the weights stay."""
    rounds: int = 10
    """How often it decodes, unless the weights settle sooner."""

    def __post_init__(self) -> None:
        if not any(self.weights.values()) or self.rounds < 1:
            raise ValueError(f"the ensemble {self.name} needs weights, and at least one round")


@dataclass(frozen=True)
class MemberEstimatorRecipe:
    """The first four are as in the manifest."""

    state_layers: tuple[int, ...]
    attention_layer: int
    width: int
    networks: int
    dropout: float
    schedule: Schedule = _ESTIMATOR_SCHEDULE
    specialists: tuple[int, ...] = ()
    """The networks, counted from 0, that learn from the first corpus alone."""
    members: tuple[str, ...] | None = None
    """The members that it reads, if not all. None may need a parser, which can be missing."""


class CorpusFormat(StrEnum):
    WMT = "wmt"
    CATALOGUES = "catalogues"
    MANUAL = "manual"
    MQM = "mqm"
    CONTRASTS = "contrasts"
    PARALLEL = "parallel"


@dataclass(frozen=True)
class CorpusRecipe(DataCredit):
    path: str = ""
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
    translated_examples: int = 0
    """How many of its sources the translator renders. Those close to the human's text are kept."""
    teaches_judge: bool = False
    """Whether the reranker learns from it, besides `dev`. It should then teach nothing else."""
    round_trip_examples: int = 0
    """How many of its human translations are translated back and forth. Close ones are kept."""
    resembles: str | None = None
    """The path of real triples, whose spread of edit rates the translated ones are thinned to."""
    is_general: bool = False
    """Whether it is for the members' general stage."""
    selected: int = 0
    """How many of a general corpus's triples are also used in fine-tuning."""
    repeats: int = 1
    """How often fine-tuning takes each of its triples in an epoch."""
    only_for: tuple[str, ...] = ()
    """The members that it teaches, if not all."""
    held_out: int = 0
    """How many of its sources join `dev`, with all their examples, and teach nothing."""
    sample: int | None = None
    """How many of its other examples are used, if not all."""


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
    """The corpus on which thresholds and the reranker are fitted. Or empty, if others hold out."""
    backbone: BackboneSpec
    corpora: tuple[CorpusRecipe, ...]
    members: tuple[MemberRecipe, ...]
    estimator: MemberEstimatorRecipe | None = None
    translator: BackboneSpec | None = None
    """The model that writes the MT of translated examples. It should not be the backbone."""
    back_translator: BackboneSpec | None = None
    """The model that begins a round trip, from the target language into the source language."""
    is_research: bool = False
    """Whether the text stays tokenised, and `high` is set by F1-mult."""
    estimator_split: float = 0.0
    """With one fold, the share of the sources that teach the estimator in place of the members."""
    has_shortlist: bool = False
    """Whether members write only the pieces of the training post-edits, and of their input."""
    averaging: int = 0
    """On how many of `dev`'s sentences checkpoints are ranked. With 0, the last one is taken."""
    tuning_sentences: int | None = None
    """On how many of them ensembles are tuned, if not all."""
    judge_sentences: int | None = None
    """Likewise for the reranker."""
    normal_precision: float = NORMAL_PRECISION
    """That of the words which `normal` underlines on `dev`."""
    alignment: AlignmentSpec | None = None
    parser: ParserSpec | None = None
    ensembles: tuple[EnsembleRecipe, ...] = ()
    blend_sentences: int = 0
    """On how many of `dev`'s last sentences the estimator is blended with the ensemble's tags."""

    @property
    def all_members(self) -> tuple[MemberSpec, ...]:
        """With the checkpoints that are kept."""
        own = [MemberSpec(m.name, m.input, m.weight) for m in self.members]
        return (
            *own,
            *(MemberSpec(n, m.input, 0) for m in self.members for n in m.checkpoint_names),
        )

    @property
    def extractor(self) -> ExtractorSpec:
        own = self.estimator
        assert own
        names = (m.name for m in self.all_members if own.members is None or m.name in own.members)
        return ExtractorSpec(ONLY_BACKBONE, own.state_layers, own.attention_layer, tuple(names))

    @property
    def guide(self) -> str:
        """The member whose attention MT-aligned follows."""
        return next(member.name for member in self.members if member.input is MemberInput.SRC)

    def __post_init__(self) -> None:
        if self.folds < 1 or (
            self.estimator and self.folds == 1 and not 0 < self.estimator_split < 1
        ):
            raise ValueError("folds must be at least 2, or 1 with an estimator_split below 1")
        if not any(corpus.teaches_members for corpus in self.corpora):
            raise ValueError("no corpus teaches the members")
        inputs = {member.name: member.input for member in self.all_members}
        if not self.members or len(inputs) < len(self.all_members):
            raise ValueError("there must be members, each with a name of its own")
        for place, member in enumerate(self.members):
            if lack := self._lack(member, self.members[:place]):
                raise ValueError(f"the member {member.name} needs {lack}")
        read: Collection[str] = ()
        if self.estimator:
            read = inputs if self.estimator.members is None else self.estimator.members
        named = [read, *(e.weights for e in self.ensembles), *(c.only_for for c in self.corpora)]
        if unknown := set().union(*named) - set(inputs):
            raise ValueError(f"there is no member {min(unknown)}")
        if any(inputs[name] is MemberInput.SRC_MT_FACTOR for name in read):
            raise ValueError("estimator.members must leave out the member that needs a parser")

    def _lack(self, member: MemberRecipe, earlier: Sequence[MemberRecipe]) -> str | None:
        factored = MemberInput.MT_ALIGNED, MemberInput.SRC_MT_FACTOR
        starts = [m.name for m in earlier if m.input not in factored and m.rank == member.rank]
        has_guide = self.alignment and any(m.input is MemberInput.SRC for m in earlier)
        needs = {
            "to start from an earlier one of its rank, without factors": (
                member.starts_from not in (None, *starts)
            ),
            "an alignment and an earlier SRC member": member.input is factored[0] and not has_guide,
            "the input src+mt, to learn tags": (
                member.learns_tags and member.input is not MemberInput.SRC_MT
            ),
            "a parser": member.input is factored[1] and not self.parser,
            "averaging, to keep checkpoints": member.keeps_checkpoints and not self.averaging,
            "a general corpus": member.general and not any(c.is_general for c in self.corpora),
        }
        return next((need for need, is_unmet in needs.items() if is_unmet), None)
