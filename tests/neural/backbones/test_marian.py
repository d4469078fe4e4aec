"""The scorer is held against the publisher's own library, used in the usual way."""

import io
import json
import os
import subprocess
import sys

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.torch import save_file
from sentencepiece import SentencePieceProcessor
from transformers import MarianMTModel, MarianTokenizer

from apeqe_core.neural.backbones.checkpoint import Checkpoint
from apeqe_core.neural.backbones.registry import load_scorer
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Passage
from tests.models.marian import LEARNED, marian_files, write_files

CPU = torch.device("cpu")
PAIRS = [(p.source, p.target) for p in (LEARNED[0], LEARNED[-1], LEARNED[20])]


def load(folder, dtype=torch.float32):
    return load_scorer(Checkpoint(folder, CPU, dtype), "en", "nl")


def force(scorer, pairs):
    reads, writes = scorer.input_tokeniser, scorer.output_tokeniser
    return list(scorer.force([(reads.encode(a), writes.encode(b)) for a, b in pairs]))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_files(tmp_path_factory.mktemp("marian"), marian_files())


@pytest.fixture(scope="module")
def scorer(folder):
    return load(folder)


@pytest.mark.parametrize(("separate", "token"), [(False, ">>nld<< "), (True, "")])
def test_a_batch_scores_as_transformers_scores_each_pair(tmp_path, separate, token):
    write_files(tmp_path, marian_files(separate=separate))
    tokeniser, network = (
        kind.from_pretrained(tmp_path) for kind in (MarianTokenizer, MarianMTModel)
    )
    scorer = load(tmp_path)
    force(scorer, PAIRS[:1])  # so that one input is kept, and the others are new
    for (source, target), decoding in zip(PAIRS, force(scorer, PAIRS), strict=True):
        inputs = tokeniser(token + source, text_target=target, return_tensors="pt")
        logits = network(**inputs).logits[0].detach()
        logits[:, network.config.pad_token_id] = -torch.inf
        assert decoding.written.tolist() == inputs["labels"][0].tolist()
        assert torch.allclose(decoding.log_probs.exp(), logits.softmax(1), atol=1e-6)
        assert decoding.log_probs.isfinite().all()
        own_pieces = inputs["input_ids"].shape[1] - 1 - bool(token)
        assert decoding.attention.shape == (len(logits), own_pieces)


@pytest.mark.parametrize("name", ["model.safetensors", "pytorch_model.bin"])
def test_weights_in_half_precision_without_their_copies_and_positions(tmp_path, scorer, name):
    """As most are published, the older ones in torch's first format."""
    files = dict(marian_files())
    stored = torch.load(io.BytesIO(files.pop("pytorch_model.bin")))
    kept = {k: v.half() for k, v in stored.items() if "embed_" not in k and "lm_head" not in k}
    path = write_files(tmp_path, files) / name
    if name.endswith(".bin"):
        torch.save(kept, path, _use_new_zipfile_serialization=False)
    else:
        save_file(kept, path, {"format": "pt"})
    for whole, own in zip(force(scorer, PAIRS), force(load(tmp_path), PAIRS), strict=True):
        assert torch.allclose(whole.log_probs, own.log_probs, atol=0.01)


def test_a_search_sees_what_forced_decoding_does_and_can_spell_it(scorer):
    source, target = PAIRS[1]
    [decoding], written = force(scorer, PAIRS[1:2]), scorer.output_tokeniser.encode(target).ids
    tree = scorer.prefix_tree(scorer.input_tokeniser.encode(source))
    tree.prepare([written[:2], (written[1],)])
    found = tree.log_probs([written[:n] for n in range(len(written) + 1)])[0]
    assert torch.allclose(found, decoding.log_probs, atol=1e-4)
    assert "".join(scorer.output_tokeniser.spell(written)).strip() == target
    assert decoding.written[-1] == scorer.output_tokeniser.end


def test_other_models_do_not_wait_for_transformers():
    modules = "apeqe_core.neural.trial, apeqe_core.translators.installing"
    code = f"import sys, {modules}; sys.exit('transformers' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_integer_weights_score_nearly_alike(folder, scorer):
    for exact, rough in zip(
        force(scorer, PAIRS), force(load(folder, torch.int8), PAIRS), strict=True
    ):
        assert 0 < (exact.log_probs - rough.log_probs).abs().mean() < 0.05


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.text(st.characters() | st.sampled_from("ﷺ ﬁ“\ud800de"), max_size=200))
def test_any_text_is_scored_with_its_pieces_in_order(scorer, text):
    pieces = scorer.output_tokeniser.encode(text)
    places = [place for span in pieces.spans for place in (span.start, span.end)]
    assert places == sorted(places) and max(places, default=0) <= len(text) == len(pieces.view)
    [decoding] = force(scorer, [(text, text)])
    assert len(decoding.log_probs) == len(pieces.ids) + 1


def test_a_word_that_it_cannot_spell_may_not_be_doubted(scorer):
    text = "Nieuw 猫 account ☃ opslaan"
    words = prepare(Passage(text, text), scorer.output_tokeniser).words
    assert [word.of(text) for word in words if word.is_open] == ["Nieuw", "account", "opslaan"]


def test_a_side_that_the_vocabulary_lacks_has_its_own_numbers(tmp_path):
    files = marian_files(separate=True)
    mislabelled = {"vocab.json": files["target_vocab.json"], "tokenizer_config.json": b"{}"}
    scorer = load(write_files(tmp_path, files | mislabelled))
    expected = SentencePieceProcessor(model_proto=files["source.spm"]).encode("Save changes")
    assert list(scorer.input_tokeniser.encode("Save changes").ids) == expected


def test_weights_run_no_code(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    torch.save({"final_logits_bias": Trap()}, weights := io.BytesIO())
    write_files(tmp_path, marian_files() | {"pytorch_model.bin": weights.getvalue()})
    with pytest.raises(ValueError, match="cannot load the translator"):
        load(tmp_path)
    assert not (tmp_path / "sprung").exists()


def test_missing_weights_are_not_made_up(tmp_path):
    config = json.loads(marian_files()["config.json"]) | {"decoder_layers": 2}
    write_files(tmp_path, marian_files() | {"config.json": json.dumps(config).encode()})
    with pytest.raises(ValueError, match=r"weights lack model\.decoder\.layers\.1"):
        load(tmp_path)
