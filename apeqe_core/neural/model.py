"""A loaded post-editor: passages in, reviews out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from safetensors import SafetensorError

from apeqe_core.alignment import Tags, tag
from apeqe_core.errors import ModelError
from apeqe_core.findings import Review
from apeqe_core.models.manifest import (
    Architecture,
    JudgeSpec,
    Manifest,
    MemberInput,
    Purpose,
    read_manifest,
)
from apeqe_core.multilingual.encoder import load_encoder
from apeqe_core.multilingual.model import TaggerModel
from apeqe_core.multilingual.sentences import Splitter
from apeqe_core.neural.adapter import load_adapter
from apeqe_core.neural.aligning import Aligner
from apeqe_core.neural.analysis import Analyser, Analysis, segment_score, tags_by_threshold
from apeqe_core.neural.backbone import Backbone
from apeqe_core.neural.blending import blended
from apeqe_core.neural.caches import Memory
from apeqe_core.neural.devices import choose_device, inference_type
from apeqe_core.neural.edits import cut_into_edits
from apeqe_core.neural.ensemble import Ensemble, Member
from apeqe_core.neural.estimator import Doubts, Estimator, load_network
from apeqe_core.neural.highlights import Highlight, describe, highlights, open_doubts
from apeqe_core.neural.inputs import Sentence, prepare
from apeqe_core.neural.judge import choose, evidence
from apeqe_core.neural.members import Commons, load_members, member_file
from apeqe_core.neural.polarity import weigh_negations
from apeqe_core.neural.proposals import Question, propose
from apeqe_core.neural.readings import Reader
from apeqe_core.neural.rewriting import post_edit, rewrite
from apeqe_core.neural.sharing import map_in_batches
from apeqe_core.neural.shortlist import Shortlist
from apeqe_core.neural.terms import write_terms
from apeqe_core.neural.tokeniser import Tokeniser
from apeqe_core.reviewer import (
    Demand,
    Device,
    Passage,
    Placement,
    ReviewOptions,
    ShouldStop,
    Tagger,
    never,
)
from apeqe_core.spans import Edit, apply_edits
from apeqe_core.text.words import word_spans

__all__ = ["Analysis", "Model", "load_model", "member_file", "network_file"]

Encoded = Sequence[tuple[Member, Memory]]


class Model:
    def __init__(
        self,
        manifest: Manifest,
        backbone: Backbone,
        tokeniser: Tokeniser,
        members: Sequence[Member],
        estimator: Estimator,
        shortlist: Shortlist | None = None,
        all_search: bool = False,
    ) -> None:
        """`members` are the manifest's. Without spaCy's models, one of them lacks its factors.

        All weigh the edits. Unless `all_search`, only those that the estimator reads look for them.
        """
        self.manifest = manifest
        self._tokeniser = tokeniser
        self._estimator = estimator
        named = {spec.name: one for spec, one in zip(manifest.members, members, strict=True)}
        readers = [named[name] for name in manifest.estimator.names_read(manifest.members)]
        aligner = next((m.factoriser for m in members if isinstance(m.factoriser, Aligner)), None)
        self._reader = Reader(backbone, tokeniser, readers, manifest.estimator, aligner)

        self._has_parser = all(
            m.factoriser for m in members if m.input is MemberInput.SRC_MT_FACTOR
        )
        commons = Commons(backbone, tokeniser, shortlist)
        weights = manifest.weights(Purpose.CORRECTING, self._has_parser)
        self._ensemble = commons.ensemble(named, weights)
        self._scouts = self._ensemble if all_search else self._ensemble.narrowed(readers)
        self._tagging = commons.ensemble(named, manifest.weights(Purpose.TAGGING, self._has_parser))
        self._specs = [
            replace(m, weight=weights[m.name]) for m in manifest.members if m.name in weights
        ]

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def _judge(self) -> JudgeSpec:
        return (None if self._has_parser else self.manifest.unparsed_judge) or self.manifest.judge

    def review(
        self, passages: Sequence[Passage], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Review]:
        analyses = dict(self.analyse(passages, options, should_stop))
        reviews = [self._conclude(analyses[index]) for index in range(len(passages))]
        if not self.manifest.is_research:
            return reviews
        sentences = [analyses[index].sentence for index in range(len(passages))]
        work = partial(self._post_edits, self._ensemble, (), should_stop=should_stop)
        beams = map_in_batches(work, sentences * options.suggest, self._ensemble.backbone.device)
        edits = {index: tuple(beam[0]) for index, beam in beams}
        return [replace(one, rewriting=edits.get(n, ())) for n, one in enumerate(reviews)]

    def write_terms(
        self, demands: Sequence[Demand], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Placement]:
        return write_terms(self._reader, self._ensemble, demands, options.suggest, should_stop)

    def analyse(
        self, passages: Sequence[Passage], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> Iterator[tuple[int, Analysis]]:
        """Each passage's index and analysis, the shortest first."""
        sentences = [prepare(passage, self._tokeniser) for passage in passages]
        work = partial(self._analyse, options=options, should_stop=should_stop)
        return map_in_batches(work, sentences, self._ensemble.backbone.device)

    def _analyse(
        self, sentences: Sequence[Sentence], options: ReviewOptions, should_stop: ShouldStop
    ) -> list[Analysis]:
        readings, memories = self._reader.read(sentences, should_stop)
        sentences = [replace(s, peaks=r.peaks) for s, r in zip(sentences, readings, strict=True)]
        encoded = list(zip(self._reader.members, memories, strict=True))
        doubts = list(map(open_doubts, sentences, self._estimator.doubts(readings)))
        blend, by_ensemble = self.manifest.blend, options.tagger is Tagger.APE
        post_edits: Sequence[Sequence[Sequence[Edit]]] = [()] * len(sentences)
        if blend or by_ensemble:
            post_edits = self._post_edits(self._tagging, encoded, sentences, should_stop)
        analyses = []
        for sentence, reading, own, edits in zip(
            sentences, readings, doubts, post_edits, strict=True
        ):
            beam = [_tags_of(sentence, one) for one in edits]
            own = blended(blend, own, beam) if blend else own
            found = highlights(own, beam[0]) if by_ensemble else self._find(sentence, own, options)
            analyses.append(Analysis(sentence, own, reading.links, {h: [] for h in found}, beam))
        rows = [row for row, analysis in enumerate(analyses) if analysis.candidates]
        if options.suggest and rows:
            kept = torch.tensor(rows, device=self._ensemble.backbone.device)
            encoded = [(member, memory.select(kept)) for member, memory in encoded]
            self._add_candidates([analyses[row] for row in rows], encoded, should_stop)
        return analyses

    def _find(self, sentence: Sentence, doubts: Doubts, options: ReviewOptions) -> list[Highlight]:
        plain, weighed = (
            highlights(one, tags_by_threshold(self.manifest, one, options))
            for one in (doubts, self._weighed(sentence, doubts))
        )
        sure = {one.words for one in plain}
        return [replace(one, is_hunch=one.words not in sure) for one in weighed]

    def _weighed(self, sentence: Sentence, doubts: Doubts) -> Doubts:
        odds, negation = self.manifest.negation_odds, self._tokeniser.negation
        return weigh_negations(doubts, sentence, negation, odds) if odds and negation else doubts

    def _post_edits(
        self,
        ensemble: Ensemble,
        encoded: Encoded,
        sentences: Sequence[Sentence],
        should_stop: ShouldStop,
    ) -> list[list[list[Edit]]]:
        """Each whole target's beam. In running text, only the edits that are safe to offer."""
        memories = ensemble.encode(sentences, should_stop, encoded)
        beams = post_edit(ensemble, sentences, memories, should_stop)
        cut = rewrite if self.manifest.is_research else cut_into_edits
        return [
            [cut(sentence, one.pieces, self._tokeniser) for one in beam]
            for sentence, beam in zip(sentences, beams, strict=True)
        ]

    def _add_candidates(
        self, analyses: Sequence[Analysis], encoded: Encoded, should_stop: ShouldStop
    ) -> None:
        asked = [
            (
                analysis,
                highlight,
                Question(row, analysis.sentence, highlight.place(analysis.sentence)),
            )
            for row, analysis in enumerate(analyses)
            for highlight in analysis.candidates
        ]
        memories = self._ensemble.encode([one.sentence for one in analyses], should_stop, encoded)
        questions = [question for *_, question in asked]
        answers = propose(self._ensemble, memories, questions, should_stop, self._scouts)
        for (analysis, highlight, _), rivals in zip(asked, answers, strict=True):
            analysis.candidates[highlight] = [
                (one.edit, evidence(one, rivals, analysis.sentence, analysis.doubts, self._specs))
                for one in rivals
            ]

    def _conclude(self, analysis: Analysis) -> Review:
        sentence, negation = analysis.sentence, self._tokeniser.negation
        findings = []
        for highlight, edits in analysis.candidates.items():
            fixes = choose(self._judge, edits)
            if highlight.is_hunch:
                fixes = tuple(replace(fix, preferred=False) for fix in fixes)
            findings.append(describe(highlight, sentence, analysis.links, fixes, negation))
        score = segment_score(self.manifest, self._weighed(sentence, analysis.doubts))
        return Review(tuple(findings), score)


