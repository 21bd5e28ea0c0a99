"""Which scores could be the best."""

import numpy as np

from textstrata.core.noise import Scores


def test_a_gap_counts_only_beyond_its_own_error():
    scores = Scores(np.array([0.8, 0.7, 0.7, np.nan]), 0, np.array([0, 0.01, 0.1, 0]))
    assert scores.could_be_best.tolist() == [True, False, True, False]


def test_an_exact_measure_ignores_less_than_half_a_point():
    scores = Scores(np.array([0.301, 0.3, 0.31]), 1, np.zeros(3))
    assert scores.could_be_best.tolist() == [True, True, False]


def test_among_many_equal_candidates_one_is_seldom_ruled_out():
    draws = np.random.default_rng(0).normal(0, 1, (2000, 77))
    kept = np.mean([Scores(each, each.argmax(), np.full(77, 2**0.5)).could_be_best[0] for each in draws])
    pairwise = np.mean(draws.max(axis=1) - draws[:, 0] <= 1.96 * 2**0.5)
    assert kept > 0.95 and pairwise < 0.7
