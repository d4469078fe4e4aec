import pytest
import torch

from apeqe_core.alignment import Tags
from apeqe_core.models.manifest import JudgeSpec
from apeqe_core.neural.estimator import Doubts
from apeqe_core.neural.highlights import Highlight, describe, highlights
from apeqe_core.neural.inputs import prepare
from apeqe_core.neural.judge import choose
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Edit, Span


def test_neighbouring_bad_words_and_their_gaps_form_one_highlight():
    doubts = Doubts(words=[0.6, 0.9, 0.1, 0.1, 0.7], gaps=[0.0, 0.8, 0.8, 0.55, 0.0, 0.8])
    tags = Tags(tuple(p > 0.5 for p in doubts.words), tuple(p > 0.5 for p in doubts.gaps))
    assert highlights(doubts, tags) == [
        Highlight(Span(0, 2), 0.9),
        Highlight(Span(3, 3), 0.55),
        Highlight(Span(4, 5), 0.7),
    ]


def offered(**logits):
    judge = JudgeSpec({"logit": 1.0}, offer_from=0.2, prefer_from=0.7)
    candidates = [(Edit(0, 1, text), {"logit": logit}) for text, logit in logits.items()]
    return [(suggestion.text, suggestion.preferred) for suggestion in choose(judge, candidates)]


def test_only_the_best_of_three_suggestions_is_preferred():
    assert offered(a=2, b=4, c=1, d=3) == [("b", True), ("d", False), ("a", False)]


def test_an_unsure_suggestion_is_not_preferred_and_an_unlikely_one_not_offered():
    assert offered(a=0, b=-5) == [("a", False)]


def test_an_edit_that_may_well_do_harm_gives_way_to_a_safer_one():
    judge = JudgeSpec({"helps": 1.0}, 0.1, prefer_from=0.4, harm_weights={"harms": 1.0})
    risky = Edit(0, 1, "risky"), {"helps": 0.7, "harms": -0.7}
    safe = Edit(0, 1, "safe"), {"helps": 0.2, "harms": -4}
    assert [(s.text, s.preferred) for s in choose(judge, [risky, safe])] == [
        ("safe", True),
        ("risky", False),
    ]
    assert [s.preferred for s in choose(judge, [risky])] == [False]


@pytest.mark.parametrize("sought", [2, 3, None])
def test_an_omission_names_a_lost_negation_wherever_attention_rests(tokeniser, sought):
    sentence = prepare(Passage("It is not valid.", "Es ist gültig."), tokeniser)
    links = torch.full((5, 5), 0.1)
    if sought:
        links[2, sought] = 0.9
    finding = describe(Highlight(Span(2, 2), 0.5), sentence, links, ())
    assert finding.message == "“not” may be missing here."
