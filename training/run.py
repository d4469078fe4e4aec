"""A recipe's stages, from corpora to bundle.

The estimator must learn how members behave on sentences that are new to them. So each member is
trained once for each fold, without that fold's sentences, and reads only those. The member that
ships is the mean of these.

A run may start from a base bundle. Its members are then kept whole and gain new ranks, and its
estimator goes on learning.
"""

import random
import zlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file

from apeqe_core.models import Bundle, backbone_folder
from apeqe_core.neural.adapter import (
    Adapter,
    join_adapters,
    load_adapter,
    new_adapter,
    save_adapter,
)
from apeqe_core.neural.backbone import load_backbone
from apeqe_core.neural.devices import choose_device, inference_type, product_type
from apeqe_core.neural.ensemble import Member
from apeqe_core.neural.estimator import Network, load_network, save_network
from apeqe_core.neural.inputs import Sentence, prepare
from apeqe_core.neural.model import member_file, network_file
from apeqe_core.neural.readings import Reader
from apeqe_core.neural.tokeniser import Tokeniser
from apeqe_core.reviewer import Device, Passage
from training.bundling import draft_manifest, write_bundle
from training.calibration import HeldOut
from training.corpora import Triple
from training.estimator import Example, labels_of, load_readings, train_network, write_readings
from training.members import train_member
from training.recipe import MemberRecipe, Recipe
from training.stages import run_stage

_SHARD = 500
"""Passages whose readings are stored together: the most work that a kill can cost."""


class Run:
    def __init__(
        self,
        recipe: Recipe,
        corpora: Sequence[Sequence[Triple]],
        folder: Path,
        device: Device,
        base: Bundle | None = None,
    ) -> None:
        """`corpora` has the triples of each of the recipe's corpora."""
        self._recipe = recipe
        self._corpora = corpora
        self._base = base
        self._folder = folder
        self._device = device
        languages = recipe.source_lang, recipe.target_lang
        place = choose_device(device)
        files = backbone_folder(recipe.backbone)
        self._backbone = load_backbone(files, place, product_type(place))
        self._served_backbone = load_backbone(files, place, inference_type(place))
        self._tokeniser = Tokeniser(files, *languages)

    def make_bundle(self, dev: Sequence[Triple], output: Path) -> None:
        recipe = self._recipe
        folds = [self._fold_members(fold) for fold in range(recipe.folds)]
        adapters = [
            self._adapter(member, paths)
            for member, *paths in zip(recipe.members, *folds, strict=True)
        ]
        examples, shards = self._examples(folds)
        networks = [self._network(n, examples, shards) for n in range(recipe.estimator.networks)]
        draft = draft_manifest(recipe, self._base.manifest if self._base else None)
        extra = [
            triple
            for corpus, triples in zip(recipe.corpora, self._corpora, strict=True)
            for triple in triples
            if corpus.teaches_judge
        ]
        write_bundle(draft, adapters, networks, HeldOut(dev, extra), output, self._device)

    def _inherited(self, member: MemberRecipe) -> Adapter:
        if self._base is None:
            return new_adapter(self._backbone, 0)
        return load_adapter(self._base.folder / member_file(member.name), self._backbone)

    def _adapter(self, member: MemberRecipe, paths: Sequence[Path]) -> Adapter:
        """What the member inherits, and the mean of what it learned in these stages."""
        learned = [load_adapter(path, self._backbone) for path in paths]
        return join_adapters([self._inherited(member), join_adapters(learned, 1 / len(paths))])

    def _fold_of(self, source: str) -> int:
        return zlib.crc32(source.encode()) % self._recipe.folds

    def _fold_members(self, fold: int) -> list[Path]:
        triples = [
            triple
            for corpus, triples in zip(self._recipe.corpora, self._corpora, strict=True)
            for triple in triples
            if corpus.teaches_members and self._fold_of(triple.source) != fold
        ]
        return [self._member(member, triples, fold) for member in self._recipe.members]

    def _member(self, member: MemberRecipe, triples: Sequence[Triple], fold: int) -> Path:
        seed = self._recipe.seed + fold

        def make(stem: Path, path: Path) -> None:
            parts = self._backbone, self._inherited(member), self._tokeniser
            save_adapter(train_member(member, triples, *parts, seed, stem), path)

        texts = [(triple.source, triple.mt, triple.pe) for triple in triples]
        start = self._base.manifest.files if self._base else self._recipe.backbone
        causes = start, member.input, member.rank, member.schedule, seed, texts
        return run_stage(self._folder, f"{member.name}-fold{fold}", causes, make)

    def _examples(self, folds: Sequence[Sequence[Path]]) -> tuple[list[Example], list[Path]]:
        opinions: dict[Passage, list[Triple]] = defaultdict(list)
        # Corpora share no shard, so that a change to one leaves the others' readings valid.
        groups: dict[tuple[int, int], list[Passage]] = defaultdict(list)
        for number, corpus in enumerate(self._recipe.corpora):
            generator = random.Random(self._recipe.seed)
            for triple in self._corpora[number]:
                if generator.random() < corpus.estimator_share:
                    if triple.passage not in opinions:
                        groups[number, self._fold_of(triple.source)].append(triple.passage)
                    opinions[triple.passage].append(triple)
        examples, shards = [], []
        for (number, fold), passages in groups.items():
            prepared = sorted((prepare(p, self._tokeniser) for p in passages), key=_shape)
            for start in range(0, len(prepared), _SHARD):
                sentences = prepared[start : start + _SHARD]
                name = f"readings-corpus{number}-fold{fold}-{start}"
                shards.append(self._readings(name, folds[fold], sentences))
                readings = load_readings(shards[-1], self._backbone.device)
                examples += [
                    Example(reading, labels_of(sentence, opinions[sentence.passage]))
                    for sentence, reading in zip(sentences, readings, strict=True)
                ]
        return examples, shards

    def _readings(self, name: str, adapters: Sequence[Path], sentences: Sequence[Sentence]) -> Path:
        spec = self._recipe.estimator

        def make(stem: Path, path: Path) -> None:
            members = [
                Member(member.input, self._adapter(member, [adapter]))
                for member, adapter in zip(self._recipe.members, adapters, strict=True)
            ]
            reader = Reader(self._served_backbone, self._tokeniser, members, spec)
            write_readings(reader, sentences, stem.name, path)

        passages = [sentence.passage for sentence in sentences]
        causes = [path.name for path in adapters], spec.state_layers, spec.attention_layer, passages
        return run_stage(self._folder, name, causes, make)

    def _network(self, index: int, examples: Sequence[Example], shards: Sequence[Path]) -> Network:
        spec, seed = self._recipe.estimator, self._recipe.seed + index

        def make(stem: Path, path: Path) -> None:
            torch.manual_seed(seed)
            first = examples[0].reading
            network = Network(
                first.signals.shape[1], first.states.shape[1], spec.width, spec.dropout
            )
            if self._base:
                network.load_state_dict(load_file(self._base.folder / network_file(index)))
            train_network(network.to(self._backbone.device), examples, spec.schedule, seed, stem)
            save_network(network, path)

        labels = [example.labels.tolist() for example in examples]
        causes = (
            [path.name for path in shards],
            labels,
            spec.width,
            spec.dropout,
            spec.schedule,
            seed,
        )
        path = run_stage(self._folder, f"estimator-{index}", causes, make)
        return load_network(path, spec, self._backbone.device)


def _shape(sentence: Sentence) -> tuple[int, int]:
    """Sorted by this, a batch needs little padding on either side."""
    return sentence.length, len(sentence.target.ids)
