"""Triples made of a manual and a model's translations."""

from dataclasses import replace

import pytest

from apeqe_core.errors import ApeqeError
from apeqe_core.reviewer import Device, Passage
from training.manuals import read_manual
from training.mixing import corpus_triples
from training.recipe import CorpusFormat, CorpusRecipe, read_recipe
from training.translating import Translator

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
    recipe = replace(read_recipe("en-de"), translator=translator)
    return corpus_triples(corpus, recipe, [folder], Translator(recipe, folder / "run", Device.CPU))


def test_only_a_translation_close_to_the_human_s_is_kept_and_none_is_made_twice(
    tmp_path, model_dir, monkeypatch
):
    write_manual(tmp_path / "manual", PARAGRAPHS)
    small = read_recipe("en-de").backbone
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
