import json
import shutil
from dataclasses import replace

import pytest

from apeqe_core.checker import Checker
from apeqe_core.errors import ModelError
from apeqe_core.findings import Kind
from apeqe_core.models import backbone_folder, find_bundle
from apeqe_core.models.catalogue import installed_bundles, open_bundle
from apeqe_core.models.downloads import install_backbone
from apeqe_core.models.estimators import ENCODER, TRANSLATOR, Thresholds
from apeqe_core.models.management import install_bundle, remove_bundle, verify_bundle
from apeqe_core.models.manifest import write_manifest
from apeqe_core.models.offers import base_bundle
from apeqe_core.pairs import Pair
from apeqe_core.paths import model_dir as current_model_dir
from apeqe_core.settings import Settings
from apeqe_core.spans import apply_edits
from apeqe_core.translators import installing
from apeqe_core.translators.bundling import fallback_for, setup_of
from apeqe_core.translators.installing import Choices, FailedSelfTest, install_model
from apeqe_core.translators.self_test import Outcome, Rates, Report
from editor_clients.terminal.commands import models as commands
from editor_clients.terminal.console import Terminal
from tests.models.hub import BACKBONE, COMMIT, write_backbone
from tests.models.marian import LEARNED, marian_files, write_files, write_memory

EN_NL = "Helsinki-NLP/opus-mt-en-nl"
DUTCH = Choices(languages=("en", "nl"))


def translators():
    return sorted(path.name for path in current_model_dir().glob("backbones/[!.]*"))


def outcome(found, threshold=0.5):
    return Outcome(Thresholds(0.9, threshold, 0.3), Rates(found, 0.03), Rates(found, 0.2))


@pytest.fixture
def verdict(hub, monkeypatch):
    """Stands in for the self-test and its large encoder. The last in the list is given."""
    given = [outcome(0.8)]
    hub.repositories[EN_NL] = marian_files()
    monkeypatch.setattr(installing, "_provide_encoder", lambda choices: None)
    monkeypatch.setattr(installing, "require_files", lambda bundle: None)
    monkeypatch.setattr(
        installing, "run_self_test", lambda *_: Report(120, 118, outcome(0.4), given[-1])
    )
    return given


def test_a_trained_translator_passes_its_test_and_checks_its_pair(model_dir, hub, tmp_path, capsys):
    encoder = backbone_folder(base_bundle().manifest.backbones[ENCODER])
    encoder.parent.mkdir(parents=True)
    encoder.symlink_to(model_dir / "backbones" / encoder.name)
    hub.repositories[EN_NL] = marian_files(steps=60)
    commands.install_model("en-nl", None, None, write_memory(tmp_path / "own.tmx"), Terminal())
    told = capsys.readouterr().out
    assert "with the translator" in told and "with no translator" in told
    assert told.endswith("en-nl is ready.\n")
    verify_bundle(open_bundle("en-nl"))
    checker = Checker(Settings(cache=False))

    def doubted(targets):
        pairs = [Pair(p.source, own, "en", "nl-BE") for p, own in zip(some, targets, strict=True)]
        results = list(checker.check(pairs))
        assert {result.model for result in results} == {"en-nl"}
        return sum(any(f.kind is Kind.WORD for f in r.review.findings) for r in results)

    some = LEARNED[20:30]
    assert doubted(p.target for p in some) <= 2
    spoilt = [p.target.rpartition(" ")[0] + " vrienden" for p in some]
    assert doubted(spoilt) >= 6
    pairs = [Pair(p.source, own, "en", "nl") for p, own in zip(some, spoilt, strict=True)]
    mended = {
        apply_edits(pair.target, [fix])
        for pair, (review, _) in zip(pairs, checker.check(pairs), strict=True)
        for finding in review.findings
        for fix in finding.suggestions
    }
    assert len(mended & {p.target for p in some}) >= 3


def test_the_files_are_pinned_as_first_seen(hub, verdict):
    manifest = install_model("en-nl", Choices()).bundle.manifest
    translator = manifest.backbones[TRANSLATOR]
    assert (translator.repository, translator.revision) == (EN_NL, COMMIT)
    assert {file.name for file in translator.files} == set(marian_files())
    assert all(f"/{COMMIT}/" in path for path, _ in hub.requests[2:])
    assert manifest.estimator.thresholds_for("en-nl") == verdict[0].thresholds
    assert not manifest.estimator.reads_decoder_states
    assert not list(current_model_dir().glob("incoming/*.part"))


def test_the_other_direction_is_read_backwards_from_the_same_files(hub, verdict):
    install_model("en-nl", Choices())
    hub.requests.clear()
    assert install_model("nl-en", Choices()).bundle.manifest.estimator.is_backwards
    assert [path.split("/")[2] for path, _ in hub.requests] == ["opus-mt-nl-en"]
    remove_bundle("en-nl")
    assert translators() == ["Helsinki-NLP--opus-mt-en-nl"]
    remove_bundle("nl-en")
    assert translators() == []


