"""Articles and marks are no lessons by themselves, and follow their noun."""

import pytest

from apeqe_core.memory.overview import habits
from tests.memory.teaching import advice, offered, teach
from tests.scripted import pair

EXTERNAL = (
    "Select the external drive.",
    "Wählen Sie die externe Fahrt.",
    "Wählen Sie das externe Laufwerk.",
)


def teach_often(memory, language, source, mt, target):
    for end in ("", " 1", " 2"):
        memory.learn(pair(source + end, mt + end, target_lang=language), target + end)


@pytest.mark.parametrize(
    ("language", "mt", "target", "again"),
    [
        ("de", *EXTERNAL[1:], "Wählen Sie die externe Karte."),
        ("de", "Nimm eine neue Fahrt", "Nimm ein neues Laufwerk", "Nimm eine neue Karte"),
        ("de", "Wählen Sie die Laufwerk", "Wählen Sie das Laufwerk", "Wählen Sie die Karte"),
        ("de", "Wähle Laufwerk (neu)", "Wähle Laufwerk neu", "Wähle Karte (neu)"),
        ("de", "Wähle Datei (oder Fahrt)", "Wähle Datei oder Laufwerk", "Wähle (die Datei)"),
        ("de", "Sag dass es geht", "Sag, dass es geht", "Sag dass nichts geht"),
        ("de", "Klicke OK an", "Klicke auf OK an", "Klicke OK!"),
        ("fr", "Ouvrez cette lecteur", "Ouvrez ces lecteur", "Ouvrez cette carte"),
        ("fr", "Ouvrez dans lecteur", "Ouvrez avec lecteur", "Ouvrez dans carte"),
        ("it", "Scegli della unità", "Scegli dello unità", "Scegli della carta"),
        ("es", "Elija unas discos", "Elija unos discos", "Elija unas tarjetas"),
        ("ru", "Выберите этот диска", "Выберите для диска", "Выберите этот файл"),
        ("ru", "Выберите новую поездку", "Выберите новый диск", "Выберите новую карту"),
        ("el", "Επιλέξτε την δίσκο", "Επιλέξτε τον δίσκο", "Επιλέξτε την κάρτα"),
        ("ar", "اختر من القرص", "اختر على القرص", "اختر من البطاقة"),
        ("hy", "Ընտրեք այս սկավառակը", "Ընտրեք այդ սկավառակը", "Ընտրեք այս քարտը"),
        ("ja", "ドライブ（新規）", "ドライブ、新規", "カード（新規）"),
    ],
)
def test_an_article_a_function_word_or_a_mark_is_no_lesson(memory, language, mt, target, again):
    teach_often(memory, language, "Select the external drive", mt, target)
    assert offered(memory, "Select the external card", again, target_lang=language) == []
    assert offered(memory, "Select the external drive", mt, target_lang=language)


def test_nor_is_it_listed_as_one(memory):
    teach(memory, EXTERNAL, ("Drive (new)", "Laufwerk (neu)", "Laufwerk neu"))
    assert not {"die", "(", ")"} & {habit.old for habit in habits(memory.lessons())}


def test_an_ending_is_offered_before_the_word_that_asked_for_it(memory):
    teach(memory, ("A new drive", "Ein neue Laufwerk", "Ein neues Laufwerk"))
    assert offered(memory, "No new drive", "Kein neue Laufwerk") == ["Kein neues Laufwerk"]
    assert offered(memory, "A new file", "Ein neue Datei") == []


@pytest.mark.parametrize(
    ("source", "target", "fixed"),
    [
        ("The drive can fail.", "Die Fahrt kann ausfallen.", "Das Laufwerk kann ausfallen."),
        ("Add a new drive.", "Fügen Sie eine neue Fahrt ein.", "Fügen Sie ein neues Laufwerk ein."),
        ("Save on the drive.", "Auf der Fahrt speichern.", "Auf dem Laufwerk speichern."),
    ],
)
def test_a_german_noun_comes_with_the_words_that_agree(memory, source, target, fixed):
    teach(memory, EXTERNAL)
    assert offered(memory, source, target) == [fixed]


@pytest.mark.parametrize(
    ("language", "mt", "target", "again", "expected"),
    [
        ("fr", "le grand trajet", "la grande platine", "Le trajet", ["La platine"]),
        ("fr", "le trajet", "la platine", "Un trajet", ["Une platine"]),
        ("fr", "le trajet", "le lecteur", "Un trajet", ["!Un lecteur"]),
        ("es", "el viaje", "la unidad", "Este viaje", ["Esta unidad"]),
        ("pt-BR", "o passeio", "a unidade", "No passeio", ["Na unidade"]),
        ("nl", "de route", "het station", "Deze route", ["Dit station"]),
        ("fr", "le trajet", "l'unité", "Le trajet", ["!L'unité"]),
        ("ru", "новую поездку", "новый диск", "Новую поездку", ["!Новый диск"]),
        ("fr", "trajet", "platine", "Le trajet", ["Le platine"]),
        ("en-GB", "the trip", "the engine", "A trip", ["!An engine"]),
    ],
)
def test_elsewhere_the_determiner_follows_the_lesson_or_the_offer_is_not_preferred(
    memory, language, mt, target, again, expected
):
    teach_often(memory, language, "Select the drive", f"Lorem {mt}", f"Lorem {target}")
    assert offered(memory, "The drive", again, target_lang=language) == expected


def test_a_noun_that_would_not_agree_is_named_but_not_offered(memory):
    teach_often(memory, "fr", "Open the drive", "Ouvrez le trajet", "Ouvrez la platine")
    (finding,) = advice(memory, "Name of the drive", "Nom du trajet", target_lang="fr").findings
    assert (finding.suggestions, "You wrote “platine”" in finding.message) == ((), True)
