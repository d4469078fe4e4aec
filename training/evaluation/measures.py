"""A whole post-edit's scores, as counts that add up over sentences, for MERT and the bootstrap."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.bleu import BLEU
from sacrebleu.metrics.ter import TER

from apeqe_core.alignment import tag
from training.data.corpora import Triple
from training.evaluation.metrics import Confusion, confusion

Vector = NDArray[np.float64]

_TER = TER(case_sensitive=True)
_BLEU = BLEU(tokenize="none", force=True)
_SENTENCE_BLEU = BLEU(tokenize="none", effective_order=True)
_SAMPLES = 1000


@dataclass(frozen=True)
class Measure:
    count: Callable[[Triple, str], Sequence[float]]
    """Takes a triple and an output, both tokenised."""
    score: Callable[[Vector], float]
    sign: int = 1
    """-1 where lower is better."""

    def quality(self, counts: Vector) -> float:
        return self.sign * self.score(counts)


def _edits(triple: Triple, output: str) -> Sequence[float]:
    score = _TER.sentence_score(output, [triple.pe])
    return score.num_edits, score.ref_length


def _ngrams(triple: Triple, output: str) -> Sequence[float]:
    score = _SENTENCE_BLEU.sentence_score(output, [triple.pe])
    return *score.counts, *score.totals, score.sys_len, score.ref_len


def _bleu(counts: Vector) -> float:
    *ngrams, length, reference_length = counts.astype(int).tolist()
    return float(BLEU.compute_bleu(ngrams[:4], ngrams[4:], length, reference_length, "exp").score)


def tags_of(triple: Triple, output: str) -> tuple[bool, ...]:
    """The paper's tags: a word of the MT is BAD if the output replaces or drops it."""
    return tag(triple.mt.split(), output.split()).words


def _tag_counts(triple: Triple, output: str) -> Sequence[float]:
    return astuple(confusion(tags_of(triple, output), triple.tags.words))


def _of_tags(name: str) -> Measure:
    return Measure(_tag_counts, lambda counts: getattr(Confusion(*counts.tolist()), name))


MEASURES = {
    "bleu": Measure(_ngrams, _bleu),
    "ter": Measure(_edits, lambda counts: 100 * float(counts[0] / counts[1]), sign=-1),
    "f1-mult": _of_tags("f1_mult"),
    "mcc": _of_tags("mcc"),
    "accuracy": _of_tags("accuracy"),
}


def signatures() -> dict[str, str]:
    for metric in (_TER, _BLEU):
        metric.corpus_score(["."], [["."]])  # a signature names the number of references
    return {"ter": str(_TER.get_signature()), "bleu": str(_BLEU.get_signature())}


def paired_interval(measure: Measure, counts: Vector, baseline: Vector) -> tuple[float, float]:
    """The 95% interval of the score less the baseline's, both on the same resampled sentences."""
    draws = np.random.default_rng(0).integers(len(counts), size=(_SAMPLES, len(counts)))
    gaps = [measure.score(counts[d].sum(0)) - measure.score(baseline[d].sum(0)) for d in draws]
    low, high = np.percentile(gaps, [2.5, 97.5])
    return float(low), float(high)
