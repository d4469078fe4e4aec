"""Triples made of a manual and a model's translations."""

from dataclasses import replace

import pytest
import torch
from tokenizers import Tokenizer
from tokenizers.models import WordLevel
from tokenizers.pre_tokenizers import WhitespaceSplit
from transformers import PreTrainedTokenizerFast, T5Config, T5ForConditionalGeneration

from apeqe_core.errors import ApeqeError
from apeqe_core.models import backbone_folder
from apeqe_core.models.manifest import BackboneSpec
from apeqe_core.reviewer import Device, Passage
from tests import toy
from tests.models.hub import described
from training.data.corpora import make_triple
from training.data.manuals import read_manual
from training.data.mixing import gather
from training.data.synthesis import Synthesiser, thinned_to_resemble
from training.recipes.bundle import read_recipe
from training.recipes.members import CorpusFormat, CorpusRecipe

PARAGRAPHS = {
    "close": (
        "Click the button to open the file.",
        "Klicken Sie auf den Knopf, um die Datei zu öffnen.",
    ),
    "free": ("The document has not been saved yet.", "Achtung, da fehlt noch eine Sicherung!"),
}


def write_manual(folder, paragraphs):
    for side, language in enumerate(["en-US", "de"]):
        (folder / language / "guide").mkdir(parents=True)
        page = "".join(f'<p id="{name}">{texts[side]}</p>' for name, texts in paragraphs.items())
        (folder / language / "guide" / "page.html").write_text(page, encoding="utf-8")
    return folder


def test_a_manual_gives_its_translated_sentences_as_plain_text(tmp_path):
    paragraphs = {
        "two": (
            "Choose <b>File - Save &amp; Close</b> there.\n  Then you can leave the room.",
            "Wählen Sie dort <b>Datei – Speichern &amp; Schließen…</b>. Dann können Sie gehen.",
        ),
        "short": ("Save", "Speichern"),
        "same": ("Dim count As Integer = one",) * 2,
        "variant": ('Press <i hidden="true">Cmd</i> to go on', "Drücken Sie Strg"),
    }
    assert read_manual(write_manual(tmp_path, paragraphs), "en", "de") == [
        Passage(
            "Choose File - Save & Close there.", "Wählen Sie dort Datei - Speichern & Schließen."
        ),
        Passage("Then you can leave the room.", "Dann können Sie gehen."),
    ]


def test_a_manual_without_the_language_is_refused(tmp_path):
    with pytest.raises(ApeqeError, match="has no folder for the language fr"):
        read_manual(write_manual(tmp_path, PARAGRAPHS), "en", "fr")


def triples_of(folder, translator):
    corpus = CorpusRecipe("", "", "", "manual", CorpusFormat.MANUAL, translated_examples=9)
    recipe = replace(read_recipe("en-de").ensemble, translator=translator)
    toy.write_triples(folder / "dev", 1, seed=0)
    recipe = replace(recipe, corpora=(corpus,), dev="dev")
    return gather(recipe, [folder], Synthesiser(recipe, folder / "run", Device.CPU)).corpora[0]


def test_only_a_translation_close_to_the_human_s_is_kept_and_none_is_made_twice(
    tmp_path, model_dir, monkeypatch
):
    write_manual(tmp_path / "manual", PARAGRAPHS)
    small = read_recipe("en-de").ensemble.backbone
    [triple] = triples_of(tmp_path, small)
    assert (triple.source, triple.pe) == PARAGRAPHS["close"]
    assert triple.bad_tokens()[-1].of(triple.mt) in ("Button", "Schaltfläche")

    monkeypatch.setenv("APEQE_MODEL_DIR", str(tmp_path / "no models"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert triples_of(tmp_path, small) == [triple]


def test_translated_examples_need_a_translator(tmp_path):
    write_manual(tmp_path / "manual", PARAGRAPHS)
    with pytest.raises(ApeqeError, match="translated_examples needs a translator"):
        triples_of(tmp_path, None)


def write_back_translator(folder, english):
    """A gated T5, which our own forward pass cannot run, that answers everything with `english`."""
    words = {word: n for n, word in enumerate(["<pad>", "</s>", "<unk>", *english.split()])}
    splitter = Tokenizer(WordLevel(words, "<unk>"))
    splitter.pre_tokenizer = WhitespaceSplit()
    special = {"pad_token": "<pad>", "eos_token": "</s>"}
    PreTrainedTokenizerFast(tokenizer_object=splitter, **special).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_heads": 2, "num_layers": 1}
    shape = {"vocab_size": len(words), "feed_forward_proj": "gated-gelu", "dropout_rate": 0.0}
    model = T5ForConditionalGeneration(T5Config(**sizes, **shape, decoder_start_token_id=0))
    optimiser = torch.optim.Adam(model.parameters(), 0.03)
    for _ in range(60):
        optimiser.zero_grad()
        model(
            torch.tensor([[2, 2]]), labels=torch.tensor([[*range(3, len(words)), 1]])
        ).loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    files = tuple(described(path.name, path.read_bytes()) for path in folder.iterdir())
    return BackboneSpec("toy/back", "main", files)


def test_a_round_trip_keeps_the_source_and_translates_what_came_back(
    tmp_path, model_dir, monkeypatch
):
    backbones, small = tmp_path / "models" / "backbones", read_recipe("en-de").ensemble.backbone
    back = write_back_translator(backbones / "toy--back", "The cat is in our garden today.")
    (backbones / backbone_folder(small).name).symlink_to(backbone_folder(small))
    monkeypatch.setenv("APEQE_MODEL_DIR", str(backbones.parent))
    recipe = replace(read_recipe("en-de").ensemble, translator=small, back_translator=back)
    correct = Passage("The dog is in our garden today.", "Der Hund ist heute in unserem Garten.")
    [triple] = Synthesiser(recipe, tmp_path / "run", Device.CPU).round_trips([correct])
    assert (triple.source, triple.pe) == (correct.source, correct.target)
    assert triple.mt.startswith("Die Katze")


def test_synthetic_triples_are_thinned_to_the_edit_rates_of_real_ones():
    goal = "a b c d e f g h i j"
    light, heavy = (make_triple("", "x " * n + goal[2 * n :], goal) for n in (1, 4))
    kept = thinned_to_resemble([light] * 10 + [heavy] * 30, [light] * 3 + [heavy], seed=1)
    assert (kept.count(light), kept.count(heavy)) == (10, 10)
