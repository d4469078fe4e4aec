import pytest

from apeqe_core.neural.ape.proofreading import proofread
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit, apply_edits


def outcomes(target, old, new, source="Anything", language="de"):
    start = target.index(old)
    edits = proofread(Edit(start, start + len(old), new), Passage(source, target), language)
    return [apply_edits(target, [edit]) for edit in edits]


@pytest.mark.parametrize(
    ("target", "old", "new", "expected"),
    [
        ("Wirf die externe Fahrt aus.", "Fahrt", "Laufwerk", "Wirf das externe Laufwerk aus."),
        ("Wirf die externe Fahrt aus.", "Fahrt", "Laufwerke", "Wirf das externe Laufwerk aus."),
        ("Wenn die Fahrt voll ist.", "Fahrt", "Laufwerke", "Wenn das Laufwerk voll ist."),
        ("Es liegt in der Fahrt.", "Fahrt", "Laufwerk", "Es liegt im Laufwerk."),
        ("Das Feld ist leer.", "Feld", "Spalte", "Die Spalte ist leer."),
        ("Das Feld ist leer.", "Das Feld", "Das Einstellung", "Die Einstellung ist leer."),
    ],
)
def test_an_article_changes_with_its_noun(target, old, new, expected):
    assert outcomes(target, old, new) == [expected]


@pytest.mark.parametrize(
    ("target", "old", "new"),
    [
        ("Die Zeile ist leer.", "Zeile", "Spalte"),
        ("Öffne die Datei.", "Datei", "Dateien"),
        ("Zeige die Fahrten.", "Fahrten", "Laufwerke"),
        ("Eine Liste ohne Fahrt.", "Fahrt", "Laufwerke"),
        ("Eine Frau, die Bier trinkt.", "Bier", "Brot"),
        ("Das Feld-Menü ist leer.", "Feld", "Spalte"),
        ("Sparen Sie alles.", "Sparen", "Speichern"),
        ("Sparen Sie alles.", " alles", ""),
        ("Die Liste ist leer.", "Liste", "Netzwerkdruckerliste"),
    ],
)
def test_a_sound_edit_stays_as_it_is(target, old, new):
    assert outcomes(target, old, new) == [target.replace(old, new)]


def test_an_edit_that_only_spoils_an_article_is_dropped():
    assert outcomes("Die Zeitung ist da.", "Die Zeitung", "Das Zeitung") == []


def test_a_made_up_word_is_dropped_unless_the_source_has_it():
    assert outcomes("Wir sehen Paul.", "Paul", "Zeilung") == []
    assert outcomes("Wir sehen Paul.", "Paul", "Zeilung", "We see Zeilung.")
    assert outcomes("Il ouvre.", "ouvre", "fermationne", language="fr") == []
    assert outcomes("Il ouvre.", "ouvre", "ferme", language="fr") == ["Il ferme."]
