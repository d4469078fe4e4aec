import pytest
import torch

from apeqe_core.alignment import Tags
from apeqe_core.neural.estimate import ErrorProbabilities, Highlight, highlights
from apeqe_core.neural.member_qe.omissions import missing_words
from apeqe_core.neural.sentence import prepare
from apeqe_core.reviewer import Passage
from apeqe_core.spans import Span
from apeqe_core.text.negations import NEGATIONS


def test_neighbouring_bad_words_and_their_gaps_form_one_highlight():
    probabilities = ErrorProbabilities(
        words=[0.6, 0.9, 0.1, 0.1, 0.7], gaps=[0.0, 0.8, 0.8, 0.55, 0.0, 0.8]
    )
    tags = Tags(
        tuple(p > 0.5 for p in probabilities.words), tuple(p > 0.5 for p in probabilities.gaps)
    )
    assert highlights(probabilities, tags) == [
        Highlight(Span(0, 2), 0.9),
        Highlight(Span(3, 3), 0.55),
        Highlight(Span(4, 5), 0.7),
    ]


@pytest.mark.parametrize("sought", [2, 3, None])
def test_an_omission_names_a_lost_negation_wherever_attention_rests(tokeniser, sought):
    sentence = prepare(Passage("It is not valid.", "Es ist gültig."), tokeniser)
    links = torch.full((5, 5), 0.1)
    if sought:
        links[2, sought] = 0.9
    assert missing_words(2, sentence, links, NEGATIONS["de"]) == (Span(6, 9),)
