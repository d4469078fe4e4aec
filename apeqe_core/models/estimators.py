"""What a manifest says of its estimator, which is of one of two kinds."""

from dataclasses import dataclass, field

ANY_LANGUAGE = "mul"
ENCODER, TRANSLATOR, MEMBERS = "encoder", "translator", "members"
"""The backbones' names in a bundle that has an `EstimatorSpec`. Only the first must be there."""


@dataclass(frozen=True)
class Thresholds:
    """The probability from which a word or a gap is reported, at each sensitivity."""

    low: float
    normal: float
    high: float


@dataclass(frozen=True)
class Calibration:
    """Turns a network's log-odds into those that held-out text bears out (Platt's scaling)."""

    scale: float = 1.0
    shift: float = 0.0


@dataclass(frozen=True)
class EstimatorSpec:
    """Networks over the features of frozen backbones."""

    layers: tuple[int, ...]
    """The encoder's that are read. 0 is its table of pieces."""
    networks: int
    """How many are averaged."""
    thresholds: dict[str, Thresholds]
    """By pair, or else by target language, or else under `mul`.

    `low` and `normal` are for errors of meaning, and `high` for the edits that it adds to those.
    """
    calibrations: tuple[Calibration, ...] = (Calibration(),) * 3
    """For each question."""
    balance: float = 0.0
    """Added to the log-odds of a major error, where they meet a contradiction's thresholds."""
    pools_from: float | None = None
    """The sum of a sentence's odds of a major error from which its worst word counts with them all.

    Rated MT sets it, as a threshold that is fitted on humans' text alone can be far too low.
    """
    is_backwards: bool = False
    """Whether the translator reads the target, and is made to write the source."""
    reads_decoder_states: bool = False
    """They mean something only from the translator that the networks have learned with."""
    specialists: tuple[int, ...] = ()
    """For each further network, the one question that it answers in the others' place."""
    sure_edit: float | None = None
    """In an adapted model, the probability of an edit from which `normal` reports it too."""

    def __post_init__(self) -> None:
        if ANY_LANGUAGE not in self.thresholds or len(self.calibrations) != 3:
            raise ValueError(
                f"an estimator needs thresholds for {ANY_LANGUAGE}, and 3 calibrations"
            )
        if self.networks < 1 or len(self.layers) < 2:
            raise ValueError("an estimator needs a network, and two layers")
        if not set(self.specialists) <= {0, 1, 2}:
            raise ValueError("a specialist's question is 0, 1 or 2")

    def thresholds_for(self, pair: str | None) -> Thresholds:
        keys = pair or "", (pair or "").partition("-")[2], ANY_LANGUAGE
        return next(self.thresholds[key] for key in keys if key in self.thresholds)


@dataclass(frozen=True)
class ExtractorSpec:
    """What the estimator reads of one backbone."""

    backbone: str
    state_layers: tuple[int, ...]
    """The layers whose states it reads, counted from 0: of a translator, the decoder's."""
    attention_layer: int
    """The layer that links a target word to a source word."""
    members: tuple[str, ...] = ()
    """Those that it reads beside the bare translator. None may need a parser."""
    adapter: str | None = None
    """The name of an encoder's adapter."""


@dataclass(frozen=True)
class BlendSpec:
    """A logistic model of whether a word is wrong."""

    bias: float
    estimator: float
    """For the estimator's log-odds."""
    ensemble: float
    """For whether the tagging ensemble's post-edit changes the word."""
    beam: float = 0.0
    """For the share of that ensemble's beam that changes it."""


@dataclass(frozen=True)
class MemberEstimatorSpec:
    """Networks over the states of trained members, as in research bundles and up to format 4."""

    extractors: tuple[ExtractorSpec, ...]
    """The first one's backbone finds the words, and is the one that the members adapt."""
    width: int
    networks: int
    """How many networks, trained from different seeds, are averaged."""
    word_thresholds: Thresholds = Thresholds(1.0, 1.0, 1.0)
    gap_thresholds: Thresholds = Thresholds(1.0, 1.0, 1.0)
    pair_thresholds: dict[str, Thresholds] = field(default_factory=dict)
    """For words, where a language pair such as `en-de` has its own."""
    high_contrast: float | None = None
    """`high` also reports a word that is doubted so many times more than its sentence's mean."""
    blend: BlendSpec | None = None
    """With one, underlines wait for a whole post-edit."""
    short_words: int = 0
    """In a target of at most so many words and marks, `normal` doubts only what `low` does."""
    negation_odds: float | None = None
    """What the odds of an error are multiplied by where only one side is negated."""
