"""The paper's method through `apeqe-train`: five members, all stages, MERT, and the tables."""

import json
from dataclasses import replace

import pytest
import torch

from apeqe_core.models.catalogue import open_bundle
from apeqe_core.models.estimators import BlendSpec
from apeqe_core.neural.ape.builder import load_members
from apeqe_core.neural.ape.tag_head import tag_logits, word_states
from apeqe_core.neural.assembly import load_model
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Device, Passage, ReviewOptions
from tests import toy
from tests.training.test_toy_run import client_job
from tests.training.workshop import TRAIN, Workshop
from training.data.corpora import read_triples

RECIPE = """
name = "toy"
description = "A toy"
source_lang = "en"
target_lang = "de"
terms = "CC0-1.0"
seed = 1
folds = 1
estimator_split = 0.3
dev = "dev"
is_research = true
has_shortlist = true
averaging = 30
tuning_sentences = 60
blend_sentences = 60
backbone = { repository = "toy/tiny", revision = "main", files = [FILES] }
alignment = { layer = 1, heads = [0, 1] }
parser = { source = "en_core_web_sm", target = "de_core_news_sm" }

[[corpora]]
name = "Real"
terms = "CC0-1.0"
credit = "generated"
path = "train"
repeats = 2

[[corpora]]
name = "Parallel"
terms = "CC0-1.0"
credit = "generated"
path = "parallel"
format = "parallel"
correct_examples = 40
is_general = true
selected = 10

[[members]]
name = "src"
input = "src"
weight = 0.2
rank = 16
schedule = { learning_rate = 1e-2, epochs = 6, batch_size = 400 }
keeps_checkpoints = true

[[members]]
name = "src+mt"
input = "src+mt"
weight = 0.2
rank = 16
learns_tags = true
general = { learning_rate = 1e-2, epochs = 4, batch_size = 200 }
schedule = { learning_rate = 1e-2, epochs = 6, batch_size = 400 }
minimum_risk = { examples = 60, schedule = { learning_rate = 1e-3, epochs = 1, batch_size = 100 } }

[[members]]
name = "mt"
input = "mt"
weight = 0.2
rank = 16
starts_from = "src+mt"
schedule = { learning_rate = 5e-3, epochs = 2, batch_size = 400 }

[[members]]
name = "mt-aligned"
input = "mt-aligned"
weight = 0.2
rank = 16
starts_from = "src+mt"
schedule = { learning_rate = 5e-3, epochs = 2, batch_size = 400 }

[[members]]
name = "factor"
input = "src+mt-factor"
weight = 0.2
rank = 16
starts_from = "src+mt"
schedule = { learning_rate = 5e-3, epochs = 1, batch_size = 400 }
minimum_risk = { examples = 30, schedule = { learning_rate = 1e-3, epochs = 1, batch_size = 100 } }

# It starts where little sensible is written, so that tuning has to find the way. The sum stays
# above 0: at 0 and below all outputs are junk, and the way out is left to chance.
[[ensembles]]
name = "ape"
metric = "ter"
weights = { src = -0.23, "src+mt" = 0.1, mt = 0.1, mt-aligned = 0.05, factor = 0.05 }

[[ensembles]]
name = "qe"
metric = "f1-mult"
weights = { src = 1, "src+mt" = 1, mt = -0.5, mt-aligned = 1, factor = 1 }

[[ensembles]]
name = "ape-unparsed"
metric = "ter"
weights = { src = 1, "src+mt" = 1, mt = 1, mt-aligned = 1 }

[[ensembles]]
name = "4-src"
weights = { src-1 = 1, src-2 = 1, src-3 = 1, src-4 = 1, "src+mt" = 4 }

[estimator]
members = ["src", "src+mt", "mt-aligned"]
state_layers = [1]
attention_layer = 1
width = 16
networks = 1
dropout = 0.1
schedule = { learning_rate = 1e-2, epochs = 10, batch_size = 200 }
"""


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    workshop = Workshop(tmp_path_factory.mktemp("method"), RECIPE)
    toy.write_triples(workshop.folder / "parallel", 100, seed=9)
    for part, language in (("src", "en"), ("pe", "de")):
        (workshop.folder / f"parallel.{part}").rename(workshop.folder / f"parallel.{language}")
    _, workshop.log = workshop.run(*TRAIN)
    return workshop


