"""Simpler ways to level texts, to compare the methods with. Each returns ranks for the `asked` rows."""

from collections.abc import Callable

import numpy as np

from textstrata.core.levels.analysis import Analysis
from textstrata.core.levels.labels import Labels

MOST_SVM_LABELS = 4000
EVERY_ROW = slice(None)


def commonest_level(analysis: Analysis, labels: Labels, asked: np.ndarray | slice = EVERY_ROW) -> np.ndarray:
    return np.full(len(labels.known), labels.counts.argmax())[asked]


def length_alone(analysis: Analysis, labels: Labels, asked: np.ndarray | slice = EVERY_ROW) -> np.ndarray:
    return _calibrated(np.log1p(analysis.feature("words")), labels)[asked]


def flesch_kincaid(analysis: Analysis, labels: Labels, asked: np.ndarray | slice = EVERY_ROW) -> np.ndarray:
    grades = analysis.feature("flesch_kincaid")
    return _calibrated(grades.clip(*np.quantile(grades, [0.01, 0.99])), labels)[asked]


def support_vectors(analysis: Analysis, labels: Labels, asked: np.ndarray | slice = EVERY_ROW) -> np.ndarray:
    """scikit-learn's default SVM on the refined method's features. Its time is quadratic, so labels are capped."""
    from sklearn.svm import SVC  # slow to import

    rows = analysis.teachers(labels)[:MOST_SVM_LABELS]
    if len(np.unique(labels.ranks[rows])) < 2:
        return commonest_level(analysis, labels, asked)
    return SVC().fit(analysis.views.standard[rows], labels.ranks[rows]).predict(analysis.views.standard[asked])


def _calibrated(values: np.ndarray, labels: Labels) -> np.ndarray:
    """Levels from one number, by linear discriminant analysis."""
    present, ranks, counts = np.unique(labels.ranks[labels.known], return_inverse=True, return_counts=True)
    known = values[labels.known].astype(float)
    means = np.bincount(ranks, known) / counts
    variance = max(np.mean((known - means[ranks]) ** 2), 1e-9)
    return present[(np.log(counts) - (values[:, None] - means) ** 2 / (2 * variance)).round(6).argmax(axis=1)]


BASELINES: dict[str, Callable[..., np.ndarray]] = {
    "svm": support_vectors,
    "flesch-kincaid": flesch_kincaid,
    "length": length_alone,
    "commonest": commonest_level,
}
