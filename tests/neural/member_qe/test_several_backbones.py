"""One estimator over a translator and an encoder, whose tokenisers differ."""

from dataclasses import replace

import pytest
import torch

from apeqe_core.models.catalogue import Bundle, open_bundle
from apeqe_core.models.estimators import ExtractorSpec, MemberEstimatorSpec
from apeqe_core.models.manifest import BackboneSpec
from apeqe_core.neural.assembly import load_model
from apeqe_core.neural.member_qe.features import extract_all
from apeqe_core.neural.member_qe.network import Network, network_file, save_network
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Device, Passage, ReviewOptions, never
from tests import toy

SPECS = {name: BackboneSpec(f"toy/{name}", "main", ()) for name in ("translator", "encoder")}
TARGETS = ["sparen Datei", "Datei ☃ 保存文件 {neu}", "☃"]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    toy.write_backbone(folder / "backbones" / "toy--translator")
    toy.write_encoder(folder / "backbones" / "toy--encoder")
    return folder


@pytest.mark.parametrize("order", [("translator", "encoder"), ("encoder", "translator")])
def test_each_backbone_gives_features_for_the_same_words(models, tmp_path, monkeypatch, order):
    monkeypatch.setenv("APEQE_MODEL_DIR", str(models))

    def load(*names, network=(1, 1)):
        save_network(Network(*network, width=4), tmp_path / network_file(0))
        estimator = MemberEstimatorSpec(tuple(ExtractorSpec(n, (1,), 1) for n in names), 4, 1)
        manifest = replace(
            open_bundle("en-de-wmt16").manifest,
            backbones={name: SPECS[name] for name in names},
            member_estimator=estimator,
            members=(),
        )
        return load_model(Bundle(tmp_path, manifest), Device.CPU, reference=True)

    passages = [Passage("save ☃ file", target) for target in TARGETS]
    first, second = load(*order).estimator.extractors
    sentences = [prepare(passage, first.tokeniser) for passage in passages]
    alone, _ = first.extract(sentences)
    both, _ = extract_all([first, second], sentences, never)
    for sentence, own, joined in zip(sentences, alone, both, strict=True):
        assert len(joined.states) == len(sentence.words) + 1
        assert joined.signals.isfinite().all() and joined.states.isfinite().all()
        assert torch.equal(joined.states[:, : own.states.shape[1]], own.states)
    [other], _ = second.extract([prepare(passages[0], second.tokeniser)])
    added = both[0].states[:, alone[0].states.shape[1] :]
    torch.testing.assert_close(added, other.states, atol=1e-4, rtol=1e-4)

    model = load(*order, network=(both[0].signals.shape[1], both[0].states.shape[1]))
    analyses = dict(model.analyse(passages, ReviewOptions()))
    assert [len(analyses[n].estimate.probabilities.words) for n in range(3)] == [
        len(s.words) for s in sentences
    ]
