"""The estimator's stages: members read the sentences that are new to them, and networks learn."""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file

from apeqe_core.models import Bundle
from apeqe_core.neural.ape.builder import EnsembleBuilder
from apeqe_core.neural.ape.ensemble import Member
from apeqe_core.neural.member_qe.network import Network, load_network, network_file, save_network
from apeqe_core.neural.member_qe.translator_features import TranslatorFeatures
from apeqe_core.neural.sentence import Sentence, prepare
from apeqe_core.reviewer import Passage
from training.data.corpora import Triple
from training.data.labels import labels_of
from training.member_qe.estimator import Example, load_features, train_network, write_features
from training.recipes.members import CorpusRecipe, MemberEstimatorRecipe, Recipe
from training.stages import run_stage

_SHARD = 500
"""Passages whose features are stored together: the most work that a kill can cost."""


@dataclass(frozen=True)
class Fold:
    members: Mapping[str, Member]
    stages: Mapping[str, Path]


@dataclass(frozen=True)
class Shard:
    corpus: CorpusRecipe
    path: Path
    examples: Sequence[Example]


@dataclass(frozen=True)
class EstimatorStages:
    recipe: Recipe
    spec: MemberEstimatorRecipe
    builder: EnsembleBuilder
    folder: Path
    base: Bundle | None

    def networks(
        self,
        corpora: Sequence[tuple[CorpusRecipe, Sequence[Triple]]],
        folds: Sequence[Fold],
        fold_of: Callable[[str], int | None],
    ) -> list[Network]:
        shards = self.shards(corpora, folds, fold_of)
        spec = self.spec
        first = [shard for shard in shards if shard.corpus == corpora[0][0]]
        return [
            self._network(n, first if n in spec.specialists else shards)
            for n in range(spec.networks)
        ]

    def shards(
        self,
        corpora: Sequence[tuple[CorpusRecipe, Sequence[Triple]]],
        folds: Sequence[Fold],
        fold_of: Callable[[str], int | None],
    ) -> list[Shard]:
        opinions: dict[Passage, list[Triple]] = defaultdict(list)
        # Corpora share no shard, so that a change to one leaves the others' features valid.
        groups: dict[tuple[int, int], list[Passage]] = defaultdict(list)
        taught = {t.source for corpus, own in corpora if corpus.teaches_members for t in own}
        for number, (corpus, triples) in enumerate(corpora):
            generator = random.Random(self.recipe.seed)
            for triple in triples:
                fold = fold_of(triple.source)
                is_new = fold is not None or triple.source not in taught
                if generator.random() < corpus.estimator_share and is_new:
                    if triple.passage not in opinions:
                        groups[number, fold or 0].append(triple.passage)
                    opinions[triple.passage].append(triple)
        shards = []
        for (number, own), passages in groups.items():
            prepared = sorted(
                (prepare(p, self.builder.backbone.tokeniser) for p in passages), key=_shape
            )
            for start in range(0, len(prepared), _SHARD):
                sentences = prepared[start : start + _SHARD]
                name = f"features-corpus{number}-fold{own}-{start}"
                path = self._features(name, folds[own], sentences)
                features = load_features(path, self.builder.backbone.device)
                examples = [
                    Example(words, labels_of(sentence, opinions[sentence.passage]))
                    for sentence, words in zip(sentences, features, strict=True)
                ]
                shards.append(Shard(corpora[number][0], path, examples))
        return shards

    def _features(self, name: str, fold: Fold, sentences: Sequence[Sentence]) -> Path:
        spec, language = self.recipe.extractor, self.recipe.target_lang

        def make(stem: Path, path: Path) -> None:
            members = [fold.members[name] for name in spec.members]
            extractor = TranslatorFeatures(self.builder.backbone, members, spec, language)
            write_features(extractor, sentences, stem.name, path)

        adapters = [fold.stages[name].name for name in spec.members]
        passages = [sentence.passage for sentence in sentences]
        causes = adapters, spec.state_layers, spec.attention_layer, passages
        return run_stage(self.folder, name, causes, make)

    def _network(self, index: int, shards: Sequence[Shard]) -> Network:
        examples = [example for shard in shards for example in shard.examples]
        spec, seed = self.spec, self.recipe.seed + index
        device = self.builder.backbone.device

        def make(stem: Path, path: Path) -> None:
            torch.manual_seed(seed)
            sizes = examples[0].features.signals.shape[1], examples[0].features.states.shape[1]
            network = Network(*sizes, spec.width, spec.dropout)
            if self.base:
                network.load_state_dict(load_file(self.base.folder / network_file(index)))
            train_network(network.to(device), examples, spec.schedule, seed, stem)
            save_network(network, path)

        data = [shard.path.name for shard in shards], [one.labels.tolist() for one in examples]
        causes = *data, spec.width, spec.dropout, spec.schedule, seed
        path = run_stage(self.folder, f"estimator-{index}", causes, make, on_all_ranks=True)
        return load_network(path, spec.width, device)


def _shape(sentence: Sentence) -> tuple[int, int]:
    """Sorted by this, a batch needs little padding on either side."""
    return sentence.length, len(sentence.target.ids)
