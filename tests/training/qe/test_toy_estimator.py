"""A bundle's recipe from start to end, and `adapt`, on tiny backbones and a toy task."""

import gzip
import json
import random

import pytest

from tests import toy
from tests.training.test_toy_run import client_job, write_po
from tests.training.workshop import TRAIN, Workshop, install

BUNDLE = """
name = "toy"
description = "A toy"
source_lang = "en"
target_lang = "de"
terms = "CC0-1.0"
estimator = "estimator.toml"
verifier = "verifier.toml"
ensemble = "ensemble.toml"
"""
VERIFIER = """
seed = 1

[[sources]]
name = "Toy"
terms = "CC0-1.0"
credit = "generated"
labels = "post-edits"
pairs = ["en-de"]
path = "dev"
sample = 40
at_high = 40
least_helpful = 0.8
"""
ESTIMATOR = """
seed = 1
layers = [0, 1, 2]
translated_langs = ["de"]
width = 24
networks = 1
dropout = 0.0
schedule = { learning_rate = 1e-2, epochs = 6, batch_size = 300 }
encoder = { repository = "toy/encoder", revision = "main", files = [ENCODER] }
translator = { repository = "toy/tiny", revision = "main", files = [FILES] }
specialists = [
    { question = 2, labels = "post-edits", copies = 2, schedule = SCHEDULE },
]
sources = [
    { CREDIT, labels = "post-edits", path = "train", sample = 200, held_out = 60 },
    { CREDIT, labels = "ratings", path = "{pair}.rated.jsonl", HELD_OUT, sample = 150 },
    { CREDIT, labels = "parallel", path = "{pair}.jsonl.gz", HELD_OUT, sample = 190 },
]
""".replace("CREDIT", 'name = "Toy", terms = "CC0-1.0", credit = "generated", pairs = ["en-de"]')
ESTIMATOR = ESTIMATOR.replace("SCHEDULE", "{ learning_rate = 3e-3, epochs = 2, batch_size = 300 }")
ESTIMATOR = ESTIMATOR.replace("HELD_OUT", "held_out = 200, false_alarms = 0.04")
ENSEMBLE = """
seed = 1
folds = 1
dev = "dev"
corpora = [{ name = "Toy", terms = "CC0-1.0", credit = "generated", path = "train" }]
backbone = { repository = "toy/tiny", revision = "main", files = [FILES] }

[[members]]
name = "src"
input = "src"
weight = 0.9
rank = 16
schedule = { learning_rate = 1e-2, epochs = 8, batch_size = 400 }
"""


def rating(generator):
    """A rater marks `Fahrt` as a major error, and lets `sparen` pass, which post-editors change."""
    source = generator.sample(list(toy.DICTIONARY), 4)
    words = toy.DICTIONARY | (toy.MISTAKES if generator.random() < 0.5 else {})
    target = " ".join(map(words.get, source))
    start = target.find("Fahrt")
    error = {"start": start, "end": start + 5, "severity": "major", "category": "Accuracy"}
    row = {"source": " ".join(source), "target": target, "errors": [error] * (start >= 0)}
    return json.dumps(row | {"reference": " ".join(map(toy.DICTIONARY.get, source))}) + "\n"


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    workshop = Workshop(folder := tmp_path_factory.mktemp("toy"), BUNDLE)
    encoder = install(folder, "toy--encoder", toy.write_encoder)
    for name, text in {"estimator": ESTIMATOR, "verifier": VERIFIER, "ensemble": ENSEMBLE}.items():
        (folder / f"{name}.toml").write_text(
            text.replace("ENCODER", encoder).replace("FILES", workshop.files)
        )
    generator = random.Random(0)
    (folder / "en-de.rated.jsonl").write_text("".join(rating(generator) for _ in range(1000)))
    with gzip.open(folder / "en-de.jsonl.gz", "wt") as file:
        file.writelines(rating(generator) for _ in range(600))
    workshop.run(*TRAIN)
    return workshop


def check(trained, rows, model, *options):
    write_po(trained.folder / "new.po", rows, 1)
    output, _ = trained.run(
        "apeqe", "check", "new.po", "--format", "json", "--model", model, *options, status=1
    )
    return json.loads(output)["files"][0]["segments"]


def underlined(segment):
    found = (f for f in segment["findings"] if f["kind"] == "word")
    return {segment["target"][f["start"] : f["end"]]: f["rule"] for f in found}


def test_each_question_has_its_own_sensitivity_and_the_ensemble_corrects(trained):
    rows = [("drive file open save", "Fahrt Datei öffnen sparen")]
    [normal], [high] = (
        check(trained, rows, "bundle", "--sensitivity", s) for s in ("normal", "high")
    )
    assert underlined(normal) == {"Fahrt": "doubtful-word"}
    assert underlined(high) == {"Fahrt": "doubtful-word", "sparen": "likely-edit"}
    assert normal["findings"][0]["suggestions"][0]["text"] == "Laufwerk"
    assert normal["risk"] > 0.5


def test_a_second_run_repeats_no_stage_and_gives_the_same_bundle(trained):
    def stages():
        return {p: p.stat().st_mtime_ns for p in (trained.folder / "runs").rglob("*.safetensors")}

    before = stages()
    trained.run(*TRAIN[:-1], "again")
    assert stages() == before
    first, second = (trained.folder / name / "manifest.json" for name in ("bundle", "again"))
    assert first.read_text() == second.read_text()


def test_a_run_can_keep_a_bundle_s_estimator(trained):
    trained.run(*TRAIN[:-1], "kept", "--keep-estimator", "bundle")
    first, second = (trained.folder / name / "manifest.json" for name in ("bundle", "kept"))
    assert first.read_text() == second.read_text()
    _, errors = trained.run(*TRAIN[:-1], "other", "--keep-estimator", "en-de", status=2)
    assert "en-de has no estimator for this recipe's pair and backbones" in errors


def test_adapting_learns_the_client_s_wording_and_forgets_no_error_of_meaning(trained):
    rows = client_job(260, seed=4)
    write_po(trained.folder / "mt.po", rows, 1)
    write_po(trained.folder / "final.po", rows, 2)
    command = ("apeqe-train", "adapt", "final.po", "--from", "mt.po", "--model", "bundle")
    table, _ = trained.run(*command, "--output", "client")
    before, after = map(float, table.splitlines()[1].split()[-2:])
    assert after > before + 0.3
    [segment] = check(trained, [("drive new open folder", "Fahrt neu öffnen Ordner")], "client")
    assert underlined(segment) == {"Fahrt": "doubtful-word", "Ordner": "likely-edit"}
