"""Manifests of earlier formats."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from apeqe_core.errors import ModelError
from apeqe_core.models.catalogue import open_bundle
from apeqe_core.models.estimators import ExtractorSpec
from apeqe_core.models.manifest import Purpose, read_manifest, write_manifest

FORMAT_1 = Path(__file__).parent.parent / "neural" / "format-1" / "manifest.json"
MEMBERS = [{"name": name, "input": name, "weight": 0.5} for name in ("src", "src+mt")]
ESTIMATOR = {"state_layers": [2, 5], "attention_layer": 3, "width": 4, "networks": 1}


@pytest.fixture
def opened(tmp_path):
    def opened(version, **keys):
        data = json.loads(FORMAT_1.read_text("utf-8")) | {"format_version": version} | keys
        (tmp_path / "manifest.json").write_text(json.dumps(data))
        return open_bundle(str(tmp_path)).manifest

    return opened


def test_format_1_opens_as_it_was_meant(opened):
    manifest = opened(1, members=MEMBERS)
    for purpose in Purpose:
        assert manifest.weights(purpose, has_parser=False) == {"src": 0.5, "src+mt": 0.5}
    assert manifest.member_estimator.extractors == (
        ExtractorSpec("backbone", (2, 5), 3, ("src", "src+mt")),
    )
    assert not manifest.is_research


def test_format_2_keeps_its_fixed_thresholds(opened):
    own = opened(2, architecture="post-editor").member_estimator
    assert (own.high_contrast, own.blend, own.negation_odds, own.short_words) == (
        None,
        None,
        None,
        0,
    )


def test_format_4_keeps_all_that_it_had_fitted():
    folder = Path(__file__).parents[2] / "research_bundles" / "en-de-wmt16"
    stored, manifest = (
        json.loads((folder / "manifest.json").read_text("utf-8")),
        read_manifest(folder),
    )
    assert (stored["format_version"], manifest.estimator) == (4, None)
    kept = asdict(manifest.member_estimator)
    assert all(kept[key] == stored[key] for key in ("word_thresholds", "gap_thresholds", "blend"))


def test_format_5_judges_each_word_alone_as_it_did(tmp_path):
    today = open_bundle("en-fr")
    data = json.loads((today.folder / "manifest.json").read_text("utf-8")) | {"format_version": 5}
    assert data["estimator"].pop("pools_from") > 0
    (tmp_path / "manifest.json").write_text(json.dumps(data))
    estimator = replace(today.manifest.estimator, pools_from=None)
    assert read_manifest(tmp_path) == replace(today.manifest, estimator=estimator)


def test_the_estimator_reads_its_members_in_the_order_of_the_bundle_s(opened):
    manifest = opened(3, members=MEMBERS, estimator=ESTIMATOR | {"members": ["src+mt", "src"]})
    assert manifest.member_estimator.extractors[0].members == ("src", "src+mt")


def test_both_judges_become_rerankers(opened):
    judge, unparsed = ({"weights": {}, "offer_from": p, "prefer_from": 1} for p in (0.1, 0.2))
    manifest = opened(3, judge=judge, unparsed_judge=unparsed)
    assert (manifest.reranker.offer_from, manifest.unparsed_reranker.offer_from) == (0.1, 0.2)


def test_a_tagger_s_member_becomes_its_encoder_s_adapter(opened, tmp_path):
    manifest = opened(2, architecture="tagger", estimator=ESTIMATOR | {"members": None})
    assert manifest.members == ()
    assert manifest.member_estimator.extractors == (
        ExtractorSpec("backbone", (2, 5), 3, adapter="src+mt"),
    )
    write_manifest(tmp_path, manifest)
    assert read_manifest(tmp_path) == manifest


@pytest.mark.parametrize(
    "keys", [{"estimator": []}, {"estimator": {}}, {"members": 7}, {"architecture": "other"}]
)
def test_a_damaged_one_is_refused(opened, keys):
    with pytest.raises(ModelError, match="is damaged"):
        opened(3, **keys)
