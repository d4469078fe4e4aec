"""The encoders' forward pass against transformers, and words in any script."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import BertConfig, BertModel, XLMRobertaModel

from apeqe_core.models.estimators import ExtractorSpec
from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.lora import new_adapter
from apeqe_core.neural.backbones.registry import load_encoder
from apeqe_core.neural.member_qe.encoder_features import EncoderFeatures
from apeqe_core.neural.runtime.batching import pad
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Passage
from apeqe_core.spans import OBJECT
from tests import toy

CPU = torch.device("cpu")
SPEC = ExtractorSpec("encoder", state_layers=(2,), attention_layer=1)
PAD = 1


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    toy.write_encoder(folder)
    return folder


@pytest.fixture(scope="module")
def encoder(folder):
    return load_encoder(Checkpoint(folder, CPU))


@pytest.fixture(scope="module")
def extractor(encoder):
    return EncoderFeatures(encoder, new_adapter(encoder, 1), SPEC)


@torch.no_grad()
def test_each_layer_equals_that_of_transformers_with_the_adapter_added(folder, encoder):
    torch.manual_seed(0)
    adapter, oracle = new_adapter(encoder, 2), XLMRobertaModel.from_pretrained(folder).eval()
    for number in (1, 2):
        up = adapter.up[f"{number}.feed.out"].normal_(std=0.3)
        oracle.encoder.layer[number].output.dense.weight += up @ adapter.down[f"{number}.feed.out"]
    ids = pad([[0, 7, 9, 2, 2, 11, 12, 2], [0, 8, 2, 2, 13, 2]], CPU, PAD)
    theirs = oracle(ids, attention_mask=ids != PAD, output_hidden_states=True).hidden_states[1:]
    for ours, norm, expected in zip(
        encoder.encode(ids, adapter), encoder.norms[2::2], theirs, strict=True
    ):
        found = ours * norm.gain + norm.shift
        torch.testing.assert_close(found[ids != PAD], expected[ids != PAD], atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("target", "words", "closed"),
    [
        ("保存文件。", ["保存", "文件", "。"], []),
        ("फ़ाइल सहेजें", ["फ़ाइल", "सहेजें"], []),
        ("Datei保存", ["Datei", "保存"], []),
        (f"{OBJECT} Datei ☃", [OBJECT, "Datei", "☃"], [OBJECT, "☃"]),
    ],
)
def test_words_are_found_with_and_without_spaces(encoder, target, words, closed):
    found = prepare(Passage("save file", target), encoder.tokeniser).words
    assert [word.of(target) for word in found] == words
    assert [word.of(target) for word in found if not word.is_open] == closed


@given(st.text(min_size=1, max_size=120), st.text(max_size=30))
def test_any_text_gets_finite_features_for_each_word(extractor, target, source):
    """The toy has 64 positions, so the longer texts overrun them."""
    sentence = prepare(Passage(source, target), extractor.tokeniser)
    ends = [end for word in sentence.words for end in (word.start, word.end)]
    assert ends == sorted(ends)
    [features], _ = extractor.extract([sentence])
    assert features.links.shape == (len(sentence.words) + 1, len(sentence.source_words))
    assert features.signals.isfinite().all() and features.states.isfinite().all()


def test_features_do_not_depend_on_their_batch(extractor):
    passages = Passage("save", "sparen"), Passage("open new file", "öffnen neu Datei Fenster")
    sentences = [prepare(one, extractor.tokeniser) for one in passages]
    [alone], [among, _] = (extractor.extract(sentences[:n])[0] for n in (1, 2))
    torch.testing.assert_close(alone.states, among.states, atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_bert_with_word_pieces_equals_that_of_transformers(tmp_path):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "[", "]", "PAD", "Date", "##i", "文"]
    (tmp_path / "vocab.txt").write_text("\n".join(pieces), encoding="utf-8")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    oracle = BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=3, **sizes)).eval()
    oracle.save_pretrained(tmp_path)
    encoder = load_encoder(Checkpoint(tmp_path, CPU), depth=2)
    texts = [encoder.tokeniser.encode(text) for text in ("Datei 文 [PAD] ☃", "文")]
    assert texts[0].ids == (8, 9, 10, 5, 7, 6, 1)
    for text, ours in zip(texts, encoder.encode_texts(texts, [2]), strict=True):
        theirs = oracle(torch.tensor([[2, *text.ids, 3]]), output_hidden_states=True)
        torch.testing.assert_close(ours[0], theirs.hidden_states[2][0, 1:], atol=1e-4, rtol=1e-4)
