import re
from dataclasses import replace

import pytest
import torch

from apeqe_core.errors import ModelError
from apeqe_core.models.estimators import ExtractorSpec
from apeqe_core.models.manifest import AlignmentSpec, MemberInput, ParserSpec
from apeqe_core.models.parsers import parser_folders
from apeqe_core.neural.ape.aligner import Aligner
from apeqe_core.neural.ape.ensemble import Member, member_input
from apeqe_core.neural.ape.factors import new_factors
from apeqe_core.neural.ape.syntax import Parser, Syntax, parser_at
from apeqe_core.neural.backbones.lora import (
    embed,
    join_adapters,
    load_adapter,
    new_adapter,
    save_adapter,
)
from apeqe_core.neural.member_qe.translator_features import TranslatorFeatures
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Passage
from tests.toy import random_adapter

SPACY = ParserSpec("en_core_web_sm", "de_core_news_sm")
PASSAGE = Passage("The dog sees the red house.", "Der Hund sieht das rote Treppengeländer.")


@pytest.mark.parametrize("labels", [[None], [9, 9, 9]], ids=["a piece", "labels"])
def test_factors_start_as_the_identity_and_outlast_saving_and_joining(tiny, labels, tmp_path):
    ids = torch.randint(3, 9, [2, 5, 1 + len(labels)])
    adapter = join_adapters([new_adapter(tiny, 2), new_factors(tiny, labels)])
    words = tiny.embedding[ids[..., 0].flatten()]
    assert torch.equal(embed(tiny.embedding, adapter, ids), words)

    for up in adapter.up.values():
        up.normal_()
    changed = ids.clone()
    changed[0, 0, -1] = 2
    differs = (embed(tiny.embedding, adapter, changed) != embed(tiny.embedding, adapter, ids)).any(
        1
    )
    assert differs.tolist() == [True] + [False] * 9

    save_adapter(join_adapters([adapter, adapter], 1 / 2), tmp_path / "mean")
    mean = load_adapter(tmp_path / "mean", tiny)
    torch.testing.assert_close(
        embed(tiny.embedding, mean, ids), embed(tiny.embedding, adapter, ids), atol=0.02, rtol=0
    )


def test_each_piece_of_the_mt_carries_the_source_piece_that_it_renders(t5_small, tokeniser):
    aligner = Aligner(t5_small, new_adapter(t5_small, 0), AlignmentSpec(4, (2, 3, 7)))
    sentence = prepare(PASSAGE, tokeniser)
    [[factor], _] = aligner([sentence, prepare(Passage("Yes", "Ja"), tokeniser)])
    pieces = member_input(MemberInput.MT_ALIGNED, sentence, tokeniser)
    links = dict(zip(tokeniser.spell(pieces), tokeniser.spell(factor), strict=True))
    assert (links[" Hund"], links[" sieht"]) == (" dog", " see")


def test_the_estimator_s_pass_finds_the_alignment_that_the_aligner_would(tiny):
    torch.manual_seed(3)
    tokeniser, guide = tiny.tokeniser, random_adapter(tiny, 4)
    aligner = Aligner(tiny, guide, AlignmentSpec(1, (0, 1)))
    members = [Member(MemberInput.SRC_MT, random_adapter(tiny, 2)), Member(MemberInput.SRC, guide)]
    extractor = TranslatorFeatures(tiny, members, ExtractorSpec("tiny", (0,), 0), "de", aligner)
    texts = [("open new drive window", "öffnen neu Fahrt Fenster"), ("save file", "Datei")]
    sentences = [prepare(Passage(*pair), tokeniser) for pair in texts]
    features, _ = extractor.extract(sentences)
    assert [len(r.peaks) for r in features] == [len(s.target.ids) for s in sentences]
    read = [replace(s, peaks=r.peaks) for s, r in zip(sentences, features, strict=True)]
    assert aligner(read) == aligner(sentences)


def test_an_alignment_that_the_backbone_lacks_is_refused(tiny):
    with pytest.raises(ValueError, match="no such layer or heads"):
        Aligner(tiny, new_adapter(tiny, 0), AlignmentSpec(4, (0,)))


def test_a_word_s_labels_are_spread_over_its_pieces(tokeniser):
    parsers = [parser_at(folder) for folder in parser_folders(SPACY)]
    syntax = Syntax(parsers, sorted({label for p in parsers for label in p.labels}), tokeniser)
    sentence = prepare(PASSAGE, tokeniser)
    pieces = member_input(MemberInput.SRC_MT_FACTOR, sentence, tokeniser)
    labelled = list(zip(tokeniser.spell(pieces), syntax.labels(sentence), strict=True))
    assert (" dog", ("NN", "nsubj", "VBZ")) in labelled
    assert (" Hund", ("NN", "sb", "VVFIN")) in labelled
    assert labelled[pieces.index(tokeniser.separator)][1] == ("BREAK",) * 3
    noun = sentence.words[-2].pieces
    tags = [labels[0] for _, labels in labelled[pieces.index(tokeniser.separator) + 1 :]]
    assert tags[noun.start : noun.end] == ["B-NN"] + ["I-NN"] * (noun.end - noun.start - 1)
    [columns] = syntax([sentence])
    assert all(0 not in column[len(tokeniser.prompt) : -1] for column in columns)


def test_a_named_folder_outranks_installed_models(tmp_path, monkeypatch):
    monkeypatch.setenv("APEQE_SPACY_DIR", str(tmp_path))
    assert parser_folders(SPACY) is None
    folders = tmp_path / SPACY.source, tmp_path / SPACY.target / f"{SPACY.target}-3.8.0"
    for folder in folders:
        folder.mkdir(parents=True)
        (folder / "config.cfg").touch()
    assert parser_folders(SPACY) == folders
    assert parser_folders(ParserSpec(f"../{tmp_path.name}/{SPACY.source}", SPACY.target)) is None


def test_a_damaged_spacy_model_is_named_when_it_is_first_needed(tmp_path, tokeniser):
    (tmp_path / "config.cfg").write_text("rubbish")
    parser = Parser(tmp_path)
    with pytest.raises(ModelError, match=f"cannot load spaCy's model {re.escape(str(tmp_path))}"):
        parser.spread(prepare(PASSAGE, tokeniser).source)
