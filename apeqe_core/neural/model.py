"""A loaded bundle: passages in, reviews out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError

from apeqe_core.alignment import Tags, tag
from apeqe_core.errors import ModelError
from apeqe_core.findings import Review
from apeqe_core.models.manifest import Manifest, read_manifest
from apeqe_core.neural.adapter import load_adapter
from apeqe_core.neural.backbone import Backbone, load_backbone
from apeqe_core.neural.batching import batches_by_length
from apeqe_core.neural.caches import Memory
from apeqe_core.neural.devices import choose_device, inference_type
from apeqe_core.neural.edits import cut_into_edits
from apeqe_core.neural.ensemble import Ensemble, Member
from apeqe_core.neural.estimator import Doubts, Estimator, load_network
from apeqe_core.neural.highlights import Highlight, describe, highlights, open_doubts
from apeqe_core.neural.inputs import Sentence, prepare
from apeqe_core.neural.judge import Evidence, choose, evidence
from apeqe_core.neural.proposals import BEAM_WIDTH, Question, propose
from apeqe_core.neural.readings import BATCH_PIECES, Reader
from apeqe_core.neural.search import Goal, beam_search
from apeqe_core.neural.sharing import map_on_cores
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


@dataclass(frozen=True)
class Analysis:
    """All that the models make of a passage, before the judge has chosen among the edits."""

    sentence: Sentence
    doubts: Doubts
    links: torch.Tensor
    candidates: dict[Highlight, list[tuple[Edit, Evidence]]]


class Model:
    def __init__(
        self,
        manifest: Manifest,
        backbone: Backbone,
        tokeniser: Tokeniser,
        members: Sequence[Member],
        estimator: Estimator,
    ) -> None:
        self.manifest = manifest
        self._tokeniser = tokeniser
        self._reader = Reader(backbone, tokeniser, members, manifest.estimator)
        self._ensemble = Ensemble(backbone, tokeniser, members)
        self._estimator = estimator

    @property
    def name(self) -> str:
        return self.manifest.name

    def review(
        self, passages: Sequence[Passage], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Review]:
        analyses = dict(self.analyse(passages, options, should_stop))
        return [self._conclude(analyses[index]) for index in range(len(passages))]

    def write_terms(
        self, demands: Sequence[Demand], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> list[Placement]:
        return write_terms(self._reader, self._ensemble, demands, options.suggest, should_stop)

    def analyse(
        self, passages: Sequence[Passage], options: ReviewOptions, should_stop: ShouldStop = never
    ) -> Iterator[tuple[int, Analysis]]:
        """Each passage's index and analysis, the shortest first."""
        sentences = [prepare(passage, self._tokeniser) for passage in passages]
        batches = batches_by_length([sentence.length for sentence in sentences], BATCH_PIECES)

        def work(batch: list[int]) -> list[tuple[int, Analysis]]:
            analyses = self._analyse([sentences[index] for index in batch], options, should_stop)
            return list(zip(batch, analyses, strict=True))

        for done in map_on_cores(work, batches, self._ensemble.backbone.device):
            yield from done

    @torch.inference_mode()
    def _analyse(
        self, sentences: Sequence[Sentence], options: ReviewOptions, should_stop: ShouldStop
    ) -> list[Analysis]:
        readings, memories = self._reader.read(sentences, should_stop)
        doubts = list(map(open_doubts, sentences, self._estimator.doubts(readings)))
        if options.tagger is Tagger.APE:
            tags = self._tags_by_decoding(sentences, memories, should_stop)
        else:
            tags = [self._tags_by_threshold(own, options) for own in doubts]
        analyses = [
            Analysis(sentence, own, reading.links, {found: [] for found in highlights(own, bad)})
            for sentence, own, reading, bad in zip(sentences, doubts, readings, tags, strict=True)
        ]
        if options.suggest:
            self._add_candidates(analyses, memories, should_stop)
        return analyses

    def _tags_by_threshold(self, doubts: Doubts, options: ReviewOptions) -> Tags:
        word_from = getattr(self.manifest.word_thresholds, options.sensitivity)
        gap_from = getattr(self.manifest.gap_thresholds, options.sensitivity)
        return Tags(
            tuple(p >= word_from for p in doubts.words), tuple(p >= gap_from for p in doubts.gaps)
        )

    def _tags_by_decoding(
        self, sentences: Sequence[Sentence], memories: Sequence[Memory], should_stop: ShouldStop
    ) -> list[Tags]:
        """The paper's way: post-edit the whole target, and align the result with it."""
        state = self._ensemble.start(memories, [()] * len(sentences))
        goals = [Goal(sentence.length + 10) for sentence in sentences]
        beams = beam_search(state, goals, BEAM_WIDTH, should_stop)
        found = []
        for sentence, beam in zip(sentences, beams, strict=True):
            view = sentence.target.view
            edited = apply_edits(view, cut_into_edits(sentence, beam[0].pieces, self._tokeniser))
            words = [word.of(view) for word in sentence.words]
            tags = tag(words, [word.of(edited) for word in word_spans(edited)])
            pairs = zip(tags.words, sentence.words, strict=True)
            found.append(Tags(tuple(is_bad and word.is_open for is_bad, word in pairs), tags.gaps))
        return found

    def _add_candidates(
        self, analyses: Sequence[Analysis], memories: Sequence[Memory], should_stop: ShouldStop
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
        answers = propose(
            self._ensemble, memories, [question for *_, question in asked], should_stop
        )
        members = self.manifest.members
        for (analysis, highlight, _), rivals in zip(asked, answers, strict=True):
            analysis.candidates[highlight] = [
                (one.edit, evidence(one, rivals, analysis.sentence, analysis.doubts, members))
                for one in rivals
            ]

    def _conclude(self, analysis: Analysis) -> Review:
        findings = tuple(
            describe(
                highlight, analysis.sentence, analysis.links, choose(self.manifest.judge, edits)
            )
            for highlight, edits in analysis.candidates.items()
        )
        return Review(findings, self._score(analysis.doubts))

    def _score(self, doubts: Doubts) -> float:
        """A likely omission counts as a word to edit, or a lost negation would sort last."""
        gaps = [p for p in doubts.gaps if p >= self.manifest.gap_thresholds.normal]
        return min(1.0, (sum(doubts.words) + sum(gaps)) / max(len(doubts.words), 1))


def member_file(name: str) -> str:
    return f"member-{name}.safetensors"


def network_file(index: int) -> str:
    return f"estimator-{index}.safetensors"


def load_model(
    bundle_folder: Path, backbone_folder: Path, device: Device, reference: bool = False
) -> Model:
    """The `reference` computes in plain float32, for faster types to be tested against."""
    manifest = read_manifest(bundle_folder)
    place = choose_device(device)
    try:
        products = torch.float32 if reference else inference_type(place)
        backbone = load_backbone(backbone_folder, place, products)
        tokeniser = Tokeniser(backbone_folder, manifest.source_lang, manifest.target_lang)
        members = [
            Member(m.input, load_adapter(bundle_folder / member_file(m.name), backbone), m.weight)
            for m in manifest.members
        ]
        networks = [
            load_network(bundle_folder / network_file(index), manifest.estimator, place)
            for index in range(manifest.estimator.networks)
        ]
    except (OSError, KeyError, ValueError, RuntimeError, SafetensorError) as error:
        cause = " ".join(str(error).split())
        raise ModelError(f"cannot load the model {manifest.name}: {cause}") from error
    return Model(manifest, backbone, tokeniser, members, Estimator(networks))