def _tags_of(sentence: Sentence, edits: Sequence[Edit]) -> Tags:
    """The paper's way: align the whole post-edit with the target."""
    view = sentence.target.view
    edited = apply_edits(view, edits)
    words = [word.of(view) for word in sentence.words]
    tags = tag(words, [word.of(edited) for word in word_spans(edited)])
    pairs = zip(tags.words, sentence.words, strict=True)
    return Tags(tuple(is_bad and word.is_open for is_bad, word in pairs), tags.gaps)


def network_file(index: int) -> str:
    return f"estimator-{index}.safetensors"


def load_model(
    bundle_folder: Path, backbone_folder: Path, device: Device, reference: bool = False
) -> Analyser:
    """The `reference` computes in float32 and searches with all members, to test against."""
    manifest = read_manifest(bundle_folder)
    place = choose_device(device)
    try:
        products = torch.float32 if reference else inference_type(place)
        files = [bundle_folder / network_file(n) for n in range(manifest.estimator.networks)]
        estimator = Estimator([load_network(file, manifest.estimator, place) for file in files])
        if manifest.architecture is Architecture.TAGGER:
            encoder, [member] = load_encoder(backbone_folder, place, products), manifest.members
            adapter = load_adapter(bundle_folder / member_file(member.name), encoder)
            return TaggerModel(manifest, encoder, Splitter(backbone_folder), adapter, estimator)
        commons, members = load_members(manifest, bundle_folder, backbone_folder, place, products)
        parts = commons.backbone, commons.tokeniser, list(members.values()), estimator
        return Model(manifest, *parts, commons.shortlist, all_search=reference)
    except (OSError, KeyError, ValueError, RuntimeError, SafetensorError) as error:
        cause = " ".join(str(error).split())
        raise ModelError(f"cannot load the model {manifest.name}: {cause}") from error
