"""Thresholds hold on other text than they were fitted on."""

from statistics import mean

import torch

from apeqe_core.models.estimators import EstimatorSpec, Thresholds
from training.data.examples import Example
from training.qe.calibration import Judged, calibrate
from training.qe.reading import Labelled
from training.qe.store import Stored
from training.recipes.estimator import ExampleSource, Labels

START = EstimatorSpec((0, 1), 1, {"mul": Thresholds(1, 1, 1)})
WORDS = torch.tensor([(0, 1, 1)] * 5)


def correct(labels, share, count, doubt=-3.0):
    source = ExampleSource("Toy", "CC0-1.0", "generated", labels, false_alarms=share)
    labelled = Labelled(Example(None, ("en", "de")), Stored(None, WORDS, WORDS), torch.zeros(10, 3))
    return [Judged(source, labelled, torch.randn(10, 3) + doubt) for _ in range(count)]


def flagged(spec, examples, threshold):
    return mean(one.answers(spec).peak >= threshold for one in examples)


def test_a_small_sample_s_threshold_mostly_keeps_its_share_on_new_text():
    torch.manual_seed(0)
    new, shares = correct(Labels.PARALLEL, 0.1, 1000), []
    for _ in range(12):
        own = correct(Labels.PARALLEL, 0.1, 130)
        spec = calibrate(START, own, own)
        shares.append(flagged(spec, new, spec.thresholds["de"].normal))
    assert spec.pools_from is None
    assert 0.05 < mean(shares) < 0.09


def test_a_few_odd_passages_do_not_set_a_language_s_threshold():
    torch.manual_seed(0)
    many, few = correct(Labels.PARALLEL, 0.1, 400), correct(Labels.WRITTEN, 0.1, 70, doubt=0.0)
    assert calibrate(START, many, many + few) == calibrate(START, many, many)


def test_rated_mt_bounds_what_is_pooled():
    torch.manual_seed(0)
    rated = correct(Labels.RATINGS, 0.2, 400)
    spec = calibrate(START, rated, rated)
    assert mean(float(one.log_odds[:, 1].exp().sum()) > spec.pools_from for one in rated) == 0.18
    assert 0.15 < flagged(spec, rated, spec.thresholds["de"].normal) <= 0.18
