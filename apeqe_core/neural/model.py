"""A loaded bundle: passages in, reviews out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import torch

from apeqe_core.errors import ModelError
from apeqe_core.findings import Review
from apeqe_core.models.manifest import Manifest
from apeqe_core.neural.ape.edits import cut_into_edits
from apeqe_core.neural.ape.post_editor import PostEditor, tags_of
from apeqe_core.neural.ape.reranker import rerank
from apeqe_core.neural.estimate import Estimate, QualityEstimator, describe, highlights
from apeqe_core.neural.member_qe.candidates import member_candidates
from apeqe_core.neural.runtime.parallel import map_in_batches
from apeqe_core.neural.sentence import Sentence, retokenise
from apeqe_core.neural.suggestions.search import find_whole
from apeqe_core.neural.suggestions.suggester import Candidates, Suggester
from apeqe_core.neural.suggestions.terms import place_term
from apeqe_core.neural.suggestions.writer import Writer
from apeqe_core.reviewer import (
    Demand,
    Passage,
    Placement,
    ReviewOptions,
    Sensitivity,
    ShouldStop,
    Tagger,
    never,
)
from apeqe_core.spans import Edit, Span


@dataclass(frozen=True)
class Analysis:
    """All that a model makes of a passage, before the reranker has chosen among the edits."""

    estimate: Estimate
    candidates: Candidates


@dataclass
class Model:
    """An estimator, which underlines, and a suggester, which corrects."""

    manifest: Manifest
    device: torch.device
    estimator: QualityEstimator
    suggester: Suggester
    editor: PostEditor | None = None
    """That of a member estimator, whose reranker knows the edits of these members alone."""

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
        if writer := self.suggester.writer:
            read = partial(writer.read, should_stop=should_stop) if options.suggest else None
            plain = replace(options, tagger=Tagger.ESTIMATOR, suggest=False)
            for n, analysis in self.analyse([one.passage for one in demands], plain, should_stop):
                placements[n] = place_term(
                    demands[n], analysis.estimate, read, self.manifest.target_lang
                )
        return placements

    @torch.inference_mode()
    def wordings(
        self, passage: Passage, place: Span, options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Edit]:
        [(_, analysis)] = self.analyse([passage], replace(options, suggest=False), should_stop)
        if not (analysis.estimate.sentence.words and analysis.estimate.sentence.source_words):
            return []
        return self.suggester.wordings(analysis.estimate, place, options, should_stop)

    @torch.inference_mode()
    def post_edit(
        self, passage: Passage, options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Edit]:
        if writer := self.suggester.writer:
            return _post_edit(writer, self.estimator.prepare(passage), should_stop)
        [review] = self.review(
            [passage], replace(options, sensitivity=Sensitivity.HIGH), should_stop
        )
        best = (
            replace(f, suggestions=(replace(s, preferred=True),))
            for f in review.findings
            for s in f.suggestions[:1]
        )
        return [Edit(one.start, one.end, one.text) for one in Review(tuple(best)).preferred_fixes()]

    def analyse(
        self, passages: Sequence[Passage], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> Iterator[tuple[int, Analysis]]:
        """Each passage's index and analysis, the shortest first."""
        if options.tagger is Tagger.APE and self.suggester.writer is None:
            raise ModelError(f"{self.name} writes no post-edit, which the tagger ape needs")
        work = partial(self._analyse, options=options, should_stop=should_stop)
        return map_in_batches(work, list(map(self.estimator.prepare, passages)), self.device)

    def _analyse(
        self, sentences: Sequence[Sentence], options: ReviewOptions, should_stop: ShouldStop
    ) -> list[Analysis]:
        estimates, encoded = self.estimator.estimate(sentences, options, should_stop)
        writer = self.suggester.writer
        if writer and options.tagger is Tagger.APE and not self.editor:
            estimates = [_tagged_by_post_edit(writer, one, should_stop) for one in estimates]
        found = [Candidates({highlight: [] for highlight in one.highlights}) for one in estimates]
        if options.suggest and self.editor:
            found = member_candidates(self.editor, estimates, encoded, should_stop)
        elif options.suggest and self.manifest.estimator:
            found = [self.suggester.candidates(one, options, should_stop) for one in estimates]
        return list(map(Analysis, estimates, found))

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


def _post_edit(writer: Writer, sentence: Sentence, should_stop: ShouldStop) -> list[Edit]:
    reading = writer.read(sentence, should_stop)
    most = max(len(sentence.source.ids), len(reading.written)) * 3 // 2 + 10
    [best, *_] = find_whole(reading, most)
    return cut_into_edits(retokenise(sentence, writer.tokeniser), best, writer.tokeniser)


def _tagged_by_post_edit(writer: Writer, estimate: Estimate, should_stop: ShouldStop) -> Estimate:
    tags = tags_of(estimate.sentence, _post_edit(writer, estimate.sentence, should_stop))
    return replace(estimate, highlights=highlights(estimate.probabilities, tags), beam=[tags])
