"""Fits a loaded model's reranker on the edits that it proposes for held-out triples."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from apeqe_core.models.manifest import Manifest, MemberInput
from apeqe_core.neural.model import Analysis, Model
from apeqe_core.reviewer import ReviewOptions, Sensitivity
from training.ape.reranker import LabelledCandidates, fit_reranker
from training.data.corpora import Triple
from training.evaluation.metrics import progress_of
from training.progress import track

_FEWEST_FINDINGS = 100
"""With fewer, a base bundle's reranker is better than a new one."""


def calibrate_reranker(model: Model, real: Sequence[Triple], extra: Sequence[Triple]) -> None:
    """The `extra` triples are synthetic. They shape its weights, but set no threshold."""
    # Real MT has few errors of meaning, so `normal` would give too few findings to learn from.
    wide = Sensitivity.HIGH if model.manifest.estimator else Sensitivity.NORMAL
    findings = (
        _labelled_candidates(model, real, wide),
        _labelled_candidates(model, extra, Sensitivity.NORMAL),
    )
    if len(findings[0]) >= _FEWEST_FINDINGS or not model.manifest.reranker.weights:
        model.manifest = replace(model.manifest, reranker=fit_reranker(*findings))
        if model.manifest.parser:
            unparsed = [_unparsed(own, model.manifest) for own in findings]
            model.manifest = replace(model.manifest, unparsed_reranker=fit_reranker(*unparsed))


def _unparsed(findings: LabelledCandidates, manifest: Manifest) -> LabelledCandidates:
    """Without the scores of the member that needs spaCy. The edits are still all members'."""
    names = [m.name for m in manifest.members if m.input is MemberInput.SRC_MT_FACTOR]
    unknown = {f"{kind} {name}" for kind in ("cost", "gain") for name in names}
    return [
        [({k: v for k, v in facts.items() if k not in unknown}, step) for facts, step in edits]
        for edits in findings
    ]


def _labelled_candidates(
    model: Model, triples: Sequence[Triple], sensitivity: Sensitivity
) -> LabelledCandidates:
    return [
        [(facts, progress_of(edit, triple)) for edit, facts in candidates]
        for triple, analysis in analyse(model, triples, ReviewOptions(sensitivity), "reranker")
        for candidates in analysis.candidates.values()
        if candidates
    ]


def analyse(
    model: Model, triples: Sequence[Triple], options: ReviewOptions, name: str
) -> Iterator[tuple[Triple, Analysis]]:
    analyses = model.analyse([triple.passage for triple in triples], options)
    for _, (index, analysis) in zip(track(triples, name), analyses, strict=True):
        yield triples[index], analysis
