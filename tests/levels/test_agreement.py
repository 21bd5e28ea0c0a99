"""Scores and intervals, against scikit-learn and closed forms."""

import numpy as np
import pytest
from scipy.stats import beta
from sklearn.metrics import cohen_kappa_score, f1_score

from textstrata.core.levels.agreement import Predictions, as_percent


def scored(truth, predicted, groups=None):
    rows = np.arange(len(truth))
    return Predictions(rows, np.array(truth), np.array(predicted), rows if groups is None else np.array(groups))


@pytest.mark.parametrize("seed", range(5))
def test_measures_agree_with_scikit_learn(seed):
    random = np.random.default_rng(seed)
    truth = random.integers(0, 5, 80)
    predicted = (truth + random.integers(-2, 3, 80)).clip(0, 5)
    found = scored(truth, predicted).estimates
    assert found["accuracy"].value == pytest.approx((truth == predicted).mean())
    assert found["within_one"].value == pytest.approx((abs(truth - predicted) <= 1).mean())
    assert found["macro_f1"].value == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert found["kappa"].value == pytest.approx(cohen_kappa_score(truth, predicted, weights="quadratic"))
    assert all(each.low < each.value < each.high for each in found.values())


@pytest.mark.parametrize("right", [10, 21, 30])
def test_the_accuracy_interval_is_jeffreys(right):
    truth = np.arange(30) % 3
    found = scored(truth, np.where(np.arange(30) < right, truth, (truth + 1) % 3)).estimates["accuracy"]
    assert (found.low, found.high) == pytest.approx(beta.ppf([0.025, 0.975], right + 0.5, 30.5 - right), abs=0.015)


def test_versions_that_stand_or_fall_together_widen_the_interval():
    truth, predicted = np.zeros(120, dtype=int), np.arange(120) // 60
    alone = scored(truth, predicted).estimates["accuracy"]
    grouped = scored(truth, predicted, np.arange(120) // 4).estimates["accuracy"]
    assert (grouped.high - grouped.low) / (alone.high - alone.low) == pytest.approx(2, abs=0.2)


def test_only_a_perfect_score_is_shown_as_one():
    assert [as_percent(share) for share in (0.456, 0.998, 1.0)] == ["46%", "99%", "100%"]


def test_pairing_finds_a_gain_that_the_separate_intervals_hide():
    truth, place = np.zeros(200, dtype=int), np.arange(200)
    better, worse = scored(truth, (place >= 110).astype(int)), scored(truth, (place >= 100).astype(int))
    assert better.estimates["accuracy"].low < worse.estimates["accuracy"].high
    gain = better.gain_over(worse)
    assert gain.value == pytest.approx(0.05) and gain.low > 0
    assert better.gain_over(better).low < 0 < better.gain_over(better).high
