"""One fold's members, each through its stages: general, fine-tune, minimum risk, averaging."""

import random
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import torch

from apeqe_core.models.checksums import sha256_of
from apeqe_core.models.manifest import MemberInput
from apeqe_core.neural.ape.builder import EnsembleBuilder
from apeqe_core.neural.ape.factors import new_factors
from apeqe_core.neural.ape.syntax import FACTORS
from apeqe_core.neural.ape.tag_head import new_tag_head
from apeqe_core.neural.backbones.lora import (
    TAGS,
    Adapter,
    factor_name,
    join_adapters,
    load_adapter,
    new_adapter,
    save_adapter,
)
from training.ape import averaging
from training.ape.likelihood import Learner, maximise_likelihood
from training.ape.minimum_risk import minimise_risk
from training.data.corpora import Triple
from training.recipes.estimator import Schedule
from training.recipes.members import MemberRecipe, Recipe, RiskRecipe
from training.stages import FINE_TUNE, GENERAL, MINIMUM_RISK, run_stage


@dataclass(frozen=True)
class MemberData:
    general: Sequence[Triple]
    fine_tuning: Sequence[Triple]
    dev: Sequence[Triple]


@dataclass
class MemberStages:
    recipe: Recipe
    fold: int
    member_data: Mapping[str, MemberData]
    """For each member."""
    builder: EnsembleBuilder
    """With the backbone that lets gradients through."""
    inherited: Mapping[str, Adapter]
    origin: object
    """All else that the results depend on."""
    folder: Path
    starts: Mapping[str, Path] = field(default_factory=dict)
    """Adapters from which members go on, in place of a general stage."""
    finished: dict[str, Path] = field(default_factory=dict)
    """What each member has learned, by name. Checkpoints that are kept count as members."""
    history: dict[str, dict[str, Path]] = field(default_factory=dict)
    """The result of each member's stages."""

    def train(self, member: MemberRecipe) -> None:
        """The SRC member and the one that this starts from must have been trained."""
        stages = self.history[member.name] = {}
        if not member.rank:
            self.finished[member.name] = self._unchanged(member)
            return
        last = self.history[member.starts_from][FINE_TUNE] if member.starts_from else None
        if last is None and member.name in self.starts:
            last = self._copied(member, self.starts[member.name])
        elif member.general:
            last = stages[GENERAL] = self._stage(member, GENERAL, member.general, last)
        last = stages[FINE_TUNE] = self._stage(member, FINE_TUNE, member.schedule, last)
        if member.minimum_risk:
            last = stages[MINIMUM_RISK] = self._stage(
                member, MINIMUM_RISK, member.minimum_risk, last
            )
        self.finished[member.name] = self._averaged(member, last) if self.recipe.averaging else last

    def _unchanged(self, member: MemberRecipe) -> Path:
        def make(stem: Path, path: Path) -> None:
            save_adapter(new_adapter(self.builder.backbone, 0), path)

        return self._run(member, "unchanged", (), make)

    def _copied(self, member: MemberRecipe, start: Path) -> Path:
        def make(stem: Path, path: Path) -> None:
            shutil.copyfile(start, path)

        return self._run(member, "start", sha256_of(start), make)

    def _stage(
        self, member: MemberRecipe, name: str, plan: Schedule | RiskRecipe, start: Path | None
    ) -> Path:
        seed = self.recipe.seed + self.fold
        member_data = self.member_data[member.name]
        triples = member_data.general if name == GENERAL else member_data.fine_tuning
        limit = plan.examples if isinstance(plan, RiskRecipe) else member.examples
        if limit is not None and limit < len(triples):
            triples = random.Random(f"{seed} {member.name} {name}").sample(triples, limit)

        def make(stem: Path, path: Path) -> None:
            torch.manual_seed(seed)
            learner = self._learner(member, start)
            on_step = partial(averaging.keep_checkpoints, learner.adapter)
            learner = replace(learner, on_step=on_step) if self.recipe.averaging else learner
            if isinstance(plan, RiskRecipe):
                minimise_risk(learner, triples, plan, seed, stem)
            else:
                maximise_likelihood(learner, triples, plan, seed, stem)
            save_adapter(learner.adapter, path)

        texts = [(triple.source, triple.mt, triple.pe) for triple in triples]
        causes = self._reading(member), start and start.name, member.rank, plan, seed, texts
        options = bool(self.recipe.averaging), member.learns_tags
        return self._run(member, name, (causes, options), make, learns=True)

    def _averaged(self, member: MemberRecipe, stage: Path) -> Path:
        dev = self.member_data[member.name].dev[: self.recipe.averaging]

        def rank(stem: Path, path: Path) -> None:
            averaging.rank_checkpoints(self._learner(member, stage), stage, dev, path)

        ranking = self._run(member, "checkpoints", (stage.name, list(dev)), rank, ".csv")
        best = averaging.best_checkpoints(stage, ranking)
        self.finished |= zip(member.checkpoint_names, best, strict=False)

        def make(stem: Path, path: Path) -> None:
            adapters = [load_adapter(file, self.builder.backbone) for file in best]
            save_adapter(averaging.average(adapters), path)

        return self._run(member, "averaged", [file.name for file in best], make)

    def _run(
        self,
        member: MemberRecipe,
        stage: str,
        causes: object,
        make: Callable[[Path, Path], None],
        suffix: str = ".safetensors",
        learns: bool = False,
    ) -> Path:
        name = f"{member.name}-fold{self.fold}-{stage}"
        return run_stage(self.folder, name, (self.origin, causes), make, suffix, learns)

    def _reading(self, member: MemberRecipe) -> object:
        """All that decides what the member's input is."""
        if member.input is MemberInput.MT_ALIGNED:
            return member.input, self.recipe.alignment, self.finished[self.recipe.guide].name
        is_parsed = member.input is MemberInput.SRC_MT_FACTOR
        return (member.input, self.recipe.parser) if is_parsed else member.input

    def _learner(self, member: MemberRecipe, start: Path | None) -> Learner:
        backbone, syntax = self.builder.backbone, self.builder.syntax
        adapter = load_adapter(start, backbone) if start else new_adapter(backbone, member.rank)
        adapters = {member.name: self.inherited[member.name]}
        labels: list[int | None] = []
        if member.input is MemberInput.MT_ALIGNED:
            guide, labels = self.recipe.guide, [None]
            learned = load_adapter(self.finished[guide], backbone)
            adapters[guide] = join_adapters([self.inherited[guide], learned])
        elif member.input is MemberInput.SRC_MT_FACTOR and syntax:
            labels = [syntax.size] * FACTORS
        if not member.learns_tags and TAGS not in adapters[member.name].down:
            adapter = adapter.without(TAGS)
        elif TAGS not in adapter.down:
            adapter = join_adapters([adapter, new_tag_head(backbone)])
        if labels and factor_name(0) not in adapter.down:
            adapter = join_adapters([adapter, new_factors(backbone, labels)])
        whole = self.builder.members(self.recipe.members, adapters)[member.name]
        return Learner(self.builder, whole, adapter)
