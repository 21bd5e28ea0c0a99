"""Cross-validation on the user's own labels."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

import numpy as np

from textstrata.core.errors import InputError
from textstrata.core.levels.agreement import Predictions
from textstrata.core.levels.analysis import Analysis
from textstrata.core.levels.baselines import BASELINES
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.pipeline import DEFAULTS, Leveller
from textstrata.core.levels.settings import LevelSettings

FOLDS = 5


def assign_folds(labels: Labels, groups: np.ndarray, count: int = FOLDS) -> np.ndarray:
    """Each labelled text's fold, and -1 for the others.

    Groups are dealt out whole, in order of their mean level and then of their number, which comes from their content.
    """
    numbers, member, sizes = np.unique(groups[labels.known], return_inverse=True, return_counts=True)
    level = np.bincount(member, labels.ranks[labels.known]) / sizes
    folds = np.full(len(groups), -1)
    folds[labels.known] = np.argsort(np.lexsort((numbers, level)))[member] % count
    return folds


class Validator:
    """Predicts each known level from the other folds' labels.

    All predictions are for the same texts in the same order. Each fold keeps its fit, so another β or k costs only
    the propagation. Safe to share between threads.
    """

    def __init__(self, analysis: Analysis, labels: Labels) -> None:
        groups = analysis.groups
        if np.count_nonzero(labels.counts) < 2 or len(np.unique(groups[labels.known])) < FOLDS:
            raise InputError(f"Checking needs at least {FOLDS} unrelated texts with known levels, on 2 or more levels.")
        self.analysis, self.labels = analysis, labels
        self.folds = assign_folds(labels, groups)
        self._training = [labels.keep(self.folds != fold) for fold in range(FOLDS)]
        self._levellers = [Leveller(analysis) for _ in range(FOLDS)]
        self._run = lru_cache(256)(self._run_folds)
        self._baseline = lru_cache(len(BASELINES))(self._fit_baseline)

    def predictions(self, settings: LevelSettings = DEFAULTS) -> Predictions:
        return self._run(settings)[0]

    def prior_alone(self, settings: LevelSettings = DEFAULTS) -> Predictions:
        """The refined method before the graph has any say."""
        return self._run(replace(settings, method="refined"))[1]

    def unsure(self, settings: LevelSettings = DEFAULTS) -> np.ndarray:
        """Which of the predictions were marked "cannot tell"."""
        return self._run(settings)[2]

    def baseline(self, name: str) -> Predictions:
        """One of `baselines.BASELINES`."""
        return self._baseline(name)

    def _run_folds(self, settings: LevelSettings) -> tuple[Predictions, Predictions, np.ndarray]:
        def run(fold: int, asked: np.ndarray) -> np.ndarray:
            found = self._levellers[fold].run(self._training[fold], settings)
            prior = found.predicted if found.prior is None else found.prior.argmax(axis=1)
            return np.column_stack([found.predicted, prior, found.unsure])[asked]

        predicted, prior, unsure = self._out_of_fold(run).T
        return self._scored(predicted), self._scored(prior), unsure.astype(bool)

    def _fit_baseline(self, name: str) -> Predictions:
        predict = BASELINES[name]
        return self._scored(self._out_of_fold(lambda fold, asked: predict(self.analysis, self._training[fold], asked)))

    def _out_of_fold(self, predict: Callable[[int, np.ndarray], np.ndarray]) -> np.ndarray:
        held_out = [np.flatnonzero(self.folds == fold) for fold in range(FOLDS)]
        answers = np.concatenate([predict(fold, asked) for fold, asked in enumerate(held_out)])
        return answers[np.argsort(np.concatenate(held_out))]

    def _scored(self, predicted: np.ndarray) -> Predictions:
        rows = np.flatnonzero(self.labels.known)
        return Predictions(rows, self.labels.ranks[rows], predicted, self.analysis.groups[rows])
