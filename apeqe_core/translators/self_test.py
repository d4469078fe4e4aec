"""How many planted errors an estimator finds, with its translator and without."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from apeqe_core.errors import ModelError
from apeqe_core.languages import pair_name
from apeqe_core.models.downloads import Progress
from apeqe_core.models.estimators import EstimatorSpec, Thresholds
from apeqe_core.neural.loading import prepare_libraries
from apeqe_core.neural.qe.calibration import fit_thresholds
from apeqe_core.reviewer import Passage
from apeqe_core.translators.planting import plant_errors

_FALSE_SHARE = 0.03
"""Of the correct passages. Real jobs are harder than a test's text, and get more."""
_SHORT_LENGTH = 30
"""Code points of the longer side. Such strings are held to the share by themselves too."""
_FEWEST_OF_A_KIND = 30
_LEAST_LEAD = 0.05
"""Without one, a translator that says nothing would pass every other time."""


@dataclass(frozen=True)
class Setup:
    """An estimator's parts, wherever they lie."""

    spec: EstimatorSpec
    networks: Path
    languages: tuple[str, str]
    encoder: Path
    translator: Path | None


@dataclass(frozen=True)
class Rates:
    found: float
    """The share of passages with a planted error that are flagged at `normal`."""
    false_alarms: float

    @property
    def gain(self) -> float:
        return self.found - self.false_alarms


@dataclass(frozen=True)
class Outcome:
    thresholds: Thresholds
    """Fitted on all the correct passages."""
    fitted: Rates
    """Each passage is judged by thresholds that were fitted on the others."""
    as_set: Rates
    """By the thresholds that the estimator came with."""


@dataclass(frozen=True)
class Report:
    correct: int
    planted: int
    fallback: Outcome
    with_translator: Outcome | None

    @property
    def outcome(self) -> Outcome:
        return self.with_translator or self.fallback

    @property
    def has_failed(self) -> bool:
        """Whether there is a translator, and it is not clearly better than none."""
        own = self.with_translator
        return own is not None and own.fitted.gain < self.fallback.fitted.gain + _LEAST_LEAD


def run_self_test(
    setup: Setup, fallback: Setup, passages: Sequence[Passage], progress: Progress
) -> Report:
    """`passages` are correct translations. The `fallback` has no translator."""
    if setup.translator is None:
        planted, [outcome] = compare([setup], passages, progress)
        return Report(len(passages), planted, outcome, None)
    planted, [own, other] = compare([setup, fallback], passages, progress)
    return Report(len(passages), planted, other, own)


def compare(
    setups: Sequence[Setup],
    passages: Sequence[Passage],
    progress: Progress = lambda done, total: None,
) -> tuple[int, list[Outcome]]:
    """How many errors were planted, among the last one's words, and how each did on them."""
    prepare_libraries()
    from apeqe_core.neural.trial import Trial  # imports torch

    # All are loaded first, so that one that is unsound costs no wait.
    trials = [Trial(s.spec, s.networks, s.languages, s.encoder, s.translator) for s in setups]
    planted = plant_errors(passages, list(map(trials[-1].words, passages)))
    if 2 * len(planted) < len(passages):
        raise ModelError("the text has too few different words to plant errors in")
    outcomes, texts = [], [*passages, *planted.values()]
    for step, (setup, trial) in enumerate(zip(setups, trials, strict=True)):
        peaks = {}
        for done, (index, peak) in enumerate(trial.peaks(texts), 1):
            peaks[texts[index]] = peak
            progress(step * len(texts) + done, len(trials) * len(texts))
        wrong = {n: peaks[own] for n, own in planted.items()}
        start = setup.spec.thresholds_for(pair_name(*setup.languages))
        outcomes.append(judge(passages, [peaks[p] for p in passages], wrong, start))
    return len(planted), outcomes


def judge(
    passages: Sequence[Passage], right: Sequence[float], wrong: dict[int, float], start: Thresholds
) -> Outcome:
    """From the peaks of the correct passages, and by index those of their spoilt versions."""
    is_short = [max(len(p.source), len(p.target)) <= _SHORT_LENGTH for p in passages]
    kinds = [[n for n, own in enumerate(is_short) if own == kind] for kind in (True, False)]
    kinds = [kind for kind in kinds if len(kind) >= _FEWEST_OF_A_KIND] + [list(range(len(right)))]

    def fitted(left_out: int | None = None) -> Thresholds:
        texts = [([right[n] for n in kind if n != left_out], _FALSE_SHARE) for kind in kinds]
        return fit_thresholds(texts, start)

    def rates(limits: Sequence[float]) -> Rates:
        return Rates(
            float(mean(peak >= limits[n] for n, peak in wrong.items())),
            float(mean(peak >= limit for peak, limit in zip(right, limits, strict=True))),
        )

    held_out = [fitted(n).normal for n in range(len(right))]
    return Outcome(fitted(), rates(held_out), rates([start.normal] * len(right)))