@pytest.fixture(scope="module")
def table(trained):
    output, _ = trained.run(
        "apeqe-train", "compare", "test", "--model", "bundle", "--output", "out"
    )
    return json.loads(output)


def test_every_member_and_ensemble_has_learned_the_task(table):
    rows = dict(table["scores"]["test"])
    unedited = rows.pop("unedited")
    assert {"src", "src-4", "mt", "mt-aligned", "src+mt", "factor", "ape", "4-src"} <= set(rows)
    for name, row in rows.items():
        assert row["ter"] < unedited["ter"] / 2, name
        assert row["f1-mult"] > 0.7, name
        low, high = row["ter gain"]
        assert low <= row["ter"] - unedited["ter"] <= high < 0
    assert "case:mixed" in table["signatures"]["ter"]


def test_each_stage_ran_and_left_a_curve(trained):
    stages = {p.name.rpartition("-")[0] for p in trained.folder.glob("runs/toy/*.curve.csv")}
    assert {f"src+mt-fold0-{stage}" for stage in ("general", "fine-tune", "min-risk")} <= stages
    assert "factor-fold0-min-risk" in stages


def test_tuning_goes_on_until_the_weights_settle(trained):
    rounds = [line.split() for line in trained.log.splitlines() if line.startswith("ape, round")]
    scores = [float(words[4]) for words in rounds]
    assert 1 < len(scores) < 10
    assert min(scores) < scores[0] / 10
    weights = json.loads((trained.folder / "bundle/manifest.json").read_text())["ensembles"]
    assert sum(map(abs, weights["qe"].values())) == pytest.approx(1, abs=0.01)


def test_outputs_are_written_as_wmt_has_them(trained, table):
    mt, pe, tags = (
        (trained.folder / name).read_text().splitlines()
        for name in ("test.mt", "out/test.ape.pe", "out/test.ape.tags")
    )
    assert len(mt) == len(pe)
    assert [len(line.split()) for line in tags] == [len(line.split()) for line in mt]
    assert set(" ".join(tags).split()) == {"OK", "BAD"}


@pytest.mark.parametrize("has_parser", [True, False])
def test_check_gives_the_whole_post_edit_with_or_without_spacy(trained, has_parser):
    rows = "drive file new save\tFahrt Datei neu sparen\n"
    rows += "file folder new open\tDatei Ordner neu öffnen\n"
    (trained.folder / "job.tsv").write_text(rows, encoding="utf-8")
    check = "apeqe", "check", "job.tsv", "job.tsv", "--model", "bundle", "--format", "json"
    variables = {} if has_parser else {"APEQE_SPACY_DIR": "nowhere"}
    for _ in ("by the model", "from the cache"):
        output, errors = trained.run(*check, "--tagger", "ape", status=1, **variables)
        wrong, right = json.loads(output)["files"][0]["segments"]
        assert wrong["post_edit"] == "Laufwerk Datei neu speichern"
        assert [(f["start"], f["end"]) for f in wrong["findings"]] == [(0, 5), (16, 22)]
        assert (right["post_edit"], right["findings"]) == (right["target"], [])
        assert errors.count("runs without its factor member") == (not has_parser)


def test_the_estimator_has_learned_from_the_sentences_kept_from_the_members(trained):
    evaluate = "apeqe-train", "evaluate", "test", "--model", "bundle", "--sensitivity", "high"
    assert json.loads(trained.run(*evaluate, "--no-fixes")[0])["scores"]["f1_mult"] > 0.8


@pytest.fixture
def model(trained, monkeypatch):
    monkeypatch.setenv("APEQE_MODEL_DIR", str(trained.folder / "models"))
    return load_model(open_bundle(str(trained.folder / "bundle")), Device.CPU)


