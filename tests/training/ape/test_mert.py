import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, TER

from training.ape import mert
from training.data.corpora import make_triple
from training.evaluation.measures import MEASURES, paired_interval


def random_lists(generator, members):
    """Small whole scores, so that lines are often parallel or cross at one point."""
    sizes = generator.integers(1, 7, size=8)
    scores = [np.unique(generator.integers(-4, 1, (n, members)), axis=0) * 1.0 for n in sizes]
    return [mert.Candidates(own, generator.random((len(own), 1))) for own in scores]


@given(st.integers(0, 10_000))
def test_the_line_search_is_exact(seed):
    generator = np.random.default_rng(seed)
    lists, (weights, direction) = random_lists(generator, 3), generator.normal(size=(2, 3))
    direction = np.eye(3)[0] if seed % 2 else direction
    step, score = mert.line_search(lists, weights, direction, sum, reach=2)
    assert score == pytest.approx(mert.quality_at(lists, weights + step * direction, sum))
    for other in np.linspace(-1.99, 1.99, 40):
        assert mert.quality_at(lists, weights + other * direction, sum) <= score + 1e-9


def test_a_member_that_misleads_gets_a_negative_weight():
    generator = np.random.default_rng(0)
    lists = []
    for _ in range(200):
        worth, noise = generator.normal(size=(2, 5))
        lists.append(mert.Candidates(np.stack([worth + noise, noise], 1), worth[:, None]))
    weights = np.array([0.5, 0.5])
    for seed in range(6):
        weights = mert.optimise(lists, weights, sum, seed)
    assert weights == pytest.approx([0.5, -0.5], abs=0.03)


def test_summed_counts_give_sacrebleu_s_corpus_scores():
    goals = ["Öffnen Sie die Datei im Ordner .", "Das ist gut so , sagte er leise ."]
    outputs = ["Sie öffnen die Datei im Ordner .", "sagte er leise , Das ist gut so ."]
    triples = [make_triple("", goal, goal) for goal in goals]
    for name, oracle in (("ter", TER(case_sensitive=True)), ("bleu", BLEU(tokenize="none"))):
        counts = np.array(list(map(MEASURES[name].count, triples, outputs)), float).sum(0)
        expected = oracle.corpus_score(outputs, [goals]).score
        assert MEASURES[name].score(counts) == pytest.approx(expected)


def test_pairing_shows_a_small_gain_that_the_sentences_spread_would_hide():
    edits = np.random.default_rng(0).integers(1, 20, 100)
    baseline = np.stack([edits, np.full(100, 20)], 1) * 1.0
    better = baseline - [[n % 10 == 0, 0] for n in range(100)]
    low, high = paired_interval(MEASURES["ter"], better, baseline)
    assert -1 < low < -0.5 < high < 0
    assert paired_interval(MEASURES["ter"], baseline, baseline) == (0, 0)
