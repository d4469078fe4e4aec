"""An ensemble's stages: its members, and then its weights.

Each member is trained once for each fold, without that fold's sentences, and the one that ships is
the mean of these. A run may start from a base bundle, whose members are kept whole and gain ranks.
"""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from apeqe_core.errors import ApeqeError
from apeqe_core.models import Bundle
from apeqe_core.models.manifest import DataCredit, Manifest
from apeqe_core.neural.ape.ensemble import Member
from apeqe_core.neural.backbones.lora import (
    Adapter,
    adapter_file,
    join_adapters,
    load_adapter,
    new_adapter,
    save_adapter,
)
from apeqe_core.neural.decoding.shortlist import SHORTLIST_FILE, save_shortlist
from apeqe_core.neural.model import Model
from apeqe_core.reviewer import Device
from training.ape.calibration import calibrate_reranker
from training.ape.loading import load_builders
from training.ape.stages import MemberData, MemberStages
from training.ape.tuning import Tuner
from training.bundling import Writers
from training.data.corpora import Triple
from training.data.mixing import by_stage
from training.recipes.members import Recipe


@dataclass(frozen=True)
class TrainedMembers:
    recipe: Recipe
    stages: Sequence[Mapping[str, Path]]
    """For each fold, what each member has learned."""
    ensembles: dict[str, dict[str, float]]
    writers: Writers
    fit_reranker: Callable[[Model], None]

    def added_to(self, draft: Manifest, backbone: str) -> Manifest:
        recipe = self.recipe
        credits = (DataCredit(one.name, one.terms, one.credit) for one in recipe.corpora)
        return replace(
            draft,
            backbones=draft.backbones | {backbone: recipe.backbone},
            members=recipe.all_members,
            training_data=tuple(dict.fromkeys([*draft.training_data, *credits])),
            ensembles=draft.ensembles | self.ensembles,
            alignment=recipe.alignment,
            parser=recipe.parser,
        )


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
        self.corpora = list(zip(recipe.corpora, corpora, strict=True))
        self.base = base
        self.folder = folder
        self.device = device
        taught = [t for corpus, own in self.corpora if corpus.teaches_members for t in own]
        self.recipe, self._learning, self.serving = load_builders(recipe, taught, device, base)
        backbone = self.serving.backbone
        self._inherited = {
            member.name: load_adapter(base.folder / adapter_file(member.name), backbone)
            if base
            else new_adapter(backbone, 0)
            for member in recipe.all_members
        }

    def train(self, dev: Sequence[Triple]) -> TrainedMembers:
        recipe, shortlist = self.recipe, self.serving.shortlist
        learned = [self.train_members(fold, dev).finished for fold in range(recipe.folds)]
        members = self.members(learned)
        edited = [triple for triple in dev if triple.pe]
        origin = [path.name for paths in learned for path in paths.values()]
        tuner = Tuner(self.serving, members, edited[: recipe.tuning_sentences], self.folder, origin)
        ensembles = {ensemble.name: tuner.tune(ensemble) for ensemble in recipe.ensembles}
        writers = {
            adapter_file(n): partial(save_adapter, one.adapter) for n, one in members.items()
        }
        if shortlist:
            writers[SHORTLIST_FILE] = partial(save_shortlist, shortlist.pieces)
        extra = [t for corpus, triples in self.corpora if corpus.teaches_judge for t in triples]
        fit = partial(calibrate_reranker, real=edited[: recipe.judge_sentences], extra=extra)
        return TrainedMembers(recipe, learned, ensembles, writers, fit)

    def train_members(self, fold: int, dev: Sequence[Triple]) -> MemberStages:
        taught = [
            (corpus, [t for t in triples if t.pe and self.fold_of(t.source) != fold])
            for corpus, triples in self.corpora
            if corpus.teaches_members
        ]
        member_data = {}
        for member in self.recipe.members:
            own = [(c, t) for c, t in taught if not c.only_for or member.name in c.only_for]
            general, fine_tuning = by_stage(own, self.recipe.seed)
            member_data[member.name] = MemberData(general, fine_tuning, [t for t in dev if t.pe])
        start = self.base.manifest.files if self.base else self.recipe.backbone
        shortlist = self.serving.shortlist
        origin = start, shortlist and shortlist.pieces.tolist()
        setting = self._learning, self._inherited, origin, self.folder, self._starts
        stages = MemberStages(self.recipe, fold, member_data, *setting)
        for member in self.recipe.members:
            stages.train(member)
        return stages

    def members(self, learned: Sequence[Mapping[str, Path]]) -> dict[str, Member]:
        """Each with what it inherits, and the mean of what it has learned in these folds."""

        def adapter(name: str) -> Adapter:
            parts = [load_adapter(paths[name], self.serving.backbone) for paths in learned]
            return join_adapters([self._inherited[name], join_adapters(parts, 1 / len(parts))])

        adapters = {name: adapter(name) for name in learned[0]}
        return self.serving.members(self.recipe.all_members, adapters)

    def fold_of(self, source: str) -> int | None:
        """The fold whose members do not learn from this source."""
        number = zlib.crc32(source.encode())
        if self.recipe.folds > 1:
            return number % self.recipe.folds
        return 0 if number / 2**32 < self.recipe.estimator_split else None


def _starts(recipe: Recipe, earlier: Bundle) -> dict[str, Path]:
    """With several folds, a shipped member has seen the sentences that must be new to each."""
    manifest = earlier.manifest
    backbone = manifest.members_backbone if manifest.members else None
    if recipe.folds > 1 or (manifest.name, backbone) != (recipe.name, recipe.backbone):
        raise ApeqeError("a run can go on only from a bundle of the same one-fold recipe")
    return {m.name: earlier.folder / adapter_file(m.name) for m in manifest.members}
