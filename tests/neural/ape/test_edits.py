"""Decoded pieces become edits of the original text, and never harm what the model cannot spell."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apeqe_core.neural.ape.edits import cut_into_edits
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Passage
from apeqe_core.spans import OBJECT, apply_edits
from tests.toy import END


def edits_for(tokeniser, target, hypothesis, ending=(END,)):
    sentence = prepare(Passage("The source.", target), tokeniser)
    return cut_into_edits(sentence, tokeniser.encode(hypothesis).ids + ending, tokeniser)


@pytest.mark.parametrize(
    ("target", "hypothesis", "expected"),
    [
        ("Sparen Sie die Fahrt.", "Speichern Sie die Datei.", ["Speichern", "Datei"]),
        ("Auf die Fahrt kopieren", "Auf das Laufwerk kopieren", ["das Laufwerk"]),
        ("Er kommt.", "Er kommt nicht.", [" nicht"]),
        ("Er kommt nicht heute.", "Er kommt heute.", [""]),
        ("Die Datei fehlt", "Datei fehlt", [""]),
        ("Datei fehlt", "Die Datei fehlt", ["Die "]),
        ("Er sagt dass es geht", "Er sagt, dass es geht", [","]),
        ("Die Backup-Fahrt (neu).", "Die Backup-Platte (neu).", ["Platte"]),
    ],
)
def test_small_independent_edits_give_the_hypothesis(tokeniser, target, hypothesis, expected):
    edits = edits_for(tokeniser, target, hypothesis)
    assert [edit.text for edit in edits] == expected
    assert apply_edits(target, edits) == hypothesis


@pytest.mark.parametrize(
    ("target", "hypothesis", "expected"),
    [
        ("Öl 😋 auf „Fahrt“ …", 'Öl auf "Laufwerk" ...', "Öl 😋 auf „Laufwerk“ …"),
        ("a^2 {x} Fahrt 東京", "a 2 x Laufwerk 東京", "a^2 {x} Laufwerk 東京"),
        (f"Kopiere {OBJECT} jetzt", "Kopiere es jetzt", f"Kopiere {OBJECT} jetzt"),
        (f"Kopiere {OBJECT} auf es", "Kopiere X auf X", f"Kopiere {OBJECT} auf es"),
        ("Er wohnt in Łódź", "Er wohnt in Lodz", "Er wohnt in Łódź"),
        ("Es sind 12 Dateien", "Es sind 21 Dateien", "Es sind 12 Dateien"),
        ("Die Mauer fällt", "Die Ökonomie fällt", "Die Mauer fällt"),
    ],
)
def test_what_the_model_cannot_spell_stays(tokeniser, target, hypothesis, expected):
    assert apply_edits(target, edits_for(tokeniser, target, hypothesis)) == expected


def test_the_end_of_an_unfinished_hypothesis_is_no_deletion(tokeniser):
    target = "Sparen Sie die Datei auf dem Laufwerk im Keller."
    edits = edits_for(tokeniser, target, "Speichern Sie die Datei auf de", ending=())
    assert apply_edits(target, edits) == target.replace("Sparen", "Speichern")


WORDS = ["die", "Datei", "Fahrt", ",", ".", "(", "Ärger", "…", "½", "7", "-"]
UNSPELLABLE = [OBJECT, "😋", "{", "\\", "東", "„", "ł"]
texts = st.lists(
    st.tuples(st.sampled_from(WORDS + UNSPELLABLE), st.sampled_from(["", " ", " "])).map("".join),
    min_size=1,
    max_size=10,
).map(lambda parts: "".join(parts).strip())


@given(target=texts, hypothesis=texts)
def test_no_hypothesis_changes_the_unspellable(tokeniser, target, hypothesis):
    edited = apply_edits(target, edits_for(tokeniser, target, hypothesis))
    assert [c for c in edited if c in UNSPELLABLE] == [c for c in target if c in UNSPELLABLE]


@given(target=texts)
def test_a_copy_of_the_target_has_no_edits(tokeniser, target):
    assert edits_for(tokeniser, target, target) == []
