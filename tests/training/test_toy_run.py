"""Every stage, through `apeqe-train`, on a tiny backbone and a task that has to be learned."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from apeqe_core.models.checksums import sha256_of
from tests import toy

BIN = Path(sys.executable).parent
RECIPE = """
name = "toy"
description = "A toy"
source_lang = "en"
target_lang = "de"
terms = "CC0-1.0"
seed = 1
folds = 2
dev = "dev"
corpora = [{{ name = "Toy", terms = "CC0-1.0", credit = "generated", path = "train" }}]
backbone = {{ repository = "toy/tiny", revision = "main", files = [{files}] }}

[[members]]
name = "src"
input = "src"
weight = 0.5
rank = 16
schedule = {{ learning_rate = 1e-2, epochs = 8, batch_size = 400 }}

[[members]]
name = "src+mt"
input = "src+mt"
weight = 0.5
rank = 16
schedule = {{ learning_rate = 1e-2, epochs = 8, batch_size = 400 }}

[estimator]
state_layers = [1]
attention_layer = 1
width = 16
networks = 1
dropout = 0.1
schedule = {{ learning_rate = 1e-2, epochs = 5, batch_size = 200 }}
"""


class Workshop:
    def __init__(self, folder):
        self.folder = folder
        backbone = folder / "models" / "backbones" / "toy--tiny"
        toy.write_backbone(backbone)
        files = ", ".join(
            f'{{ name = "{p.name}", size = {p.stat().st_size}, sha256 = "{sha256_of(p)}" }}'
            for p in sorted(backbone.iterdir())
        )
        (folder / "toy.toml").write_text(RECIPE.format(files=files))
        for seed, (name, count) in enumerate({"train": 600, "dev": 100, "test": 100}.items()):
            toy.write_triples(folder / name, count, seed)

    def start(self, program, *arguments):
        return subprocess.Popen(
            [BIN / program, *arguments],
            cwd=self.folder,
            env=os.environ
            | {"APEQE_MODEL_DIR": str(self.folder / "models"), "OMP_NUM_THREADS": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *command, status=0):
        process = self.start(*command)
        output, errors = process.communicate(timeout=600)
        assert process.returncode == status, errors
        return output, errors


TRAIN = ("apeqe-train", "run", "toy.toml", "--data", ".", "--output", "bundle")


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    return Workshop(tmp_path_factory.mktemp("toy"))


@pytest.fixture(scope="module")
def trained(workshop):
    """A run that was killed after its first stage, and then started again."""
    stages = workshop.folder / "runs" / "toy"
    with workshop.start(*TRAIN) as process:
        while not (done := list(stages.glob("*.safetensors"))):
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.1)
        process.kill()
    assert not (workshop.folder / "bundle").exists()
    written = done[0].stat().st_mtime_ns
    workshop.run(*TRAIN)
    assert done[0].stat().st_mtime_ns == written
    return workshop


@pytest.mark.parametrize("tagger", ["estimator", "ape"])
def test_the_bundle_finds_and_mends_the_mistakes_in_new_sentences(trained, tagger):
    output, _ = trained.run(
        *("apeqe-train", "evaluate", "test", "--model", "bundle"),
        *("--sensitivity", "high", "--tagger", tagger, "--record", tagger),
    )
    scores = json.loads(output)["scores"]
    assert scores["word_mcc"] > 0.8
    assert scores["ter_after"] < scores["ter_before"] / 2
    manifest = json.loads((trained.folder / "bundle" / "manifest.json").read_text())
    assert manifest["scores"][tagger] == scores


def test_each_trained_part_leaves_a_falling_learning_curve(trained):
    curves = list((trained.folder / "runs" / "toy").glob("*.curve.csv"))
    assert len(curves) == 5
    for curve in curves:
        losses = [float(line.split(",")[1]) for line in curve.read_text().splitlines()[1:]]
        assert sum(losses[-5:]) < sum(losses[:5])


def test_a_folder_that_is_no_bundle_is_not_written_over(workshop):
    _, errors = workshop.run(*TRAIN[:-1], "models", status=2)
    assert errors == "apeqe-train: models exists and is not a model bundle: choose another output\n"
