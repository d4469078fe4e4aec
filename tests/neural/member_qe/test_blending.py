"""The blend of the estimator's probabilities with a beam's tags."""

import pytest
import torch

from apeqe_core.alignment import Tags
from apeqe_core.models.estimators import BlendSpec
from apeqe_core.neural.estimate import ErrorProbabilities
from apeqe_core.neural.member_qe.blending import blended

BEAM = [
    Tags(words, (False,) * 4)
    for words in (
        (True, False, False),
        (True, True, False),
        (False, True, False),
        (True, False, False),
    )
]


@pytest.mark.parametrize(
    ("spec", "log_odds"),
    [
        (BlendSpec(0, 0, 1, 0), [1, 0, 0]),
        (BlendSpec(0, 0, 0, 1), [0.75, 0.5, 0]),
        (BlendSpec(-1, 0, 2, 4), [4, 1, -1]),
    ],
)
def test_the_best_post_edit_and_the_share_of_the_beam_have_a_weight_each(spec, log_odds):
    probabilities = blended(spec, ErrorProbabilities([0.5] * 3, [0.1] * 4), BEAM)
    assert torch.tensor(probabilities.words).logit().tolist() == pytest.approx(log_odds, abs=0.001)


def test_gaps_and_words_that_may_not_be_doubted_stay_as_they_are():
    probabilities = blended(BlendSpec(9, 1, 1, 1), ErrorProbabilities([0, 0.5, 0], [0.1] * 4), BEAM)
    assert probabilities == ErrorProbabilities([0, pytest.approx(1, abs=0.001), 0], [0.1] * 4)
