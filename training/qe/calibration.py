"""Fits a model's thresholds and its reranker on held-out triples."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import torch

from apeqe_core.models.manifest import BlendSpec, Manifest, MemberInput, Thresholds
from apeqe_core.neural.model import Analysis, Model
from apeqe_core.neural.qe.blending import blended, features
from apeqe_core.reviewer import ReviewOptions, Tagger
from training.ape.reranker import LabelledCandidates, fit_reranker, regress
from training.data.corpora import Triple, gaps_between
from training.data.labels import labels_of
from training.evaluation.metrics import Confusion, progress_of
from training.progress import track
from training.recipes.schema import NORMAL_PRECISION

LOW_PRECISION = 0.75
GAP_PRECISION = 0.50
"""At `normal`. A lost word, such as a negation, costs more than most wrong ones."""
_FEWEST = 20
"""A precision that rests on fewer cases is taken for chance."""
_FEWEST_FINDINGS = 100
"""With fewer, a base bundle's reranker is better than a new one."""

Scored = list[tuple[float, bool]]
"""Probabilities, each with whether what it predicts is true."""


@dataclass(frozen=True)
class HeldOut:
    real: Sequence[Triple]
    extra: Sequence[Triple]
    """Synthetic triples. They shape the reranker's weights, but set no threshold."""
    for_reranker: Sequence[Triple] | None = None
    """Those of `real` that the reranker learns from, if not all."""
    by_pair: Mapping[str, Sequence[Triple]] = field(default_factory=dict)
    """Those of `real` that also set their language pair's own thresholds."""
    normal_precision: float = NORMAL_PRECISION
    for_blend: Sequence[Triple] = ()
    """Those of `real` that fit a blend, if there is to be one, and set the thresholds for it."""


def calibrate(model: Model, held_out: HeldOut) -> None:
    """Replaces the thresholds and the reranker in the model's manifest."""
    triples = held_out.real
    by_pair = {name: scored_tags(model, own) for name, own in held_out.by_pair.items()}
    done = {triple for own in held_out.by_pair.values() for triple in own}
    if held_out.for_blend:
        parts = [_fit_blend(model, held_out.for_blend)]
    else:
        parts = [*by_pair.values(), scored_tags(model, [t for t in triples if t not in done])]
    words, gaps = ([case for part in side for case in part] for side in zip(*parts, strict=True))
    high_by = "f1_mult" if model.manifest.is_research else "mcc"
    precision = held_out.normal_precision
    model.manifest = replace(
        model.manifest,
        word_thresholds=fit_thresholds(words, high_by, precision),
        gap_thresholds=fit_thresholds(gaps, precision=GAP_PRECISION),
        pair_thresholds={
            n: fit_thresholds(own, "mcc", precision) for n, (own, _) in by_pair.items()
        },
    )
    if model.editor is None:
        return
    real = _labelled_candidates(
        model, triples if held_out.for_reranker is None else held_out.for_reranker
    )
    extra = _labelled_candidates(model, held_out.extra)
    is_inherited = bool(model.manifest.reranker.weights)
    if len(real) >= _FEWEST_FINDINGS or not is_inherited:
        model.manifest = replace(model.manifest, reranker=fit_reranker(real, extra))
        if model.manifest.parser:
            unparsed = [_unparsed(findings, model.manifest) for findings in (real, extra)]
            model.manifest = replace(model.manifest, unparsed_reranker=fit_reranker(*unparsed))


def scored_tags(model: Model, triples: Sequence[Triple]) -> tuple[Scored, Scored]:
    """The triples' tokens, and their gaps."""
    return _scored(_analyse(model, triples, ReviewOptions(suggest=False), "thresholds"))