def test_one_that_does_not_beat_the_fallback_changes_nothing(verdict, tmp_path):
    before = install_model("en-nl", Choices()).bundle.manifest
    other = write_files(tmp_path / "Client X", marian_files(separate=True))
    verdict.append(outcome(0.43))
    with pytest.raises(FailedSelfTest):
        install_model(str(other), Choices())
    assert find_bundle("en", "nl").manifest == before
    assert translators() == ["Helsinki-NLP--opus-mt-en-nl"]

    verdict.append(outcome(0.5))
    assert install_model(str(other), Choices()).bundle.name == "en-nl"
    [name] = translators()
    assert name.startswith("local-marian-")


def test_the_fallback_is_the_model_for_any_pair_once_that_is_installed(hub, tmp_path):
    base = base_bundle()
    setup = setup_of(base, ("en", "nl"))
    folder = shutil.copytree(base.folder, tmp_path / "any")
    for_any = {"name": "any", "source_lang": "mul", "target_lang": "mul"}
    write_manifest(folder, replace(base.manifest, **for_any, backbones={ENCODER: BACKBONE}))
    install_bundle(open_bundle(str(folder)))
    assert fallback_for(setup) == replace(setup, translator=None)
    install_backbone(BACKBONE, write_backbone(tmp_path / "backbone"))
    assert fallback_for(setup).encoder == backbone_folder(BACKBONE)


def test_removing_a_shipped_model_spares_the_encoder_of_a_translator(verdict):
    install_model("en-nl", Choices())
    folders = {name: backbone_folder(own) for name, own in base_bundle().manifest.backbones.items()}
    for folder in folders.values():
        folder.mkdir()
    assert remove_bundle(base_bundle().name) == [folders[TRANSLATOR]]


def test_it_serves_every_region_of_its_pair_but_one_script(verdict):
    install_model("en-nl", Choices())
    assert find_bundle("en-GB", "nl-BE").name == "en-nl"
    assert find_bundle("en", "nl-Cyrl") is None


def test_a_repository_is_taken_for_a_translator_if_it_has_no_manifest(hub, verdict):
    hub.repositories["acme/legal"] = marian_files(separate=True)
    assert install_model("hf:acme/legal", Choices()).bundle.name == "en-nl"


def test_a_broken_download_goes_on_where_it_stopped(hub, verdict):
    hub.fault = "stops"
    with pytest.raises(ModelError, match=f"cannot download {EN_NL}"):
        install_model("en-nl", Choices())
    hub.fault = None
    install_model("en-nl", Choices())
    assert "Range" in hub.requests[-1][1]
    translator = open_bundle("en-nl").manifest.backbones[TRANSLATOR]
    weights = backbone_folder(translator) / "pytorch_model.bin"
    assert weights.read_bytes() == marian_files()["pytorch_model.bin"]


@pytest.mark.parametrize(
    ("model", "choices", "changes", "cause"),
    [
        ("en-fi", Choices(), {}, "OPUS-MT has no translator for en to fi.*install multi"),
        ("en-hu", Choices(), {}, "no test text in Hungarian"),
        ("en-nl", Choices(("en", "sv")), {}, "leave out --languages"),
        ("en-de", DUTCH, {}, "finished model"),
        (EN_NL, Choices(), {}, "--languages en-nl"),
        (EN_NL, Choices(("en", "sv")), {}, r"does not write Swedish \(sv\), only: afr, nld"),
        (EN_NL, Choices(("fr", "nl")), {}, "does not serve fr to nl"),
        (EN_NL, DUTCH, {"config.json": b'{"model_type": "bert"}'}, "nor a Marian translator"),
        (EN_NL, DUTCH, {"vocab.json": b"<html>"}, r"vocab\.json is damaged"),
        (EN_NL, DUTCH, {"source.spm": None}, r"source\.spm is missing"),
    ],
)
def test_what_cannot_work_is_refused_before_the_weights_are_fetched(
    hub, verdict, model, choices, changes, cause
):
    hub.repositories[EN_NL] = {n: data for n, data in (marian_files() | changes).items() if data}
    with pytest.raises(ModelError, match=cause):
        install_model(model, choices)
    assert not any("model." in path for path, _ in hub.requests)
    assert not installed_bundles().exists() and translators() == []


def test_a_folder_serves_without_a_network(hub, verdict, tmp_path):
    folder = write_files(tmp_path / "stick", marian_files())
    assert install_model("en-nl", replace(DUTCH, backbone_from=folder)).bundle.name == "en-nl"
    assert hub.requests == []
    assert "stick" not in json.dumps(translators())


def test_a_repeated_test_changes_the_thresholds_only_when_asked_and_passed(
    verdict, tmp_path, capsys
):
    install_model("en-nl", Choices())
    memory = write_memory(tmp_path / "own.tmx")

    def repeat(save):
        status = commands.test_model("en-nl", None, memory, save, Terminal())
        return status, open_bundle("en-nl").manifest.estimator.thresholds_for(None).normal

    verdict.append(outcome(0.7, threshold=0.6))
    assert repeat(save=False) == (0, 0.5)
    assert "thresholds in use:  70% of the errors found, 20% false" in capsys.readouterr().out
    assert repeat(save=True) == (0, 0.6)
    verdict.append(outcome(0.3, threshold=0.7))
    assert repeat(save=True) == (1, 0.6)
    with pytest.raises(ModelError, match="--save is for a translator that you have installed"):
        commands.test_model("en-ro", None, None, True, Terminal())
