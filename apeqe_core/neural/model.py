"""A loaded bundle: passages in, reviews out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import torch
from torch import Tensor

from apeqe_core.alignment import Tags
from apeqe_core.errors import ModelError, Stopped
from apeqe_core.findings import Review
from apeqe_core.models.manifest import Manifest
from apeqe_core.neural.ape.candidates import Query
from apeqe_core.neural.ape.ensemble import Encoded
from apeqe_core.neural.ape.post_editor import PostEditor
from apeqe_core.neural.ape.reranker import CandidateFeatures, candidate_features, rerank
from apeqe_core.neural.ape.terms import place_term
from apeqe_core.neural.qe.blending import blended
from apeqe_core.neural.qe.estimator import ErrorProbabilities, Estimator
from apeqe_core.neural.qe.features import FeatureExtractor, extract_all
from apeqe_core.neural.qe.highlights import Highlight, describe, highlights, without_closed_words
from apeqe_core.neural.qe.polarity import weigh_negations
from apeqe_core.neural.qe.thresholds import segment_score, tags_by_threshold
from apeqe_core.neural.runtime.batching import BATCH_PIECES, batches_by_length
from apeqe_core.neural.runtime.parallel import map_in_batches
from apeqe_core.neural.sentence import Sentence, prepare
from apeqe_core.reviewer import Demand, Passage, Placement, ReviewOptions, ShouldStop, Tagger, never
from apeqe_core.spans import Edit
from apeqe_core.text.negations import NEGATIONS


@dataclass(frozen=True)
class Analysis:
    """All that a model makes of a passage, before the reranker has chosen among the edits."""

    sentence: Sentence
    probabilities: ErrorProbabilities
    links: Tensor
    candidates: dict[Highlight, list[tuple[Edit, CandidateFeatures]]]
    beam: Sequence[Tags] = ()
    """The tags by each of the tagging ensemble's post-edits, if it has run, the best first."""


@dataclass
class Model:
    """Feature extractors and an estimator, which underline; and perhaps a post-editor."""

    manifest: Manifest
    device: torch.device
    extractors: Sequence[FeatureExtractor]
    estimator: Estimator
    editor: PostEditor | None
    """Its members adapt the first extractor's backbone."""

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
        sentences = [analyses[index].sentence for index in range(len(passages))]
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
        extractor, ensemble = self.extractors[0], self.editor.correcting
        sentences = [prepare(demand.passage, extractor.tokeniser) for demand in demands]
        for batch in batches_by_length([sentence.length for sentence in sentences], BATCH_PIECES):
            if should_stop():
                raise Stopped
            features, encoded = extractor.extract([sentences[n] for n in batch], should_stop)
            for row, n in enumerate(batch):
                read = sentences[n], features[row].links, self._select(encoded, [row])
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
        sentences = [prepare(passage, self.extractors[0].tokeniser) for passage in passages]
        work = partial(self._analyse, options=options, should_stop=should_stop)
        return map_in_batches(work, sentences, self.device)

    def _analyse(
        self, sentences: Sequence[Sentence], options: ReviewOptions, should_stop: ShouldStop
    ) -> list[Analysis]:
        features, encoded = extract_all(self.extractors, sentences, should_stop)
        sentences = [replace(s, peaks=f.peaks) for s, f in zip(sentences, features, strict=True)]
        estimates = map(without_closed_words, sentences, self.estimator.probabilities(features))
        blend, by_ensemble = self.manifest.blend, options.tagger is Tagger.APE
        beams: Sequence[Sequence[Tags]] = [()] * len(sentences)
        if self.editor and (blend or by_ensemble):
            beams = self.editor.tags(encoded, sentences, should_stop)
        analyses = []
        for sentence, read, own, beam in zip(sentences, features, estimates, beams, strict=True):
            own = blended(blend, own, beam) if blend and beam else own
            found = highlights(own, beam[0]) if by_ensemble else self._find(sentence, own, options)
            analyses.append(Analysis(sentence, own, read.links, {h: [] for h in found}, beam))
        rows = [row for row, analysis in enumerate(analyses) if analysis.candidates]
        if self.editor and options.suggest and rows:
            doubted = [analyses[row] for row in rows]
            _add_candidates(self.editor, doubted, self._select(encoded, rows), should_stop)
        return analyses

    def _select(self, encoded: Encoded, rows: list[int]) -> Encoded:
        kept = torch.tensor(rows, device=self.device)
        return [(member, encoding.select(kept)) for member, encoding in encoded]

    def _find(
        self, sentence: Sentence, probabilities: ErrorProbabilities, options: ReviewOptions
    ) -> list[Highlight]:
        plain, weighed = (
            highlights(one, tags_by_threshold(self.manifest, one, options))
            for one in (probabilities, self._weighed(sentence, probabilities))
        )
        sure = {one.words for one in plain}
        return [replace(one, is_hunch=one.words not in sure) for one in weighed]

    def _weighed(self, sentence: Sentence, probabilities: ErrorProbabilities) -> ErrorProbabilities:
        odds, language = self.manifest.negation_odds, self.manifest.target_lang
        return weigh_negations(probabilities, sentence, language, odds) if odds else probabilities

    def _conclude(self, analysis: Analysis) -> Review:
        manifest, sentence, editor = self.manifest, analysis.sentence, self.editor
        is_unparsed = editor and not editor.has_parser
        reranker = (manifest.unparsed_reranker if is_unparsed else None) or manifest.reranker
        # Only a translator's attention tells which source words a gap lacks.
        negation = NEGATIONS.get(manifest.target_lang) if editor else None
        findings = []
        for highlight, edits in analysis.candidates.items():
            fixes = rerank(reranker, edits)
            if highlight.is_hunch:
                fixes = tuple(replace(fix, preferred=False) for fix in fixes)
            findings.append(describe(highlight, sentence, analysis.links, fixes, negation))
        score = segment_score(manifest, self._weighed(sentence, analysis.probabilities))
        return Review(tuple(findings), score)


def _add_candidates(
    editor: PostEditor, analyses: Sequence[Analysis], encoded: Encoded, should_stop: ShouldStop
) -> None:
    asked = [(row, one, found) for row, one in enumerate(analyses) for found in one.candidates]
    queries = [Query(row, one.sentence, found.place(one.sentence)) for row, one, found in asked]
    answers = editor.candidates(encoded, [one.sentence for one in analyses], queries, should_stop)
    for (_, analysis, highlight), rivals in zip(asked, answers, strict=True):
        known = analysis.sentence, analysis.probabilities.words, analysis.probabilities.gaps
        analysis.candidates[highlight] = [
            (one.edit, candidate_features(one, rivals, *known, editor.specs)) for one in rivals
        ]
