"""A loaded bundle: passages in, reviews out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import torch

from apeqe_core.errors import ModelError, Stopped
from apeqe_core.findings import Review
from apeqe_core.models.manifest import Manifest
from apeqe_core.neural.ape.candidates import Query
from apeqe_core.neural.ape.ensemble import Encoded
from apeqe_core.neural.ape.post_editor import PostEditor
from apeqe_core.neural.ape.reranker import CandidateFeatures, candidate_features, rerank
from apeqe_core.neural.ape.terms import place_term
from apeqe_core.neural.estimate import Estimate, Highlight, QualityEstimator, describe, highlights
from apeqe_core.neural.runtime.batching import BATCH_PIECES, batches_by_length
from apeqe_core.neural.runtime.parallel import map_in_batches
from apeqe_core.neural.sentence import Sentence, prepare, retokenise
from apeqe_core.reviewer import Demand, Passage, Placement, ReviewOptions, ShouldStop, Tagger, never
from apeqe_core.spans import Edit


@dataclass(frozen=True)
class Analysis:
    """All that a model makes of a passage, before the reranker has chosen among the edits."""

    estimate: Estimate
    candidates: dict[Highlight, list[tuple[Edit, CandidateFeatures]]]


@dataclass
class Model:
    """An estimator, which underlines; and perhaps a post-editor, which corrects."""

    manifest: Manifest
    device: torch.device
    estimator: QualityEstimator
    editor: PostEditor | None

    @property
    def name(self) -> str:
        return self.manifest.name

    def review(
        self, passages: Sequence[Passage], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Review]:
        analyses = dict(self.analyse(passages, options, should_stop))
        reviews = [self._conclude(analyses[index]) for index in range(len(passages))]
        if not (self.editor and self.manifest.is_research):
            return reviews
        sentences = [analyses[index].estimate.sentence for index in range(len(passages))]
        work = partial(self.editor.post_edits, self.editor.correcting, (), should_stop=should_stop)
        beams = map_in_batches(work, sentences * options.suggest, self.device)
        edits = {index: tuple(beam[0]) for index, beam in beams}
        return [replace(one, rewriting=edits.get(n, ())) for n, one in enumerate(reviews)]

    @torch.inference_mode()
    def write_terms(
        self, demands: Sequence[Demand], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Placement]:
        placements = [Placement()] * len(demands)
        if self.editor is None:
            return placements
        ensemble, plain = self.editor.correcting, replace(options, tagger=Tagger.ESTIMATOR)
        sentences = [self.estimator.prepare(demand.passage) for demand in demands]
        for batch in batches_by_length([sentence.length for sentence in sentences], BATCH_PIECES):
            if should_stop():
                raise Stopped
            own = [sentences[n] for n in batch]
            estimates, encoded = self.estimator.estimate(own, plain, should_stop)
            for row, (n, estimate) in enumerate(zip(batch, estimates, strict=True)):
                sentence = retokenise(sentences[n], ensemble.tokeniser)
                read = sentence, estimate.links, self._select(encoded, [row])
                placements[n] = place_term(
                    ensemble, demands[n], *read, options.suggest, should_stop
                )
        return placements

    def analyse(
        self, passages: Sequence[Passage], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> Iterator[tuple[int, Analysis]]:
        """Each passage's index and analysis, the shortest first."""
        if options.tagger is Tagger.APE and self.editor is None:
            raise ModelError(f"{self.name} writes no post-edit, which the tagger ape needs")
        work = partial(self._analyse, options=options, should_stop=should_stop)
        return map_in_batches(work, list(map(self.estimator.prepare, passages)), self.device)

    def _analyse(
        self, sentences: Sequence[Sentence], options: ReviewOptions, should_stop: ShouldStop
    ) -> list[Analysis]:
        estimates, encoded = self.estimator.estimate(sentences, options, should_stop)
        if self.editor and options.tagger is Tagger.APE and not estimates[0].beam:
            estimates = _tagged_by_post_edits(self.editor, estimates, should_stop)
        analyses = [Analysis(one, {h: [] for h in one.highlights}) for one in estimates]
        rows = [row for row, analysis in enumerate(analyses) if analysis.candidates]
        if self.editor and options.suggest and rows:
            doubted = [analyses[row] for row in rows]
            _add_candidates(self.editor, doubted, self._select(encoded, rows), should_stop)
        return analyses

    def _select(self, encoded: Encoded, rows: list[int]) -> Encoded:
        kept = torch.tensor(rows, device=self.device)
        return [(member, encoding.select(kept)) for member, encoding in encoded]

    def _conclude(self, analysis: Analysis) -> Review:
        manifest, estimate = self.manifest, analysis.estimate
        is_unparsed = self.editor and not self.editor.has_parser
        reranker = (manifest.unparsed_reranker if is_unparsed else None) or manifest.reranker
        findings = []
        for highlight, edits in analysis.candidates.items():
            fixes = rerank(reranker, edits)
            if highlight.is_hunch:
                fixes = tuple(replace(fix, preferred=False) for fix in fixes)
            findings.append(describe(highlight, estimate.sentence, estimate.links, fixes))
        return Review(tuple(findings), estimate.score, risk=estimate.risk)


def _tagged_by_post_edits(
    editor: PostEditor, estimates: Sequence[Estimate], should_stop: ShouldStop
) -> list[Estimate]:
    sentences = [retokenise(one.sentence, editor.tagging.tokeniser) for one in estimates]
    return [
        replace(one, highlights=highlights(one.probabilities, beam[0]), beam=beam)
        for one, beam in zip(estimates, editor.tags((), sentences, should_stop), strict=True)
    ]


def _add_candidates(
    editor: PostEditor, analyses: Sequence[Analysis], encoded: Encoded, should_stop: ShouldStop
) -> None:
    tokeniser, estimates = editor.correcting.tokeniser, [one.estimate for one in analyses]
    sentences = [
        replace(prepare(one.sentence.passage, tokeniser), peaks=one.sentence.peaks)
        for one in estimates
    ]
    asked = [(row, found) for row, one in enumerate(analyses) for found in one.candidates]
    queries = [Query(n, sentences[n], found.place(estimates[n].sentence)) for n, found in asked]
    answers = editor.candidates(encoded, sentences, queries, should_stop)
    for (row, highlight), rivals in zip(asked, answers, strict=True):
        own = estimates[row]
        known = own.sentence, own.probabilities.words, own.probabilities.gaps
        analyses[row].candidates[highlight] = [
            (one.edit, candidate_features(one, rivals, *known, editor.specs)) for one in rivals
        ]
