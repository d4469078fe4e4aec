import random
from statistics import correlation

import pytest

from apeqe_core.neural.ape.reranker import chance, merit
from training.ape.reranker import fit_reranker
from training.evaluation.metrics import confusion
from training.member_qe.calibration import fit_thresholds


def calibrated_cases(count=1000):
    generator = random.Random(0)
    chances = [generator.random() ** 3 for _ in range(count)]
    return [(p, generator.random() < p) for p in chances]


def counts_at(threshold, cases):
    return confusion([p >= threshold for p, _ in cases], [is_bad for _, is_bad in cases])


def test_mcc_is_the_correlation_of_the_tags():
    cases = calibrated_cases()
    expected = correlation([float(p >= 0.4) for p, _ in cases], [float(bad) for _, bad in cases])
    assert counts_at(0.4, cases).mcc == pytest.approx(expected)


def test_f1_mult_multiplies_the_f1_of_both_classes():
    counts = confusion([True, True, False, False, False], [True, False, True, False, False])
    assert counts.f1_mult == pytest.approx(1 / 2 * 2 / 3)


def test_high_has_the_best_mcc_and_the_others_their_precision():
    cases = calibrated_cases()
    thresholds = fit_thresholds(cases)
    best = max(counts_at(p, cases).mcc for p, _ in cases)
    assert counts_at(thresholds.high, cases).mcc == pytest.approx(best)
    assert counts_at(thresholds.normal, cases).precision >= 0.60
    assert 0.75 <= counts_at(thresholds.low, cases).precision < 0.77
    assert thresholds.high <= thresholds.normal <= thresholds.low


def test_the_reranker_recovers_the_odds_that_made_its_data():
    generator = random.Random(1)
    gains = [generator.uniform(-3, 3) for _ in range(3000)]
    reranker = fit_reranker(
        [[({"bias": 1, "gain": g}, generator.random() < 1 / (1 + 2.718 ** (1 - g)))] for g in gains]
    )
    assert chance(reranker, {"bias": 1, "gain": 1}) == pytest.approx(0.5, abs=0.05)
    assert reranker.weights["gain"] == pytest.approx(1, abs=0.15)


def test_edits_that_often_harm_are_not_preferred_though_they_help_as_often():
    def findings(is_long, steps):
        return [[({"bias": 1, "long": is_long}, step)] for step in steps * 30]

    reranker = fit_reranker(findings(0, [1, 1, 0]) + findings(1, [1, 1, -1]))
    short, long = ({"bias": 1, "long": is_long} for is_long in (0, 1))
    assert chance(reranker, short) == pytest.approx(chance(reranker, long), abs=0.02)
    assert merit(reranker, long) < reranker.prefer_from <= merit(reranker, short)
