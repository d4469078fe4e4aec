import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apeqe_core.rules.registry import RULES
from apeqe_core.spans import OBJECT, apply_edits
from tests.rules.faults import findings, flagged, mended, rules


@pytest.mark.parametrize(
    ("language", "source", "target", "rule", "expected"),
    [
        ("de", "Done\n", "Fertig", "edge-space", "Fertig\n"),
        ("de", "Done\\n", "Fertig", "edge-space", "Fertig\\n"),
        ("de", "Total: ", "Summe:", "edge-space", "Summe: "),
        ("de", "Total", " Summe", "edge-space", "Summe"),
        ("de", "Go now", "Geh  jetzt", "double-space", "Geh jetzt"),
        ("nl", "To be", "Om \u200b\u200bte zijn", "stray-character", "Om te zijn"),
        ("de", "It is saved.", "Es ist gesichert", "end-punctuation", "Es ist gesichert."),
        ("zh", "It is saved.", "已经保存", "end-punctuation", "已经保存。"),
        ("fr", "Save it?", "Enregistrer.", "end-punctuation", "Enregistrer\xa0?"),
        ("de", "<b>Name:</b>", "<b>Titel</b>", "end-punctuation", "<b>Titel:</b>"),
        ("de", "Open…", "Öffnen", "end-punctuation", "Öffnen…"),
        ("de", "Yes, go", "Ja , geh", "punctuation-spacing", "Ja, geh"),
        ("de", "Why?", "Warum ?", "punctuation-spacing", "Warum?"),
        ("fr", "Why?", "Pourquoi?", "punctuation-spacing", "Pourquoi\u202f?"),
        ("de", "Yes, go", "Ja,, geh", "punctuation-doubled", "Ja, geh"),
        ("de", "Open the file", "Öffne die die Datei", "repeated-word", "Öffne die Datei"),
        ("de", 'Say "yes"', 'Sag "ja"', "quote-style", "Sag „ja“"),
        ("de-CH", "Say “yes”", "Sag „ja“", "quote-style", "Sag «ja»"),
        ("de", "Say “yes”", "Sag “ja”", "quote-copied", "Sag „ja“"),
        ("de", "A &amp; B", "X & amp; Y", "entity-broken", "X &amp; Y"),
        ("zh", "Yes, go", "好, 走吧", "punctuation-width", "好，走吧"),
        ("de", "Go", "los", "initial-capital", "Los"),
        ("de", "Go", "Los.", "end-punctuation-differs", "Los"),
    ],
)
def test_found_and_mended(language, source, target, rule, expected):
    checked = flagged(source, target, language)
    assert set(rules(checked, [rule])) == {rule}
    assert bool(rules(checked)) == RULES[rule].is_default
    assert mended(checked, [rule]) == expected
    assert rules(flagged(source, expected, language), [rule]) == []


@pytest.mark.parametrize(
    ("language", "source", "target", "rule"),
    [
        ("de", "Done.\nGo on.", "Fertig. Weiter.", "line-break-missing"),
        ("de", "Go (now)", "Geh (jetzt", "bracket-unpaired"),
        ("de", 'Click "Save".', "Klick auf „Speichern.", "quote-unpaired"),
        ("es", "Save it?", "Guardar?", "punctuation-inverted"),
        ("de", "&Open", "Öffnen", "accelerator-missing"),
        ("de", "E_xit", "Beenden", "accelerator-missing"),
        ("de", "&Open it", "&Jetzt &laden", "accelerator-added"),
        ("de", "Close the lid of the machine before you start the pump.", "Zu.", "length-unusual"),
        ("de", "Enter your name", "Geben Sie deinen Namen ein", "mixed-address"),
        ("fr", "Enter your name", "Saisis ta clé et votre nom", "mixed-address"),
        ("zh", "Enter your name", "请您输入你的名字", "mixed-address"),
    ],
)
def test_found(language, source, target, rule):
    assert rules(flagged(source, target, language)) == [rule]


@pytest.mark.parametrize(
    ("language", "source", "target"),
    [
        ("zh", "Total: ", "合计："),
        ("fr", ": done", "\xa0: fini"),
        ("de", "\n    Done\n  ", "Fertig"),
        ("de", "Name   Size", "Titel  Größe"),
        ("th", "It is saved.", "บันทึกแล้ว"),
        ("el", "Save it?", "Αποθήκευση;"),
        ("ja", "Save it?", "保存しますか。"),
        ("hi", "It is saved.", "सहेजा गया।"),
        ("de", 'He said "go."', "Er sagte „geh“."),
        ("de", "Made by Acme Inc.", "Von Acme"),
        ("de", "First: go", "a) Geh :)"),
        ("de", '"Go on.', "„Weiter."),
        ("ru", 'The "big "Acme" plant"', "Завод «большой «Акме»"),
        ("fr-CA", "Why?", "Pourquoi?"),
        ("de", "The woman who opens the door", "Die Frau, die die Tür öffnet"),
        ("de", "Open it", "Öffnen Sie sie"),
        ("fr", "We meet", "Nous nous voyons"),
        ("tr", "Slowly", "Yavaş yavaş"),
        ("de", "R&D and file_name", "Forschung und Dateiname"),
        ("ja", "&Open", "開く(&O)"),
        ("de", "You know. They go", "Du weißt. Sie gehen"),
    ],
)
def test_clean(language, source, target):
    assert rules(flagged(source, target, language)) == []


def test_a_line_break_that_gettext_demands_is_restored_safely():
    checked = flagged("Done\n", "Fertig", flags="gettext")
    assert (rules(checked), mended(checked, safe=True)) == (["gettext-line-break"], "Fertig\n")


def test_names_are_compared_on_request():
    checked = flagged("Set max_size in the UI", "Setze max_größe in der UI")
    assert (rules(checked), rules(checked, ["name-missing"])) == ([], ["name-missing"])


def test_subtitles_break_and_reopen_tags_freely():
    checked = flagged("⟦i⟧It is.\nGo on.⟦/i⟧", "⟦i⟧Es ist.⟦/i⟧\n\n⟦i⟧Weiter⟦/i⟧", flags="subtitle")
    assert rules(checked) == []


PIECES = [
    *" \n.,?:()[]{}%'\"«»&_#|$@`*\\\xa0\u0301\u200b®日",
    *["die", "Sie", "du", "%s", "%1$d", "{0}", "{n}", "<b>", "</b>", '<a href="x">', "</a>", "⟦b⟧"],
    *["⟦/b⟧", "{n, plural, other {", "{ $n ->\n*[other]", "](", "www.a.org", "AB-200X", "\\n"],
]
FLAGS = [
    "",
    "gettext c-format",
    "python-brace-format",
    "java-format",
    "fluent-format",
    "icu-format",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=9).map("".join)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(TEXTS, TEXTS, TEXTS, st.sampled_from(FLAGS), st.sampled_from(["de", "fr", "zh", None]))
def test_any_finding_lies_in_its_text_and_no_fix_takes_a_tag(both, one, other, flags, language):
    checked = flagged(both + one, other + both, language, flags)
    for finding in findings(checked, RULES.keys() - {"spelling"}):
        assert 0 <= finding.start <= finding.end <= len(checked.target)
        assert all(span.end <= len(checked.source) for span in finding.source_spans)
        for fix in finding.suggestions:
            assert apply_edits(checked.target, [fix]).count(OBJECT) == checked.target.count(OBJECT)
