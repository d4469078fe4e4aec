from dataclasses import replace

import pytest

from apeqe_core.models.manifest import Thresholds
from apeqe_core.neural.estimator import Doubts
from apeqe_core.neural.inputs import prepare
from apeqe_core.neural.polarity import weigh_negations
from apeqe_core.reviewer import Passage, ReviewOptions
from apeqe_core.spans import apply_edits

DOUBTS = Doubts(words=[0.2] * 4, gaps=[0.1, 0.1, 0.2, 0.1, 0.1])


def weighed(tokeniser, source, target):
    sentence = prepare(Passage(source, target), tokeniser)
    return weigh_negations(DOUBTS, sentence, tokeniser.negation, odds=4)


@pytest.mark.parametrize("target", ["Es ist gültig.", "Es ist unten.", "Fehler und Warnung."])
def test_a_lost_negation_raises_the_likeliest_gap_alone(tokeniser, target):
    doubts = weighed(tokeniser, "It isn't valid.", target)
    assert doubts == Doubts(DOUBTS.words, pytest.approx([0.1, 0.1, 0.5, 0.1, 0.1]))


def test_an_added_negation_raises_its_own_word_alone(tokeniser):
    doubts = weighed(tokeniser, "It is valid.", "Es gilt nicht.")
    assert doubts == Doubts(pytest.approx([0.2, 0.2, 0.5, 0.2]), DOUBTS.gaps)


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("It is valid.", "Es ist gültig."),
        ("It is not valid.", "Es gilt nicht."),
        ("It is not valid.", "Es ist ungültig."),
        ("It has no effect.", "Es ist wirkungslos."),
        ("It did not succeed.", "Es schlug fehl."),
        ("It is invalid.", "Es gilt nicht."),
        ("It is unknown.", "Noch nicht bekannt."),
    ],
)
def test_sides_that_agree_are_left_alone(tokeniser, source, target):
    assert weighed(tokeniser, source, target) == DOUBTS


def test_a_finding_that_rests_on_the_count_has_no_preferred_fix(shipped, monkeypatch):
    passage = Passage("The file will not be deleted.", "Die Datei wird gelöscht.")
    fixed = "Die Datei wird nicht gelöscht."

    def review(**changes):
        monkeypatch.setattr(shipped, "manifest", replace(shipped.manifest, **changes))
        return shipped.review([passage], ReviewOptions())[0]

    assert review().post_edit(passage.target) == fixed
    unnoticed = review(gap_thresholds=Thresholds(0.99, 0.99, 0.99), negation_odds=None)
    assert not unnoticed.findings
    hunch = review(negation_odds=1000.0)
    [finding] = hunch.findings
    assert apply_edits(passage.target, finding.suggestions[:1]) == fixed
    assert hunch.post_edit(passage.target) == passage.target
    assert hunch.score > unnoticed.score
