"""A recipe's stages, from corpora to bundle.

The estimator must learn how members behave on sentences that are new to them. So each member is
trained once for each fold, without that fold's sentences, and reads only those. The member that
ships is the mean of these. With a single fold, a share of the sentences is kept from the members.

A run may start from a base bundle. Its members are then kept whole and gain new ranks, and its
estimator goes on learning.
"""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.languages import base_language
from apeqe_core.models import Bundle
from apeqe_core.neural.ape.ensemble import Member
from apeqe_core.neural.backbones.lora import (
    Adapter,
    adapter_file,
    join_adapters,
    load_adapter,
    new_adapter,
)
from apeqe_core.reviewer import Device
from training import ranks
from training.ape.loading import load_builders
from training.ape.stages import MemberData, MemberStages
from training.ape.tuning import Tuner
from training.bundling import draft_manifest, write_bundle
from training.data.corpora import Triple
from training.data.mixing import TrainingData, by_stage
from training.qe.calibration import HeldOut
from training.qe.stages import EstimatorStages, Fold
from training.qe.tagger import train_tagger
from training.recipes.schema import Recipe

_FEWEST_SOURCES = 100
"""A pair that holds out fewer gets no thresholds of its own."""


def make_tagger_bundle(
    recipe: Recipe,
    training_data: TrainingData,
    folder: Path,
    output: Path,
    device: Device,
) -> None:
    adapter, network = train_tagger(recipe, training_data.corpora, folder, device)
    if ranks.is_leader():
        by_pair = {
            "-".join(map(base_language, languages)): own
            for languages, own in training_data.dev_by_pair.items()
            if len({triple.source for triple in own}) >= _FEWEST_SOURCES
        }
        draft = draft_manifest(recipe, None)
        held_out = HeldOut(training_data.dev, (), None, by_pair, recipe.normal_precision)
        write_bundle(draft, {recipe.members[0].name: adapter}, [network], held_out, output, device)


class Run:
    def __init__(
        self,
        recipe: Recipe,
        corpora: Sequence[Sequence[Triple]],
        folder: Path,
        device: Device,
        base: Bundle | None = None,
        earlier: Bundle | None = None,
    ) -> None:
        """`corpora` has the triples of each of the recipe's corpora.

        Members go on from those of an `earlier` run of the recipe, and keep their rank.
        """
        self._starts = _starts(recipe, earlier) if earlier else {}
        self._corpora = list(zip(recipe.corpora, corpora, strict=True))
        self._base = base
        self._folder = folder
        self._device = device
        taught = [t for corpus, own in self._corpora if corpus.teaches_members for t in own]
        self._recipe, self._learning, self._serving = load_builders(recipe, taught, device, base)
        backbone = self._serving.backbone
        self._inherited = {
            member.name: load_adapter(base.folder / adapter_file(member.name), backbone)
            if base
            else new_adapter(backbone, 0)
            for member in recipe.all_members
        }

    def make_bundle(self, dev: Sequence[Triple], output: Path) -> None:
        recipe = self._recipe
        learned = [self.train_members(fold, dev).finished for fold in range(recipe.folds)]
        folds = [Fold(self.members([paths]), paths) for paths in learned]
        stages = EstimatorStages(recipe, self._serving, self._folder, self._base)
        networks = stages.networks(self._corpora, folds, self._fold_of)

        members = self.members(learned)
        edited = [triple for triple in dev if triple.pe]
        origin = [path.name for paths in learned for path in paths.values()]
        tuner = Tuner(
            self._serving, members, edited[: recipe.tuning_sentences], self._folder, origin
        )
        ensembles = {ensemble.name: tuner.tune(ensemble) for ensemble in recipe.ensembles}
        if ranks.is_leader():
            base = self._base.manifest if self._base else None
            draft = draft_manifest(recipe, base)
            draft = replace(draft, ensembles=draft.ensembles | ensembles)
            extra = [t for corpus, own in self._corpora if corpus.teaches_judge for t in own]
            adapters = {name: member.adapter for name, member in members.items()}
            for_reranker = edited[: recipe.judge_sentences]
            for_blend = dev[::-1][: recipe.blend_sentences]
            held_out = HeldOut(dev, extra, for_reranker, {}, recipe.normal_precision, for_blend)
            shortlist = self._serving.shortlist
            write_bundle(draft, adapters, networks, held_out, output, self._device, shortlist)

    def train_members(self, fold: int, dev: Sequence[Triple]) -> MemberStages:
        taught = [
            (corpus, [t for t in triples if t.pe and self._fold_of(t.source) != fold])
            for corpus, triples in self._corpora
            if corpus.teaches_members
        ]
        member_data = {}
        for member in self._recipe.members:
            own = [(c, t) for c, t in taught if not c.only_for or member.name in c.only_for]
            general, fine_tuning = by_stage(own, self._recipe.seed)
            member_data[member.name] = MemberData(general, fine_tuning, [t for t in dev if t.pe])
        start = self._base.manifest.files if self._base else self._recipe.backbone
        shortlist = self._serving.shortlist
        origin = start, shortlist and shortlist.pieces.tolist()
        setting = self._learning, self._inherited, origin, self._folder, self._starts
        stages = MemberStages(self._recipe, fold, member_data, *setting)
        for member in self._recipe.members:
            stages.train(member)
        return stages

    def members(self, learned: Sequence[Mapping[str, Path]]) -> dict[str, Member]:
        """Each with what it inherits, and the mean of what it has learned in these folds."""

        def adapter(name: str) -> Adapter:
            parts = [load_adapter(paths[name], self._serving.backbone) for paths in learned]
            return join_adapters([self._inherited[name], join_adapters(parts, 1 / len(parts))])

        adapters = {name: adapter(name) for name in learned[0]}
        return self._serving.members(self._recipe.all_members, adapters)

    def _fold_of(self, source: str) -> int | None:
        """The fold whose members do not learn from this source."""
        number = zlib.crc32(source.encode())
        if self._recipe.folds > 1:
            return number % self._recipe.folds
        return 0 if number / 2**32 < self._recipe.estimator_split else None


def _starts(recipe: Recipe, earlier: Bundle) -> dict[str, Path]:
    """With several folds, a shipped member has seen the sentences that must be new to each."""
    manifest = earlier.manifest
    is_same = (manifest.name, manifest.first_backbone) == (recipe.name, recipe.backbone)
    if recipe.folds > 1 or not is_same:
        raise ApeqeError("a run can go on only from a bundle of the same one-fold recipe")
    return {m.name: earlier.folder / adapter_file(m.name) for m in manifest.members}
