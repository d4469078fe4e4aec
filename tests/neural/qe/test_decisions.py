import random
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from apeqe_core.findings import Kind
from apeqe_core.models.estimators import Calibration, EstimatorSpec, Thresholds
from apeqe_core.neural.estimate import describe
from apeqe_core.neural.qe.calibration import fit_thresholds
from apeqe_core.neural.qe.decisions import calibrated, decide, limits_for
from apeqe_core.neural.qe.features import PairFeatures
from apeqe_core.neural.qe.questions import Question
from apeqe_core.neural.sentence import Sentence, Word
from apeqe_core.reviewer import Passage, ReviewOptions, Sensitivity
from apeqe_core.spans import Span
from apeqe_core.text.words import word_spans

SPEC = EstimatorSpec((0, 1), 1, {"mul": Thresholds(low=0.8, normal=0.5, high=0.3)})
PASSAGE = Passage("Do not paint the old door.", "Streichen Sie die alte Wand.")
LINKS = {"Streichen": "paint", "die": "the", "alte": "old", "Wand": "door", ".": "."}
CONTRADICTION, MAJOR_ERROR, EDIT = Question


def estimate(chances, sensitivity=Sensitivity.NORMAL, spec=SPEC, closed=()):
    """`chances` has a probability for some words and questions, and the rest get next to none."""
    sides = [
        [Word(s.start, s.end, Span(0, 0), True) for s in word_spans(t)]
        for t in (PASSAGE.source, PASSAGE.target)
    ]
    source = [word.of(PASSAGE.source) for word in sides[0]]
    target = [word.of(PASSAGE.target) for word in sides[1]]
    links = torch.tensor([[float(LINKS.get(word) == other) for other in source] for word in target])
    log_odds = torch.tensor(
        [[chances.get((w, q), 1e-4) for q in Question] for w in source + target]
    ).logit()
    is_open = torch.tensor([word not in closed for word in source + target])
    answers = calibrated(spec, log_odds, is_open, len(source))
    limits = limits_for(spec, ReviewOptions(sensitivity, pair="en-de"))
    sentence = Sentence(PASSAGE, None, None, *map(tuple, sides))
    return decide(sentence, PairFeatures(None, None, links), answers, *limits), answers


def findings(*arguments, **keywords):
    own, _ = estimate(*arguments, **keywords)
    return [describe(one, own.sentence, own.links, ()) for one in own.highlights]


@pytest.mark.parametrize("question", [CONTRADICTION, MAJOR_ERROR])
def test_normal_shows_either_kind_of_error_of_meaning(question):
    [finding] = findings({("Wand", question): 0.6})
    assert (finding.message, finding.rule) == ("“Wand” may be wrong for “door”.", "")
    assert finding.confidence == pytest.approx(0.6)
    assert findings({("Wand", question): 0.6}, Sensitivity.LOW) == []


def test_high_adds_likely_edits_under_a_rule_of_their_own():
    chances = {("Streichen", EDIT): 0.9, ("Wand", CONTRADICTION): 0.6}
    assert [finding.of(PASSAGE.target) for finding in findings(chances)] == ["Wand"]
    edit, error = findings(chances, Sensitivity.HIGH)
    assert (edit.rule, edit.message) == (
        "likely-edit",
        "“Streichen” may need rewording for “paint”.",
    )
    assert error == findings(chances)[0]


def test_an_adapted_model_shows_its_sure_edits_at_normal():
    chances = {("Streichen", EDIT): 0.9, ("Wand", EDIT): 0.6}
    [finding] = findings(chances, spec=replace(SPEC, sure_edit=0.8))
    assert finding.of(PASSAGE.target) == "Streichen"


def test_an_omission_names_its_words_and_lies_beside_their_neighbour():
    [finding] = findings({("not", CONTRADICTION): 0.9})
    assert (finding.kind, finding.message) == (Kind.OMISSION, "“not” may be missing here.")
    assert (finding.start, finding.end, finding.source_spans) == (0, 0, (Span(3, 6),))