def _fit_blend(model: Model, triples: Sequence[Triple]) -> tuple[Scored, Scored]:
    """Gives the model a blend, and scores the triples by it without decoding them again."""
    model.manifest = replace(model.manifest, blend=None)
    analysed = list(
        _analyse(model, triples, ReviewOptions(tagger=Tagger.APE, suggest=False), "blend")
    )
    rows = [row for _, one in analysed for row in features(one.probabilities, one.beam)]
    truths = torch.cat([labels_of(one.sentence, [triple])[:-1, 0] for triple, one in analysed])
    blend = BlendSpec(*regress(torch.tensor(rows).double(), truths))
    model.manifest = replace(model.manifest, blend=blend)
    return _scored(
        (triple, replace(one, probabilities=blended(blend, one.probabilities, one.beam)))
        for triple, one in analysed
    )


def _scored(analysed: Iterable[tuple[Triple, Analysis]]) -> tuple[Scored, Scored]:
    words: Scored = []
    gaps: Scored = []
    for triple, analysis in analysed:
        own, probabilities = analysis.sentence.words, analysis.probabilities
        for token, is_bad in zip(triple.tokens, triple.tags.words, strict=True):
            inside = [
                p for word, p in zip(own, probabilities.words, strict=True) if word.overlaps(token)
            ]
            words.append((max(inside, default=0.0), is_bad))
        for gap, p in zip(gaps_between(own, len(triple.mt)), probabilities.gaps, strict=True):
            gaps.append((p, any(map(gap.touches, triple.bad_gaps()))))
    return words, gaps


def _unparsed(findings: LabelledCandidates, manifest: Manifest) -> LabelledCandidates:
    """Without the scores of the member that needs spaCy. The edits are still all members'."""
    names = [m.name for m in manifest.members if m.input is MemberInput.SRC_MT_FACTOR]
    unknown = {f"{kind} {name}" for kind in ("cost", "gain") for name in names}
    return [
        [({k: v for k, v in facts.items() if k not in unknown}, step) for facts, step in edits]
        for edits in findings
    ]


def _labelled_candidates(model: Model, triples: Sequence[Triple]) -> LabelledCandidates:
    return [
        [(facts, progress_of(edit, triple)) for edit, facts in candidates]
        for triple, analysis in _analyse(model, triples, ReviewOptions(), "reranker")
        for candidates in analysis.candidates.values()
        if candidates
    ]


def _analyse(
    model: Model, triples: Sequence[Triple], options: ReviewOptions, name: str
) -> Iterator[tuple[Triple, Analysis]]:
    analyses = model.analyse([triple.passage for triple in triples], options)
    for _, (index, analysis) in zip(track(triples, name), analyses, strict=True):
        yield triples[index], analysis


def fit_thresholds(
    scored: Scored, high_by: str = "mcc", precision: float = NORMAL_PRECISION
) -> Thresholds:
    qualities = ((getattr(counts, high_by), threshold) for threshold, counts in cuts(scored))
    _, high = max(qualities, default=(None, precision))
    normal = max(high, threshold_for(precision, scored))
    return Thresholds(max(normal, threshold_for(LOW_PRECISION, scored)), normal, high)


def threshold_for(precision: float, scored: Scored) -> float:
    """The lowest that is so precise. If none is, the probabilities are taken at their word."""
    return min(
        (
            threshold
            for threshold, counts in cuts(scored)
            if counts.precision >= precision and counts.hits + counts.false_alarms >= _FEWEST
        ),
        default=precision,
    )


def cuts(scored: Scored) -> Iterator[tuple[float, Confusion]]:
    """Each threshold that flags at least one more true case, from the highest down."""
    ranked = sorted(scored, key=lambda case: (-case[0], case[1]))
    positives = sum(is_true for _, is_true in ranked)
    hits = 0
    for flagged, (probability, is_true) in enumerate(ranked, 1):
        hits += is_true
        if is_true and probability > 0:
            misses = positives - hits
            yield (
                probability,
                Confusion(hits, flagged - hits, misses, len(ranked) - flagged - misses),
            )
