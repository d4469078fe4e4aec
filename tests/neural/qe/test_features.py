"""Features and the network, on tiny random backbones whose tokenisers differ."""

from dataclasses import fields

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from apeqe_core.models.estimators import EstimatorSpec, Thresholds
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.registry import load_encoder, load_scorer
from apeqe_core.neural.qe.estimator import Estimator
from apeqe_core.neural.qe.features import FeatureExtractor
from apeqe_core.neural.qe.network import Network, Sizes, mean_log_odds
from apeqe_core.reviewer import Passage, ReviewOptions, Sensitivity, never
from apeqe_core.spans import OBJECT
from tests import toy

CPU, LAYERS = torch.device("cpu"), (0, 1, 2)


@pytest.fixture(scope="module")
def extractor(tiny_folder, tmp_path_factory):
    toy.write_encoder(folder := tmp_path_factory.mktemp("encoder"))
    encoder = load_encoder(Checkpoint(folder, CPU), max(LAYERS))
    scorer = load_scorer(Checkpoint(tiny_folder, CPU), "en", "de")
    return lambda is_backwards=False: FeatureExtractor(encoder, LAYERS, scorer, is_backwards)


def extract(extractor, *passages):
    return extractor.extract(list(map(extractor.prepare, passages)))


@pytest.fixture(scope="module")
def network(extractor):
    [own] = extract(extractor(), toy.PASSAGES[0])
    parts = vars(own.target) | {"as_input": own.source.as_input}
    torch.manual_seed(0)
    network = Network(Sizes(**{f.name: parts[f.name].shape[1] for f in fields(Sizes)}), 8).eval()
    torch.nn.init.normal_(network.decoder_states)
    return network


@torch.no_grad()
def test_a_passage_gets_the_same_answers_alone_as_in_a_batch(extractor, network):
    together = mean_log_odds([network], extract(extractor(), *toy.PASSAGES))
    for passage, expected in zip(toy.PASSAGES, together, strict=True):
        [alone] = mean_log_odds([network], extract(extractor(), passage))
        torch.testing.assert_close(alone, expected, atol=1e-3, rtol=1e-3)


@torch.no_grad()
def test_read_backwards_the_translator_writes_the_source(extractor):
    [forwards] = extract(extractor(), toy.PASSAGES[1])
    [backwards] = extract(extractor(is_backwards=True), toy.PASSAGES[1].swapped())
    assert backwards.target.as_output is None
    torch.testing.assert_close(backwards.source.as_output, forwards.target.as_output)
    torch.testing.assert_close(backwards.attention, forwards.attention.T)


@torch.no_grad()
def test_each_part_of_the_translator_counts_and_can_be_missing(extractor, network):
    [own] = extract(extractor(), toy.PASSAGES[1])
    versions = own, own.without_decoder_states(), own.without_translator()
    assert len({float(one.sum()) for one in mean_log_odds([network], versions)}) == 3


TEXTS = st.lists(
    st.sampled_from(["save", "Datei", " ", " ", "☃", "{", "保存", "\u200b", "\ud800", OBJECT, "."]),
    max_size=6,
).map("".join)


@settings(max_examples=60)
@given(TEXTS, TEXTS, st.booleans())
@torch.no_grad()
def test_any_text_is_read_and_what_cannot_be_spelt_is_never_doubted(
    extractor, network, source, target, is_backwards
):
    spec = EstimatorSpec(LAYERS, 1, {"mul": Thresholds(1e-9, 1e-9, 1e-9)})
    estimator = Estimator(spec, extractor(is_backwards), [network])
    sentence = estimator.prepare(Passage(source, target))
    [own], _ = estimator.estimate([sentence], ReviewOptions(Sensitivity.HIGH), never)
    assert 0 <= own.score <= 1 and 0 <= own.risk <= 1
    for highlight in own.highlights:
        assert not set(highlight.place(sentence).of(target)) & {"保", OBJECT}
