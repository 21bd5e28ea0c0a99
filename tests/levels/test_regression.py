"""The statistical parts, against refits, known truths and scikit-learn."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from textstrata.core.levels.calibration import Calibration, level_mix, sharpening, softmax, unfairness
from textstrata.core.levels.preclassifier import Preclassifier
from textstrata.core.levels.regression import Regression


def test_held_out_predictions_equal_refits_without_the_article():
    random = np.random.default_rng(0)
    design, articles = random.normal(size=(30, 8)), random.integers(0, 14, 30)
    targets = design[:, 0] + random.normal(size=30)
    fitted = Regression.fit(design, targets, np.arange(8) // 4, np.ones(3), articles)
    penalty = np.linalg.inv(fitted.root.T @ fitted.root) - design.T @ design

    def refit(row, kept):
        return design[row] @ np.linalg.solve(design[kept].T @ design[kept] + penalty, design[kept].T @ targets[kept])

    np.testing.assert_allclose(fitted.held_out(targets), [refit(row, articles != articles[row]) for row in range(30)])
    np.testing.assert_allclose(fitted.one_out(targets), [refit(row, np.arange(30) != row) for row in range(30)])


def test_a_block_of_noise_is_shrunk_harder_than_one_that_explains_the_targets():
    random = np.random.default_rng(0)
    design = random.normal(size=(300, 80))
    targets = design[:, :40] @ random.normal(size=40) + random.normal(size=300)
    fitted = Regression.fit(design, targets, np.arange(80) // 40, np.array([0.3, 0.3, 1]), np.arange(300))
    penalty = np.diag(np.linalg.inv(fitted.root.T @ fitted.root) - design.T @ design)
    assert penalty[0] == pytest.approx(1, rel=0.5)
    assert penalty[-1] > 20 * penalty[0]


def test_the_preclassifier_is_logistic_regression_and_never_names_an_unseen_level():
    random = np.random.default_rng(0)
    ranks = random.choice([0, 1, 3], 90)
    features = random.normal(size=(90, 5)) + ranks[:, None] / 2
    ours = Preclassifier.fit(features, ranks, 4).probabilities(features)
    theirs = LogisticRegression(tol=1e-8).fit(features, ranks).predict_proba(features)
    np.testing.assert_allclose(ours[:, [0, 1, 3]], theirs, atol=1e-3)
    assert not ours[:, 2].any()


def test_a_skewed_sample_of_labels_does_not_set_the_mix_of_levels():
    random, positions = np.random.default_rng(0), np.array([-1.0, 0, 1])
    labelled, unlabelled = np.repeat([0, 1, 2], [300, 60, 20]), np.repeat([0, 1, 2], [200, 600, 1200])
    known, unknown, fair = (
        positions[each] + random.normal(0, 0.4, len(each)) for each in (labelled, unlabelled, labelled)
    )
    calibration = Calibration.fit(known, np.zeros((len(known), 3)), labelled, positions)
    assert calibration.spread == pytest.approx(0.4, abs=0.04)

    def mix(scores):
        evidence = calibration.evidence(scores, np.zeros((len(scores), 3)))
        return level_mix(evidence, np.bincount(labelled), unfairness(known, scores))

    assert (np.diff(mix(unknown)) > 0).all()
    assert mix(fair) == pytest.approx(np.bincount(labelled) / 380, abs=0.06)


def test_labelling_only_close_calls_does_not_empty_the_middle_level():
    random, positions = np.random.default_rng(0), np.array([-1.0, 0, 1])
    ranks = np.repeat([0, 1, 2], 1000)
    scores = 0.6 * positions[ranks] + random.normal(0, 0.5, 3000)
    close = np.abs(scores) < 0.1
    calibration = Calibration.fit(scores[close], np.zeros((close.sum(), 3)), ranks[close], positions)
    evidence = calibration.evidence(scores[~close], np.zeros(((~close).sum(), 3)))
    mix = level_mix(evidence, np.bincount(ranks[close]), unfairness(scores[close], scores[~close]))
    assert mix == pytest.approx([1 / 3] * 3, abs=0.06)


def test_sharpening_undoes_a_known_blur():
    logits = np.random.default_rng(0).normal(size=(200, 4))
    assert sharpening(softmax(logits / 2), softmax(logits).max(axis=1).mean()) == pytest.approx(2, rel=0.02)
