from dataclasses import replace

import pytest

from apeqe_core.models.catalogue import open_bundle
from apeqe_core.models.estimators import Thresholds
from apeqe_core.models.manifest import RerankerSpec
from apeqe_core.neural.assembly import load_model
from apeqe_core.neural.estimate import ErrorProbabilities
from apeqe_core.neural.member_qe.polarity import weigh_negations
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Device, Passage, ReviewOptions
from tests.neural.test_old_formats import OLDEST

PLAIN = ErrorProbabilities(words=[0.2] * 4, gaps=[0.1, 0.1, 0.2, 0.1, 0.1])


def weighed(tokeniser, source, target, language="de"):
    sentence = prepare(Passage(source, target), tokeniser)
    return weigh_negations(PLAIN, sentence, language, odds=4)


@pytest.mark.parametrize("target", ["Es ist gültig.", "Es ist unten.", "Fehler und Warnung."])
def test_a_lost_negation_raises_the_likeliest_gap_alone(tokeniser, target):
    probabilities = weighed(tokeniser, "It isn't valid.", target)
    assert probabilities == ErrorProbabilities(
        PLAIN.words, pytest.approx([0.1, 0.1, 0.5, 0.1, 0.1])
    )


def test_an_added_negation_raises_its_own_word_alone(tokeniser):
    probabilities = weighed(tokeniser, "It is valid.", "Es gilt nicht.")
    assert probabilities == ErrorProbabilities(pytest.approx([0.2, 0.2, 0.5, 0.2]), PLAIN.gaps)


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
    assert weighed(tokeniser, source, target) == PLAIN


@pytest.mark.parametrize(
    ("target", "language", "is_raised"),
    [
        ("C'est un fichier valide.", "fr", True),
        ("Le fichier est unique.", "fr", True),
        ("Le fichier est invalide.", "fr", False),
        ("Tiedosto on kelvollinen.", "fi", False),
    ],
)
def test_each_language_has_its_own_words_that_imply_a_negation(
    tokeniser, target, language, is_raised
):
    assert (weighed(tokeniser, "It is not valid.", target, language) != PLAIN) == is_raised


def test_a_finding_that_rests_on_the_count_has_no_preferred_fix(model_dir):
    model = load_model(open_bundle(str(OLDEST)), Device.CPU)
    model.manifest = replace(model.manifest, reranker=RerankerSpec({"bias": 9}, 0, 0.5))
    passage = Passage("The file will not be deleted.", "Die Datei wird gelöscht.")

    def review(gaps_from, odds):
        model.estimator.spec = replace(
            model.estimator.spec,
            word_thresholds=Thresholds(1, 1, 1),
            gap_thresholds=Thresholds(*[gaps_from] * 3),
            negation_odds=odds,
        )
        return model.review([passage], ReviewOptions())[0]

    unnoticed, hunch = review(0.99, None), review(0.99, 1000.0)
    [finding] = hunch.findings
    assert not unnoticed.findings
    assert finding.suggestions
    assert hunch.post_edit(passage.target) == passage.target
    assert review(0.1, None).post_edit(passage.target) != passage.target
    assert hunch.score > unnoticed.score
