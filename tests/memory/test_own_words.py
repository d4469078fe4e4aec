"""The translator's text outranks the model and the memory."""

import pytest

from apeqe_core.findings import Finding, Kind, Review, Suggestion
from apeqe_core.spans import Span
from tests.memory.teaching import DRIVES, advice, offered, teach
from tests.scripted import Scripted, pair, replacing

COCKPIT = ("Open the dashboard.", "Öffnen Sie das Dashboard.", "Öffnen Sie das Cockpit.")
CLOUD = ("Save to the cloud.", "In der Cloud speichern.", "In der Acme Cloud speichern.")
MODEL = replacing("Cockpit|Öffnen|Acme ", "Dashboard")


def doubted(memory, source, target, reviewer=MODEL):
    return [finding.of(target) for finding in advice(memory, source, target, reviewer).findings]


@pytest.mark.parametrize("triple", [COCKPIT, CLOUD, (*COCKPIT[:2], COCKPIT[1])])
def test_a_confirmed_segment_is_clean(memory, triple):
    source, _, target = triple
    assert doubted(memory, source, target)
    teach(memory, triple)
    assert advice(memory, source, target, MODEL) == Review()


def test_but_for_what_the_rules_find(memory):
    teach(memory, ("Open 3 dashboards", "Öffnen Sie 3 Dashboards", "Öffnen Sie 4 Cockpits"))
    assert doubted(memory, "Open 3 dashboards", "Öffnen Sie 4 Cockpits") == ["4"]


def test_of_a_segment_that_is_only_mended_just_the_new_words_are_left_in_peace(memory):
    source, mt, target = COCKPIT
    memory.learn(pair(source, mt), target, is_confirmed=False)
    assert doubted(memory, source, target) == ["Öffnen"]


def test_the_latest_word_on_a_segment_counts(memory):
    source, mt, target = COCKPIT
    teach(memory, COCKPIT, (source, target, mt))
    assert offered(memory, source, mt) == []
    assert offered(memory, source, target) == [f"!{mt}"]


@pytest.mark.parametrize(
    ("source", "target", "pattern", "left"),
    [
        ("The dashboard is empty.", "Das Cockpit ist leer.", "Cockpit", []),
        ("The dashboard is empty.", "Das Cockpit ist leer.", "Das Cockpit|leer", ["leer"]),
        ("Open the settings.", "Öffnen Sie das Cockpit.", "Cockpit", ["Cockpit"]),
        ("Your cloud is full.", "Ihre Acme Cloud ist voll.", "Acme Cloud", []),
        ("Your folder is full.", "Ihr Acme Ordner ist voll.", "Acme", ["Acme"]),
    ],
)
def test_the_model_does_not_doubt_their_word_for_the_same_source_word(
    memory, source, target, pattern, left
):
    teach(memory, COCKPIT, CLOUD)
    assert doubted(memory, source, target, replacing(pattern, "Dashboard")) == left


def test_nor_does_it_miss_that_source_word_or_undo_their_word_in_a_wider_fix(memory):
    teach(memory, COCKPIT)
    fixes = Suggestion(4, 20, "Dashboard fehlt", True), Suggestion(12, 20, "fehlt")
    findings = (
        Finding(4, 4, Kind.OMISSION, 0.9, "Missing.", (), (Span(4, 13),)),
        Finding(12, 20, Kind.WORD, 0.9, "Wrong.", fixes),
    )
    case = "The dashboard is missing", "Das Cockpit vermisst", Scripted(lambda _: Review(findings))
    assert doubted(memory, *case) == ["vermisst"]
    assert offered(memory, *case) == ["Das Cockpit fehlt"]


@pytest.mark.parametrize("name", ["Acme Cloud", "Cloud Pro", "Acme Cloud Pro"])
def test_what_was_added_is_not_offered_where_it_stands(memory, name):
    for source, target in [
        ("Open the Acme Cloud Pro", "Öffne die {}"),
        ("Use the Acme Cloud Pro now", "Nutze die {} jetzt"),
    ]:
        teach(memory, (source, target.format("Cloud"), target.format(name)))
    source = "Leave the Acme Cloud Pro"
    assert offered(memory, source, "Verlasse die Cloud")
    assert offered(memory, source, f"Verlasse die {name}") == []


def test_no_guess_is_safe_and_a_rules_safe_fix_stays_so(memory):
    teach(memory, *DRIVES)
    fix = Suggestion(0, 2, "%s", True, True)
    rule = Finding(0, 2, Kind.PLACEHOLDER, 1.0, "Misspelt.", (fix,), rule="placeholder-changed")
    guess = Finding(4, 8, Kind.WORD, 0.9, "Wrong.", (Suggestion(4, 8, "Keine", True),))
    review = memory.advise(pair("%s: No drive", "%S: Ohne Fahrt"), Review((rule, guess)))
    assert [fix.text for finding in review.findings for fix in finding.suggestions] == [
        *("%s", "Keine", "Laufwerk")
    ]
    assert review.safe_fixes() == list(rule.suggestions)
