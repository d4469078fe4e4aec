"""The model's findings and fixes, carried back to the stored text."""

import dataclasses
import unicodedata

import pytest

from apeqe_core.errors import Stopped
from apeqe_core.findings import Review
from apeqe_core.pipeline import check_pairs
from apeqe_core.spans import OBJECT, Span
from tests.scripted import Scripted, doubt, fixed, offered, pair, replacing, review_of


@pytest.mark.parametrize(
    ("target", "wrong", "right", "expected"),
    [
        ("Auf ⟦g⟧Sparen⟦/g⟧⟦=x⟧.", "Sparen", "Speichern", "Auf ⟦g⟧Speichern⟦/g⟧⟦=x⟧."),
        ("Spa⟦=x⟧ren", "Sparen", "Speichern", "Spe⟦=x⟧ichern"),
        ("&Sparen", "Sparen", "Speichern", "&Speichern"),
        ("Spa&ren", "Sparen", "Speichern", "Speiche&rn"),
        ("Sp_aren", "Sparen", "Speichern", "Sp_eichern"),
        ("Sparen(&S)", "Sparen", "Speichern", "Speichern(&S)"),
        ("&Speichern", "^", "Nicht ", "Nicht &Speichern"),
        ("die <b>Fahrt</b> an", "die Fahrt an", "das Laufwerk aus", "das <b>Laufwerk</b> aus"),
        ("<b>Fahrt</b>-Symbol", "Fahrt-Symbol", "Laufwerk-Symbol", "<b>Laufwerk</b>-Symbol"),
        ("<b>A & B</b> Fahrt", "Fahrt", "R&D-Laufwerk", "<b>A & B</b> R&D-Laufwerk"),
        ("Ist <b>es</b> da", "(?<=es)", " nicht", "Ist <b>es</b> nicht da"),
        ("Ist es <b>da</b>", "(?=da)", "nicht ", "Ist es nicht <b>da</b>"),
        ("Die <b>Datei</b> da", "(?<=Datei)", "en", "Die <b>Dateien</b> da"),
        ("die %s Fahrt", f"die {OBJECT} Fahrt", f"das Laufwerk {OBJECT}", "das Laufwerk %s"),
        ("auf die\r\n  Fahrt", "die Fahrt", "das Laufwerk", "auf das\r\n  Laufwerk"),
        ("ist ja\nda", "ja ", "", "ist\nda"),
        ("die Log\nDatei da", "Log Datei", "Logdatei", "die\nLogdatei da"),
        ("f&uuml;r die Fahrt", "für die Fahrt", "für das Ziel", "f&uuml;r das Ziel"),
        ("fu\u0308r die Fa\u0308hre", "für die Fähre", "für das Öl", "fu\u0308r das Öl"),
        ("Eins ist gut. 😋 Die Fahrt.", "Fahrt", "Platte", "Eins ist gut. 😋 Die Platte."),
    ],
)
def test_a_fix_keeps_tags_marks_and_layout(target, wrong, right, expected):
    assert offered(pair(target, target, "de"), replacing(wrong, right)) == expected


@pytest.mark.parametrize(
    ("target", "wrong", "right"),
    [
        ("die %s Fahrt", f"{OBJECT} Fahrt", "Fahrt"),
        ("die Fahrt", "Fahrt", f"Fahrt {OBJECT}"),
        ("die Fahrt", "Fahrt", "%s"),
        ("die Fahrt", "Fahrt", "<b>Fahrt</b>"),
        ("https://example.org ist", " ist", "ist"),
        ("Zum &Ziel", " Ziel", ""),
        ("Log\nDatei", "Log Datei", "Logdatei"),
        ("die 5 Fahrten", "5 Fahrten", "6 Laufwerke"),
        ("der file_name", "der file_name", "der Dateiname"),
        ("die {n, plural, other {Fahrt}}", "die Fahrt", "das Laufwerk"),
        ("{n, plural, other {Fahrt}}", "Fahrt", "Fahrt}"),
    ],
)
def test_a_fix_that_would_do_harm_is_not_offered(target, wrong, right):
    (finding,) = review_of(pair(target, target), replacing(wrong, right)).findings
    assert finding.suggestions == ()


def test_a_placeholder_is_never_underlined():
    checked = pair("Copy ⟦=ph⟧ to %s", "Kopiere ⟦=ph⟧ auf %s")
    findings = review_of(checked, replacing(f"{OBJECT} auf|{OBJECT}", OBJECT)).findings
    assert [finding.of(checked.target) for finding in findings] == ["auf"]


def test_source_spans_are_carried_back():
    def judge(passage):
        at = passage.source.find("drive")
        finding = dataclasses.replace(doubt(4, 9, "Platte"), source_spans=(Span(at, at + 5),))
        return Review((finding,) if at >= 0 else ())

    checked = pair("<b>It works.</b>  The dri&ve.", "<b>Es klappt.</b>  Die &Fahrt.")
    (finding,) = review_of(checked, Scripted(judge)).findings
    assert finding.of(checked.target) == "Fahrt"
    assert [span.of(checked.source) for span in finding.source_spans] == ["dri&ve"]


def test_decomposed_text_gets_the_result_of_composed_text():
    text = "Öffnen Sie die größte Fähre."
    composed, decomposed = pair(text, text), pair(text, unicodedata.normalize("NFD", text))
    results = [fixed(each, replacing("Fähre", "Tür")) for each in (composed, decomposed)]
    assert {unicodedata.normalize("NFC", each) for each in results} == {
        "Öffnen Sie die größte Tür."
    }


def test_each_branch_is_fixed_and_shared_words_are_flagged_once():
    target = "Sparen Sie {n, plural, one {# Fahrt} other {# Fahrten}}."
    checked = pair("Save {n, plural, one {# drive} other {# drives}}.", target)
    reviewer = replacing("Sparen|Fahrt", "Disk")
    findings = review_of(checked, reviewer).findings
    assert [finding.of(target) for finding in findings] == ["Sparen", "Fahrt", "Fahrt"]
    assert fixed(checked, reviewer) == "Sparen Sie {n, plural, one {# Disk} other {# Disken}}."


def test_a_rule_speaks_for_the_model_on_the_same_words():
    findings = review_of(pair("5 files", "6 Dateien"), replacing("6", "sechs")).findings
    assert [finding.kind for finding in findings] == ["number"]


def test_equal_passages_are_reviewed_once():
    reviewer = replacing("Sparen", "Speichern")
    pairs = [pair("Save", "Sparen"), pair("&Save", "&Sparen"), pair("Save", "Sparen")]
    reviews = check_pairs(pairs, reviewer)
    assert len(reviewer.seen) == 1
    assert [review.findings[0].start for review in reviews] == [0, 1, 0]


def test_scores_are_combined_by_length():
    reviewer = Scripted(lambda passage: Review(score=1.0 if "Falsch" in passage.target else 0.0))
    checked = pair(
        "Wrong one. All the rest of it is right.", "Falsch da. Der ganze Rest ist ganz recht."
    )
    assert review_of(checked, reviewer).score == pytest.approx(10 / 40)


def test_a_check_can_be_stopped():
    with pytest.raises(Stopped):
        check_pairs([pair("a", "b")], None, should_stop=lambda: True)
