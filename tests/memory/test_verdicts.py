from pathlib import Path

import pytest

from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.formats import read_document
from apeqe_core.memory import open_memory, places
from apeqe_core.settings import Settings
from tests.memory.teaching import DRIVE, DRIVES, advice, counts, offered, teach
from tests.scripted import Scripted, pair, replacing, review_of
from tests.terminal.command import po, unit, xliff

WRONG = ("Save the file.", "Sparen Sie die Datei.")
MODEL = replacing("Sparen", "Retten")


def three_ways(passage):
    fixes = [Suggestion(0, 6, w, w == "Retten") for w in ("Retten", "Sichern", "Bewahren")]
    return Review((Finding(0, 6, Kind.WORD, 0.9, "Wrong.", tuple(fixes)),))


def post_edit(memory, source, mt, target, reviewer=None):
    memory.learn(pair(source, mt), target, advice(memory, source, mt, reviewer))


def first_words(texts):
    return [text.split()[0] for text in texts]


def test_a_review_that_it_knows_nothing_of_is_unchanged(memory):
    teach(memory, DRIVE)
    checked = pair("Save 5 files.", "Sparen Sie 6 Dateien.")
    review = review_of(checked, Scripted(three_ways))
    assert memory.advise(checked, review) == review


def test_the_models_refused_offer_loses_rank_and_the_taken_one_gains(memory):
    model = Scripted(three_ways)
    post_edit(memory, *WRONG, "Sichern Sie die Datei.", model)
    found = offered(memory, "Keep the image.", "Sparen Sie das Bild.", model)
    assert first_words(found) == ["Sichern", "Retten", "Bewahren"]


def test_the_translators_own_word_joins_the_models_three(memory):
    model = Scripted(three_ways)
    post_edit(memory, *WRONG, "Speichern Sie die Datei.", model)
    again = ("Save the image.", "Sparen Sie das Bild.")
    (finding,) = advice(memory, *again, model).findings
    assert finding.kind is Kind.MEMORY
    assert first_words(offered(memory, *again, model)) == ["Speichern", "Retten", "Sichern"]


def test_its_own_refused_offer_is_no_longer_preferred(memory):
    teach(memory, *DRIVES)
    post_edit(memory, "A long drive", "Eine lange Fahrt", "Eine lange Fahrt")
    assert offered(memory, "No drive", "Ohne Fahrt") == ["Ohne Laufwerk"]


def test_an_old_single_correction_rests_while_such_are_mostly_refused(memory):
    def nth(number):
        word = "".join("bcdfghjklm"[int(digit)] for digit in f"{number:03}")
        return f"s{word}o", f"Mt{word}o", f"Pe{word}o"

    teach(memory, DRIVES[0])
    memory.learn_all([(pair(*nth(number)[:2]), nth(number)[2]) for number in range(210)])
    assert offered(memory, "Use drive now", "Nimm Fahrt jetzt") == ["Nimm Laufwerk jetzt"]
    for source, mt, _ in map(nth, range(170, 210)):
        post_edit(memory, f"{source}!", f"{mt}!", f"{mt}!")
    assert offered(memory, "Use drive now", "Nimm Fahrt jetzt") == []
    teach(memory, ("Open folder", "Mappe öffnen", "Ordner öffnen"))
    assert offered(memory, "Use folder now", "Nimm Mappe jetzt") == ["Nimm Ordner jetzt"]


def test_a_rules_fix_is_never_ranked_down(memory):
    for number in range(3):
        post_edit(memory, f"Wait 5 days {'!' * number}", "6 Tage warten", "6 Tage warten")
    assert offered(memory, "For 5 days", "Für 6 Tage") == ["!Für 5 Tage"]


def test_learning_a_segment_again_does_not_count_twice(memory):
    post_edit(memory, *WRONG, "Speichern Sie die Datei.", MODEL)
    once = counts(memory)
    memory.learn(pair(*WRONG), "Speichern Sie die Datei.", review_of(pair(*WRONG), MODEL))
    assert counts(memory) == once


def test_an_undone_correction_is_untaught(memory):
    source, mt, _ = DRIVE
    teach(memory, DRIVE, (source, mt, mt))
    assert offered(memory, "No drive", "Ohne Fahrt") == []
    assert memory.lessons() == [memory.lesson(pair(source, mt))]
    assert memory.lesson(pair(source, "Anders")) is None


def findings_by_id(memory, name, text):
    document = read_document(text, name)
    place = places(Path(name), document)
    return {
        s.id: (s.pair, memory.advise(s.pair, review_of(s.pair, MODEL), place[s.id]), place[s.id])
        for s in document.segments
    }


def dismiss(memory, name, text, segment_id):
    checked, review, place = findings_by_id(memory, name, text)[segment_id]
    memory.dismiss(checked, review.findings[0], place)
    return checked, review.findings[0], place


def flagged(memory, name, text):
    return [
        i for i, (_, review, _) in findings_by_id(memory, name, text).items() if review.findings
    ]


def test_a_dismissal_outlasts_an_entry_above_it_and_a_restart(memory):
    dismiss(memory, "de.po", po(WRONG), "1")
    memory.close()
    restarted = open_memory(Settings(memory="job"))
    longer = po(("Save it.", "Sparen Sie es."), WRONG)
    assert flagged(restarted, "de.po", longer) == ["1"]
    assert flagged(restarted, "other/de.po", longer) == ["1", "2"]


def test_a_dismissal_never_reaches_a_unit_with_the_same_id_in_another_file(memory):
    text = xliff(unit(*WRONG), unit(*WRONG))
    dismiss(memory, "a.xlf", text, "2/1")
    assert flagged(memory, "a.xlf", text) == ["1"]


@pytest.mark.parametrize(
    ("target", "ids"), [("Sparen Sie das Dokument!", []), ("Sparen wir die Datei.", ["1"])]
)
def test_a_dismissal_holds_until_the_words_beside_it_change(memory, target, ids):
    dismiss(memory, "de.po", po(WRONG), "1")
    assert flagged(memory, "de.po", po((WRONG[0], target))) == ids


def test_a_dismissal_counts_once_against_its_offer_and_can_be_taken_back(memory):
    dismissal = dismiss(memory, "de.po", po(WRONG), "1")
    memory.dismiss(*dismissal)
    assert offered(memory, "Save", "Sparen", MODEL) == ["Retten"]
    memory.undismiss(*dismissal)
    assert offered(memory, "Save", "Sparen", MODEL) == ["!Retten"]
    assert flagged(memory, "de.po", po(WRONG)) == ["1"]
    assert counts(memory) == {}


def test_of_two_missing_placeholders_only_one_is_dismissed(memory):
    checked = pair("Copy {a} to {b}", "Kopieren")
    review = review_of(checked)
    memory.dismiss(checked, review.findings[0], "here")
    assert memory.advise(checked, review, "here").findings == review.findings[1:] != ()


def test_dismissing_its_finding_does_not_bring_up_a_narrower_one(memory):
    teach(memory, DRIVE)
    again = ("Open the drive now", "Öffnen Sie die Fahrt jetzt")
    (finding,) = advice(memory, *again).findings
    memory.dismiss(pair(*again), finding)
    assert advice(memory, *again).findings == ()
