"""Accuracy over many settings: the β × k grid and the learning curve."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from textstrata.core.levels.agreement import Predictions
from textstrata.core.levels.analysis import Analysis
from textstrata.core.levels.baselines import BASELINES
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.pipeline import Leveller
from textstrata.core.levels.settings import LevelSettings
from textstrata.core.levels.validation import FOLDS, Validator
from textstrata.core.noise import Z_95, Scores
from textstrata.core.progress import Progress, silent

BETAS = tuple(tenths / 10 for tenths in range(11))
KS = (1, 3, 5, 10, 15, 20, 30)
PERCENTS = (5, 10, 20, 30, 50, 80)
ENOUGH_SCORED = 800  # texts: a learning curve uses no more folds than it takes to score this many
METHODS = LevelSettings.parameters()["method"].choices


@dataclass(frozen=True, eq=False)
class AccuracyGrid:
    """`accuracy` goes through every β for the first k, then for the next. Each cell scores the same texts."""

    betas: tuple[float, ...]
    ks: tuple[int, ...]
    accuracy: Scores
    scored: int


def sweep_beta_and_k(validator: Validator, settings: LevelSettings, progress: Progress = silent) -> AccuracyGrid:
    """Cross-validate each β and k, with the other settings as given."""
    ks = tuple(k for k in KS if k < len(validator.labels.known))
    cells = []
    for done, k in enumerate(ks):
        progress(done / len(ks), f"Cross-validating k = {k}")
        cells += [validator.predictions(replace(settings, beta=beta, k=k)) for beta in BETAS]
    values = np.array([cell.accuracy for cell in cells])
    best = int(values.argmax())
    gains = [cells[best].gain_over(cell) for cell in cells]
    errors = np.array([(gain.high - gain.low) / (2 * Z_95) for gain in gains])
    return AccuracyGrid(BETAS, ks, Scores(values, best, errors), len(cells[0].rows))


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """For each method and baseline, its predictions from each percentage of the labels, all for the same texts.

    `labels` is how many labels that percentage was, on average.
    """

    percents: tuple[int, ...]
    labels: tuple[int, ...]
    curves: Mapping[str, tuple[Predictions, ...]]


class Learner:
    """Levels held-out folds from more and more of the other labels. Fits are kept, so another β or k costs little."""

    def __init__(self, analysis: Analysis, labels: Labels) -> None:
        self.analysis, self.labels = analysis, labels
        folds = Validator(analysis, labels).folds
        used = min(FOLDS, -(-ENOUGH_SCORED * FOLDS // int(labels.known.sum())))
        self._folds = [np.flatnonzero(folds == fold) for fold in range(used)]
        others = [labels.keep(folds != fold) for fold in range(used)]
        self.training: dict[int, list[Labels]] = {}
        for percent in reversed(PERCENTS):
            share = percent / 100 * FOLDS / (FOLDS - 1)
            training = [each.reveal(share, groups=analysis.groups) for each in others]
            # A level always keeps one label, so with few labels the smallest percentages would all be the same.
            if not self.training or share * others[0].known.sum() >= np.count_nonzero(labels.counts):
                self.training = {percent: training} | self.training
        self._levellers = {each: Leveller(analysis) for training in self.training.values() for each in training}
        self._baseline = lru_cache(len(BASELINES) * len(PERCENTS))(self._fit_baseline)

    def curve(self, settings: LevelSettings, progress: Progress = silent) -> LearningCurve:
        """Both methods at these settings, and every baseline."""
        curves: dict[str, list[Predictions]] = {name: [] for name in (*METHODS, *BASELINES)}
        for done, percent in enumerate(self.training):
            progress(done / len(self.training), f"Learning from {percent}% of the labels")
            for method in METHODS:
                curves[method].append(self._level(percent, replace(settings, method=method)))
            for name in BASELINES:
                curves[name].append(self._baseline(percent, name))
        counts = (round(np.mean([each.known.sum() for each in training])) for training in self.training.values())
        return LearningCurve(tuple(self.training), tuple(counts), {name: tuple(each) for name, each in curves.items()})

    def _level(self, percent: int, settings: LevelSettings) -> Predictions:
        return self._held_out(
            percent, lambda labels, asked: self._levellers[labels].run(labels, settings).predicted[asked]
        )

    def _fit_baseline(self, percent: int, name: str) -> Predictions:
        return self._held_out(percent, partial(BASELINES[name], self.analysis))

    def _held_out(self, percent: int, predict: Callable[[Labels, np.ndarray], np.ndarray]) -> Predictions:
        rows = np.concatenate(self._folds)
        predicted = np.concatenate(list(map(predict, self.training[percent], self._folds)))
        return Predictions(rows, self.labels.ranks[rows], predicted, self.analysis.groups[rows])
