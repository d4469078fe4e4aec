from dataclasses import replace
from types import SimpleNamespace

import torch

from apeqe_core.neural.member_qe.features import WordFeatures
from training.member_qe.estimator import Example
from training.member_qe.stages import EstimatorStages, Shard
from training.recipes.bundle import read_recipe
from training.recipes.estimator import Schedule


def test_a_specialist_learns_from_the_first_corpus_alone(tmp_path, monkeypatch):
    recipe = read_recipe("en-de-wmt16")
    schedule = Schedule(learning_rate=0.05, epochs=30, batch_size=100)
    spec = replace(recipe.estimator, networks=2, specialists=(1,), width=4, schedule=schedule)
    features = WordFeatures(torch.ones(3, 2), torch.ones(3, 2), torch.ones(3, 1))
    shards = [
        Shard(corpus, tmp_path, [Example(features, torch.full((3, 2), float(is_bad)))])
        for is_bad, corpus in enumerate(recipe.corpora[:2])
    ]
    monkeypatch.setattr(EstimatorStages, "shards", lambda *_: shards)
    builder = SimpleNamespace(backbone=SimpleNamespace(device=torch.device("cpu")))
    stages = EstimatorStages(recipe, spec, builder, tmp_path, None)
    networks = stages.networks([(shard.corpus, []) for shard in shards], [], lambda source: 0)
    general, specialist = (network.eval()([features]).sigmoid().mean() for network in networks)
    assert specialist < 0.1 < 0.3 < general