def test_the_blend_has_learned_to_trust_the_ensemble_s_tags(model):
    passage = Passage("drive file new save", "Fahrt Datei neu sparen")

    def analysed(blend):
        model.estimator.spec = replace(model.estimator.spec, blend=blend)
        [(_, analysis)] = model.analyse([passage], ReviewOptions(suggest=False))
        return analysis.estimate

    def probabilities(blend):
        return analysed(blend).probabilities.words

    fitted = model.estimator.spec.blend
    assert fitted.ensemble + fitted.beam > 0
    assert [p > 0.5 for p in probabilities(fitted)] == [True, False, False, True]
    assert probabilities(BlendSpec(-9, 0, 18)) == pytest.approx([1, 0, 0, 1], abs=0.001)
    by_beam = analysed(BlendSpec(0, 0, 0, 1))
    assert len(by_beam.beam) > 1
    assert min(by_beam.probabilities.words[0], by_beam.probabilities.words[3]) > 0.5
    shares = torch.tensor([tags.words for tags in by_beam.beam]).float().mean(0)
    assert by_beam.probabilities.words == pytest.approx(shares.sigmoid().tolist(), abs=0.001)
    assert probabilities(BlendSpec(0, 1, 0)) == pytest.approx(probabilities(None), abs=0.001)


def test_the_encoder_alone_has_learned_the_tags(trained):
    backbone = toy.load_t5(trained.folder / "models/backbones/toy--tiny")
    builder, members = load_members(open_bundle(str(trained.folder / "bundle")), backbone)
    triples = read_triples(trained.folder / "test", "en", "de")
    sentences = [prepare(triple.passage, backbone.tokeniser) for triple in triples]
    [encoding] = builder.ensemble(members, {"src+mt": 1}).encode(sentences)
    probabilities = {True: [], False: []}
    for states, sentence, triple in zip(encoding.states, sentences, triples, strict=True):
        words = word_states(states, sentence, backbone.tokeniser)[:-1]
        logits = tag_logits(members["src+mt"].adapter, words)[:, 0]
        for is_bad, doubt in zip(triple.tags.words, logits.sigmoid(), strict=True):
            probabilities[is_bad].append(doubt)
    assert torch.stack(probabilities[True]).mean() > torch.stack(probabilities[False]).mean() + 0.5


def test_a_run_goes_on_from_an_earlier_bundle_s_members(trained):
    recipe = (trained.folder / "toy.toml").read_text()
    head, src = recipe.split("[[members]]")[:2]
    tail = recipe[recipe.index("[estimator]") :].replace(', "src+mt", "mt-aligned"', "")
    brief = src.replace("epochs = 6", "epochs = 1").replace("keeps_checkpoints = true", "")
    head = head.replace("averaging = 30", "").replace("parser =", "# parser =")
    (trained.folder / "short.toml").write_text(f"{head}[[members]]{brief}{tail}")
    command = "apeqe-train", "run", "short.toml", "--data", ".", "--work", "later"
    trained.run(*command, "--go-on-from", "bundle")

    def first_loss(folder):
        [curve] = (trained.folder / folder).glob("src-fold0-fine-tune-*.curve.csv")
        return float(curve.read_text().splitlines()[1].split(",")[1])

    assert first_loss("later") < first_loss("runs/toy") / 5
    _, errors = trained.run(*command, "--go-on-from", "en-de", status=2)
    assert "only from a bundle of the same one-fold recipe" in errors


def test_five_members_can_be_adapted_without_spacy(trained):
    rows = "".join(f"{','.join(row)}\n" for row in client_job(300, seed=4))
    (trained.folder / "own.csv").write_text(f"source,mt,target\n{rows}", encoding="utf-8")
    adapt = "apeqe-train", "adapt", "own.csv", "--model", "bundle", "--output", "client"
    trained.run(*adapt, APEQE_SPACY_DIR="nowhere")
    for name, has_learned in (("src+mt", True), ("factor", False)):
        old, new = (trained.folder / f / f"member-{name}.safetensors" for f in ("bundle", "client"))
        assert (old.read_bytes() != new.read_bytes()) == has_learned