def test_a_word_whose_rendering_is_underlined_is_not_missing_too():
    [finding] = findings({("door", CONTRADICTION): 0.9, ("Wand", CONTRADICTION): 0.6})
    assert finding.kind is Kind.WORD


def test_a_phrase_stays_whole_and_a_closed_word_stays_out():
    chances = {("alte", CONTRADICTION): 0.3, ("Wand", CONTRADICTION): 0.6}
    assert [finding.of(PASSAGE.target) for finding in findings(chances)] == ["alte Wand"]
    assert findings(chances, closed=["Wand"]) == []


def test_a_lost_negation_is_riskier_than_a_word_that_would_be_edited():
    lost, _ = estimate({("not", CONTRADICTION): 0.7})
    reworded, _ = estimate({(word, EDIT): 0.9 for word in LINKS})
    assert reworded.risk < 0.01 < 0.69 < lost.risk
    assert lost.score < reworded.score


def test_calibration_and_balance_move_what_is_reported():
    chances = {("Wand", MAJOR_ERROR): 0.4}
    assert not findings(chances)
    assert findings(chances, spec=replace(SPEC, balance=1.0))[0].confidence == pytest.approx(0.4)
    shifted = (Calibration(), Calibration(shift=1.0), Calibration())
    assert findings(chances, spec=replace(SPEC, calibrations=shifted))[0].confidence > 0.6


SPREAD = {(word, MAJOR_ERROR): 0.15 for word in LINKS} | {("Wand", MAJOR_ERROR): 0.35}


def test_a_little_doubt_on_many_words_underlines_the_worst_alone():
    assert not findings(SPREAD)
    [finding] = findings(SPREAD, spec=replace(SPEC, pools_from=1.0))
    assert (finding.of(PASSAGE.target), finding.confidence) == ("Wand", pytest.approx(0.35))


def test_a_lower_threshold_pools_no_less_doubt_than_rated_mt_has_allowed():
    spec = replace(SPEC, thresholds={"mul": Thresholds(0.8, 0.4, 0.3)}, pools_from=2.0)
    assert not findings(SPREAD, spec=spec)


def test_a_sentence_with_no_open_word_has_nothing_to_pool():
    closed = [span.of(t) for t in (PASSAGE.source, PASSAGE.target) for span in word_spans(t)]
    _, answers = estimate(SPREAD, spec=replace(SPEC, pools_from=0.0), closed=closed)
    assert answers.peak == 0


def test_a_pair_s_thresholds_come_before_its_language_s():
    own = {name: Thresholds(1, n, 1) for n, name in enumerate(["mul", "de", "fr-de"])}
    spec = replace(SPEC, thresholds=own)
    assert [spec.thresholds_for(p).normal for p in (None, "en-fr", "en-de", "fr-de")] == [
        0,
        0,
        1,
        2,
    ]


WORDS = st.sampled_from(["Do", "not", "paint", "old", "door", "Sie", *LINKS])


@given(
    st.dictionaries(st.tuples(WORDS, st.sampled_from(Question)), st.floats(0.01, 0.99)),
    st.sampled_from([None, 0.5]),
)
def test_something_is_reported_just_if_the_peak_reaches_the_threshold(chances, pools_from):
    own, answers = estimate(chances, spec=replace(SPEC, pools_from=pools_from))
    assert bool(own.highlights) == (answers.peak >= SPEC.thresholds["mul"].normal)
    places = [one.place(own.sentence) for one in own.highlights]
    assert places == sorted(places)
    assert all(0 <= place.start <= place.end <= len(PASSAGE.target) for place in places)


def test_thresholds_keep_every_kind_of_correct_text_within_its_share():
    generator = random.Random(0)
    prose, strings = ([generator.random() * top for _ in range(400)] for top in (0.5, 1.0))
    own = fit_thresholds([(prose, 0.1), (strings, 0.04)], SPEC.thresholds["mul"])
    assert [sum(peak >= limit for peak in strings) for limit in (own.normal, own.low)] == [16, 4]
    assert own.high == 0.3
