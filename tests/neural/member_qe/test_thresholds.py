import pytest

from apeqe_core.models.estimators import MemberEstimatorSpec, Thresholds
from apeqe_core.neural.estimate import ErrorProbabilities
from apeqe_core.neural.member_qe.thresholds import tags_by_threshold
from apeqe_core.reviewer import ReviewOptions, Sensitivity

QUIET = [0.02] * 11 + [0.2]


def flagged(words, sensitivity=Sensitivity.HIGH, contrast=2.0):
    thresholds = Thresholds(low=0.8, normal=0.6, high=0.4)
    spec = MemberEstimatorSpec((), 4, 1, thresholds, high_contrast=contrast, short_words=4)
    probabilities = ErrorProbabilities(words, [0.0] * (len(words) + 1))
    tags = tags_by_threshold(spec, probabilities, ReviewOptions(sensitivity))
    return [index for index, is_bad in enumerate(tags.words) if is_bad]


def test_high_reports_a_word_that_stands_out_in_a_quiet_sentence():
    assert flagged(QUIET) == [11]
    assert flagged(QUIET, contrast=None) == []


@pytest.mark.parametrize("sensitivity", [Sensitivity.LOW, Sensitivity.NORMAL])
def test_the_other_sensitivities_keep_their_thresholds(sensitivity):
    assert flagged([0.02] * 11 + [0.5], sensitivity) == []


def test_a_doubtful_sentence_does_not_raise_the_threshold():
    assert flagged([0.9] * 10 + [0.4, 0.39]) == list(range(11))


@pytest.mark.parametrize("words", [[], [0.2], [0.02, 0.2], [0.0] * 30, [0.2] * 30])
def test_nothing_stands_out_in_a_short_or_even_sentence(words):
    assert flagged(words) == []


def test_normal_needs_more_doubt_in_a_short_string():
    assert flagged([0.7, 0.8, 0.0, 0.0], Sensitivity.NORMAL) == [1]
    assert flagged([0.7, 0.8, 0.0, 0.0, 0.0], Sensitivity.NORMAL) == [0, 1]
    assert flagged([0.7, 0.8, 0.0, 0.0], Sensitivity.HIGH) == [0, 1]
