"""Cross-validation and its baselines."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from textstrata.core.corpus import samples
from textstrata.core.corpus.model import Corpus
from textstrata.core.errors import InputError
from textstrata.core.levels import pipeline
from textstrata.core.levels.analysis import analyse
from textstrata.core.levels.baselines import BASELINES, length_alone
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.levels.validation import Validator, assign_folds


def validator_of(corpus):
    return Validator(analyse(corpus), Labels.from_levels(corpus.column("level")))


@pytest.fixture(scope="module")
def checker():
    return validator_of(Corpus(samples.passages().table[::2].combine_chunks()))


@pytest.mark.parametrize("seed", range(5))
def test_folds_keep_versions_together_and_spread_each_level(seed):
    random = np.random.default_rng(seed)
    labels = Labels(("a", "b", "c"), random.random(90) < 0.7, random.integers(0, 3, 90))
    groups = random.integers(0, 40, 90)
    folds = assign_folds(labels, groups)
    assert ((folds >= 0) == labels.known).all()
    assert all(len(set(folds[labels.known & (groups == group)])) <= 1 for group in groups)
    single = assign_folds(labels, np.arange(90))
    assert all(np.ptp(np.bincount(single[labels.known & (labels.ranks == rank)])) <= 1 for rank in range(3))


def test_a_fold_is_predicted_without_its_own_labels(checker):
    held = checker.folds == 2
    alone = pipeline.Leveller(checker.analysis).run(checker.labels.keep(~held))
    assert (checker.predictions().predicted[held] == alone.predicted[held]).all()
    assert (checker.prior_alone().predicted[held] == alone.prior[held].argmax(axis=1)).all()


def test_meaningless_labels_score_about_chance(checker):
    shuffled = replace(checker.labels, ranks=np.random.default_rng(0).permutation(checker.labels.ranks))
    blind = Validator(checker.analysis, shuffled)
    assert max(blind.predictions().accuracy, *(blind.baseline(name).accuracy for name in BASELINES)) < 0.45
    assert checker.predictions().accuracy > 0.6


def test_row_order_changes_nothing(checker):
    backwards = validator_of(Corpus(checker.analysis.corpus.table[::-1].combine_chunks()))
    assert (backwards.folds[::-1] == checker.folds).all()
    assert backwards.predictions().estimates == checker.predictions().estimates
    assert backwards.baseline("svm").estimates == checker.baseline("svm").estimates


def test_other_sliders_reuse_the_fits(checker, monkeypatch):
    checker.predictions()
    monkeypatch.setattr(pipeline, "fit_prior", None)
    assert (checker.predictions(LevelSettings(beta=0.9, k=3)).rows == checker.predictions().rows).all()


def test_too_few_labels_are_refused(checker):
    with pytest.raises(InputError, match="at least 5"):
        Validator(checker.analysis, checker.labels.reveal(0.01))


def test_the_one_number_baselines_are_linear_discriminants(checker):
    lengths = np.log1p(checker.analysis.feature("words"))[:, None]
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(lengths, checker.labels.ranks).predict(lengths)
    assert (length_alone(checker.analysis, checker.labels, np.arange(len(lengths))) == expected).all()
