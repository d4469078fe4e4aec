import dataclasses
import unicodedata

import pytest

from apeqe_core.findings import Finding, Kind, Review
from apeqe_core.glossary import load_glossary
from apeqe_core.risk import with_findings
from apeqe_core.spans import Span
from tests.memory.teaching import DRIVE, DRIVES, advice, offered, teach
from tests.scripted import pair

SAVE = (
    "You can save the file in any folder.",
    "Sie können die Datei in jedem Ordner sparen.",
    "Sie können die Datei in jedem Ordner speichern.",
)


def test_one_correction_is_offered_at_once_with_the_source_word_it_depends_on(memory):
    teach(memory, DRIVE)
    source, target = "Copy the files to a drive.", "Kopieren Sie die Dateien auf eine Fahrt."
    review = advice(memory, source, target)
    (finding,) = review.findings
    assert (finding.kind, finding.of(target)) == (Kind.MEMORY, "Fahrt")
    assert [span.of(source) for span in finding.source_spans] == ["drive"]
    assert finding.message == "You have corrected this once before, where the source had “drive”."
    assert offered(memory, source, target) == ["Kopieren Sie die Dateien auf ein Laufwerk."]
    assert review.score > 0


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("Enjoy the ride.", "Genießen Sie die Fahrt."),
        ("Select the trip.", "Wählen Sie die Fahrt."),
        ("Select the network trip.", "Wählen Sie die Netzwerk Fahrt."),
    ],
)
def test_it_is_not_offered_where_the_source_does_not_support_it(memory, source, target):
    teach(
        memory,
        (
            "Select the network drive.",
            "Wählen Sie die Netzwerk Fahrt.",
            "Wählen Sie die Netzwerk Laufwerk.",
        ),
    )
    assert offered(memory, source, target) == []


def test_many_corrections_do_not_make_up_for_the_source(memory):
    teach(memory, DRIVE, *DRIVES)
    assert offered(memory, "Book a ride", "Fahrt buchen") == []


def test_a_verb_may_stand_far_from_its_source_word(memory):
    teach(memory, SAVE)
    assert offered(memory, "Save the image.", "Sparen Sie das Bild.") == ["Speichern Sie das Bild."]
    assert offered(memory, "You can cut the file size.", "Sie können bei der Datei sparen.") == []


def test_an_article_changes_with_its_noun(memory):
    teach(memory, DRIVE)
    assert offered(memory, "The drive is full.", "Die Fahrt ist voll.") == [
        "Das Laufwerk ist voll.",
    ]


def test_it_is_preferred_once_it_has_been_made_again_and_again(memory):
    seen = []
    for triple in DRIVES:
        teach(memory, triple)
        seen += offered(memory, "No drives", "Ohne Fahrt")
    assert seen == ["Ohne Laufwerk", "Ohne Laufwerk", "!Ohne Laufwerk"]


def test_confirmations_count_against_it_and_most_under_the_same_source_word(memory):
    teach(memory, *DRIVES)
    for verb, german in [("Book", "buchen"), ("Pay", "zahlen")]:
        teach(memory, (f"{verb} ride", *[f"Fahrt {german}"] * 2))
    assert offered(memory, "Drive missing", "Fahrt fehlt") == ["Laufwerk fehlt"]
    for town in ["Bonn", "Köln", "Ulm", "Kiel", "Jena", "Graz", "Wien", "Bern"]:
        teach(memory, (f"Drive to {town}", *[f"Fahrt nach {town}"] * 2))
    assert offered(memory, "Drive missing", "Fahrt fehlt") == []


@pytest.mark.parametrize(
    ("mt", "target", "again", "fixed"),
    [
        ("Als Fahrt", "Als Laufwerk", "OHNE FAHRT", "OHNE LAUFWERK"),
        ("ALS FAHRT", "ALS LAUFWERK", "Ohne Fahrt", "Ohne Laufwerk"),
        ("Als Fahrt", "Als USB-Stick", "Ohne Fahrt", "Ohne USB-Stick"),
        ("Als fahren", "Als steuern", "Fahren ohne", "Steuern ohne"),
        ("Fahren als", "Steuern als", "Ohne fahren", "Ohne steuern"),
        ("Als fahrt", "Als iDrive", "Fahrt ohne", "iDrive ohne"),
        ("Als laufwerk", "Als Laufwerk", "Ohne laufwerk", "Ohne Laufwerk"),
        ("Als Straße", "Als Weg", "OHNE STRASSE", "OHNE WEG"),
    ],
)
def test_case_is_kept(memory, mt, target, again, fixed):
    teach(memory, ("As drive", mt, target))
    assert offered(memory, "No drive", again) == [fixed]


def test_a_symbol_is_restored_only_where_the_source_has_it(memory):
    teach(memory, ("File > Open", "Datei Öffnen", "Datei > Öffnen"))
    assert offered(memory, "File > Close", "Datei Schließen") == ["Datei > Schließen"]
    assert offered(memory, "Close file", "Datei schließen") == []


