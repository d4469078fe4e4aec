import pytest

from apeqe_core.morphology.agreement import agreeing_edit
from apeqe_core.spans import Span, apply_edits


def swapped(marked, noun, language="de", example=""):
    before, old, after = marked.replace("]", "[").split("[")
    text = before + old + after
    edit = agreeing_edit(text, Span(len(before), len(before + old)), noun, language, example)
    return edit and apply_edits(text, [edit])


@pytest.mark.parametrize(
    ("marked", "noun", "expected"),
    [
        (
            "Die [Fahrt] kann nicht gelesen werden.",
            "Laufwerk",
            "Das Laufwerk kann nicht gelesen werden.",
        ),
        ("Die [Mappe] ist leer.", "Ordner", "Der Ordner ist leer."),
        ("Öffnen Sie die neue [Mappe].", "Ordner", "Öffnen Sie den neuen Ordner."),
        ("Der Name der [Fahrt] fehlt.", "Laufwerk", "Der Name des Laufwerks fehlt."),
        ("Neues [Backup]", "Sicherung", "Neue Sicherung"),
        ("Inkrementelles [Backup]", "Sicherung", "Inkrementelle Sicherung"),
        ("Cloudbasiertes [Backup]", "Sicherung", "Cloudbasierte Sicherung"),
        ("Differenzielles [Backup]", "Sicherung", "Differenzielle Sicherung"),
        ("Neue [Mappe] erstellen", "Ordner", "Neuen Ordner erstellen"),
        ("Filter [Backup]", "Sicherung", "Filter Sicherung"),
        ("Neue [Backups]", "Sicherung", "Neue Sicherungen"),
        ("Neuer [Tisch]", "Tabelle", "Neue Tabelle"),
        ("Neue [Fahrt]", "Laufwerk", "Neues Laufwerk"),
        ("Neues [Programm]", "App", "Neue App"),
        ("Neue [App]", "Programm", "Neues Programm"),
        ("NEUES [BACKUP]", "Sicherung", "NEUE SICHERUNG"),
        ("mit neuem [Backup]", "Sicherung", "mit neuer Sicherung"),
        ("mit neuen [Fahrten]", "Laufwerk", "mit neuen Laufwerken"),
        ("wegen voller [Fahrt]", "Laufwerk", "wegen vollen Laufwerks"),
        ("ohne gültige [Mappe]", "Ordner", "ohne gültigen Ordner"),
        ("Letztes volles [Backup]", "Sicherung", "Letzte volle Sicherung"),
        ("Neues, leeres [Backup]", "Sicherung", "Neue, leere Sicherung"),
        ("ein neues oder altes [Backup]", "Sicherung", "eine neue oder alte Sicherung"),
        ("das zuletzt erstellte [Backup]", "Sicherung", "die zuletzt erstellte Sicherung"),
        ("ein sehr altes [Backup]", "Sicherung", "eine sehr alte Sicherung"),
        ("Später [Backup] erstellen", "Sicherung", "Später Sicherung erstellen"),
        ("das 2. [Backup]", "Sicherung", "die 2. Sicherung"),
        ("das „[Backup]“", "Sicherung", "die „Sicherung“"),
        ("Wählen Sie „Neues [Backup]“.", "Sicherung", "Wählen Sie „Neue Sicherung“."),
        ("Datei > Neues [Backup]", "Sicherung", "Datei > Neue Sicherung"),
        ("die Spalte [Backup]", "Sicherung", "die Spalte Sicherung"),
        ("euer [Backup]", "Sicherung", "eure Sicherung"),
        ("Erstelle [Backup]", "Sicherung", "Erstelle Sicherung"),
        ("eine [Fahrt], die läuft", "Laufwerk", "ein Laufwerk, das läuft"),
        ("mit der [Fahrt]", "externes Laufwerk", "mit dem externen Laufwerk"),
        ("Die [Datei] fehlt. Suchen Sie sie.", "Tabelle", "Die Tabelle fehlt. Suchen Sie sie."),
    ],
)
def test_determiners_and_adjectives_follow_a_german_noun(marked, noun, expected):
    assert swapped(marked, noun) == expected


@pytest.mark.parametrize(
    ("marked", "noun"),
    [
        ("das auf dem Server gespeicherte [Backup]", "Sicherung"),
        ("ein vom Server geladenes [Backup]", "Sicherung"),
        ("eines der [Backups]", "Sicherung"),
        ("das alte oder das neue [Backup]", "Sicherung"),
        ("das [Backup] oder Archiv", "Sicherung"),
        ("dasselbe [Backup]", "Sicherung"),
        ("Cleanes [Backup]", "Sicherung"),
        ("fürs [Backup]", "Sicherung"),
        ("Das [Backup] ist alt. Löschen Sie es.", "Sicherung"),
        ("Die [Fahrt] ist voll. Sie wird geleert.", "Laufwerk"),
        ("das [Backup] des Servers, das fehlt", "Sicherung"),
        ("die [Fahrt], die Datei und mehr", "Laufwerk"),
        ("die [Mappe] und mehr", "Ordner"),
        ("Die [Fahrt] ist voll.", "Gadget"),
    ],
)
def test_agreement_that_cannot_be_told_gives_no_edit(marked, noun):
    assert swapped(marked, noun) is None


def test_an_example_shows_a_noun_s_gender():
    example = "Öffnen Sie das neue Gadget."
    assert swapped("Die [Fahrt] ist voll.", "Gadget", example=example) == "Das Gadget ist voll."


@pytest.mark.parametrize(
    ("marked", "noun", "language", "expected"),
    [
        ("la nouvelle [copie]", "disque", "fr", None),
        ("[Copie] :", "Disque", "fr", "Disque :"),
        ("the [ride]", "item", "en", "the item"),
        ("a [ride]", "item", "en", None),
        ("打开[文档]。", "文件", "zh-CN", "打开文件。"),
    ],
)
def test_other_languages_need_no_agreement_or_are_left(marked, noun, language, expected):
    assert swapped(marked, noun, language) == expected