def test_half_of_a_move_is_never_offered(memory):
    mt, target = (
        "Sie können drucken das Bild in der App.",
        "Sie können das Bild in der App drucken.",
    )
    teach(memory, ("You can print the image in the app.", mt, target))
    assert offered(memory, "You can print the text.", "Sie können drucken das Wort.") == []
    assert offered(memory, "You can print the image in the app.", mt) == [f"!{target}"]


def test_a_confirmed_sentence_is_left_in_peace(memory):
    teach(memory, *DRIVES, ("A long drive", *["Eine lange Fahrt"] * 2))
    assert offered(memory, "A long drive", "Eine lange Fahrt") == []


def test_taking_one_offer_leaves_the_other_in_the_segment(memory):
    teach(memory, DRIVES[0], SAVE)
    source, half_way = "Save it as drive.", "Speichern Sie es als Fahrt."
    memory.learn(pair(source, "Sparen Sie es als Fahrt."), half_way, is_confirmed=False)
    assert offered(memory, source, half_way) == ["Speichern Sie es als Laufwerk."]


@pytest.mark.parametrize(
    ("source", "target", "fixed"),
    [
        ("No ⟦b⟧drive⟦/b⟧", "Ohne ⟦b⟧Fahrt⟦/b⟧", "Ohne ⟦b⟧Laufwerk⟦/b⟧"),
        ("No &drive", "Ohne &Fahrt", "Ohne &Laufwerk"),
        ("%s: <b>drive</b> 5", "%s: <b>Fahrt</b> 5", "%s: <b>Laufwerk</b> 5"),
        ("For drive", *(unicodedata.normalize("NFD", f"Für {w}") for w in ("Fahrt", "Laufwerk"))),
        ("See {drive}", "Siehe {drive} `Fahrt`", None),
    ],
)
def test_what_is_protected_stays(memory, source, target, fixed):
    teach(memory, ("As ⟦i⟧drive⟦/i⟧", "Als ⟦i⟧Fahrt⟦/i⟧", "Als ⟦i⟧Laufwerk⟦/i⟧"))
    assert offered(memory, source, target) == ([pair("", fixed).target] if fixed else [])


def test_an_offer_that_would_lose_a_number_is_not_made(memory):
    teach(
        memory,
        ("Some days", "Nach drei Tagen", "Nach Tagen"),
        ("A few", "Vor drei Tagen", "Vor Tagen"),
    )
    assert offered(memory, "Many days", "Seit drei Tagen") == []
    assert offered(memory, "3 days", "Nach drei Tagen") == []


def test_words_that_plural_branches_share_are_not_changed_unseen(memory):
    teach(memory, *DRIVES)
    source = "Drive: {n, plural, one {# file} other {# files}}"
    rest = ": {n, plural, one {# Datei} other {# Dateien}}"
    assert offered(memory, source, f"Fahrt{rest}") == [f"Laufwerk{rest}"]


def test_the_glossary_outranks_it(memory):
    teach(memory, *DRIVES)
    checked = pair("No drive", "Ohne Fahrt")
    term = with_findings(Review(), [Finding(5, 10, Kind.TERM, 1.0, "Use “Datenträger”.")])
    for review in (Review(approved=(Span(5, 10),)), term):
        assert memory.advise(checked, review) == review


def test_a_forbidden_term_is_not_offered(memory, tmp_path):
    teach(memory, *DRIVES)
    terms = tmp_path / "terms.csv"
    terms.write_text("source,target,status\n,Laufwerk,forbidden\n")
    checked = pair("No drive", "Ohne Fahrt")
    assert memory.advise(checked, Review()).findings
    assert memory.advise(checked, Review(), glossary=load_glossary([terms])) == Review()


def test_a_language_with_no_word_lists(memory):
    first = pair("Откройте диск", "Ouvrez le trajet", "ru", "fr")
    memory.learn(first, "Ouvrez le lecteur")
    again = dataclasses.replace(first, source="Диск заполнен", target="Le trajet est plein")
    (finding,) = memory.advise(again, Review()).findings
    assert [fix.text for fix in finding.suggestions] == ["lecteur"]


def test_a_huge_or_broken_segment_teaches_nothing_and_harms_nothing(memory):
    teach(memory, ("drive " * 5000, "Fahrt " * 5000, "Laufwerk " * 5000))
    teach(memory, ("{n, plural, other {drive}}", "{n, plural, other {Fahrt}", "Laufwerk"))
    teach(memory, ("\ud83d \0", "\ud83d a", "\ud83d b"))
    assert offered(memory, "No drive", "Ohne Fahrt") == []
    assert [lesson.written.target[:3] for lesson in memory.lessons()] == ["Lau", "Lau", "\ud83d b"]
