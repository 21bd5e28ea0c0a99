"""The refined method's prior: what a text's own measurements say of its level, before the graph has a say."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from textstrata.core.levels.analysis import Analysis
from textstrata.core.levels.calibration import Calibration, level_mix, softmax, unfairness
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.regression import Regression
from textstrata.core.levels.results import VersionCheck
from textstrata.core.levels.space import leading
from textstrata.core.levels.views import Views, block_of

VARIANCES = {
    "difficulty": 0.1,
    "features": 0.04,
    "formulas": 0.05,
    "outline": 0.06,
    "length": 0.01,
    "company": 0.08,
    "like company": 0.05,
    "familiarity": 0.06,
    "wording": 0.02,
    "versions": 0.2,
    "intercept": 0.2,
    "noise": 0.07,
}
"""How much of the levels' variance each block is expected to explain, until the labels say otherwise."""

_LEAN = 0.5
"""Before any label is seen, levels are expected to rise this steeply with label-free difficulty."""

_PULL = 3.0
"""The weight of the score, against the features, in the label-aware linguistic view."""

_SAMPLE = 4096


@dataclass(frozen=True)
class Prior:
    """`weights` maps the basis and a 1 to a score, then a vote for each level. `axes` maps features to the graph's view.

    `probabilities` and `points` are the corpus's own. A labelled text's come from the other articles' labels alone.
    """

    weights: np.ndarray
    calibration: Calibration
    mix: np.ndarray
    axes: np.ndarray
    versions: VersionCheck | None
    probabilities: np.ndarray
    points: np.ndarray

    def apply(self, views: Views) -> tuple[np.ndarray, np.ndarray]:
        """Probabilities for new texts, and their places in the label-aware linguistic view."""
        return _read(_outputs(views, self.weights), views, self.calibration, self.mix, self.axes)


def fit_prior(analysis: Analysis, labels: Labels, *, try_versions: bool) -> Prior:
    """Needs texts with words at two levels or more."""
    views, rows = analysis.views, analysis.teachers(labels)
    ranks, articles = labels.ranks[rows], analysis.articles[rows]
    positions = (np.arange(len(labels.names)) - ranks.mean()) / ranks.std()
    centre = views.difficulty[rows].mean()
    expected = _LEAN * (views.difficulty[rows] - centre)
    targets = positions[ranks] - expected
    names = np.append(block_of(analysis.space), "intercept")
    design = np.column_stack([views.basis[rows], np.ones(len(rows))])

    def fit(columns: np.ndarray) -> tuple[np.ndarray, Regression, float]:
        kinds, blocks = np.unique(names[columns], return_inverse=True)
        defaults = np.array([VARIANCES[kind] for kind in (*kinds, "noise")])
        fitted = Regression.fit(design.compress(columns, axis=1), targets, blocks, defaults, articles)
        return columns, fitted, float(ranks.std() * np.sqrt(np.square(fitted.held_out(targets) - targets).mean()))

    columns, regression, error = fit(names != "versions")
    check = None
    if try_versions and (np.bincount(analysis.articles)[articles] > 1).sum() >= max(3, 0.1 * len(rows)):
        richer = fit(np.ones(len(names), dtype=bool))
        check = VersionCheck(richer[2], error)
        if check.helps:
            columns, regression, error = richer
    latent = _latent_targets(regression, positions, ranks, expected) - expected
    votes = np.eye(len(positions))[ranks]
    wanted = np.column_stack([latent, votes - votes.mean(axis=0)])
    weights = np.zeros((len(names), wanted.shape[1]))
    weights[columns] = regression.weights(wanted)
    weights[-1, 0] -= _LEAN * centre
    outputs = _outputs(views, weights)
    outputs[rows] = regression.held_out(wanted)
    outputs[rows, 0] += expected
    calibration = Calibration.fit(outputs[rows, 0], outputs[rows, 1:], ranks, positions)
    sample = analysis.order[views.lengths[analysis.order] > 0][:_SAMPLE]
    unlabelled = outputs[sample[~labels.known[sample]]]
    evidence = calibration.evidence(unlabelled[:, 0], unlabelled[:, 1:])
    mix = level_mix(evidence, labels.counts, unfairness(outputs[rows, 0], unlabelled[:, 0]))
    axes = _telling_axes(views.standard[sample].astype(float), outputs[sample, 0])
    return Prior(weights, calibration, mix, axes, check, *_read(outputs, views, calibration, mix, axes))


def _outputs(views: Views, weights: np.ndarray) -> np.ndarray:
    starts = range(0, len(views.basis), 512)  # a chunk at a time, so that the basis is never held in double precision
    outputs = (
        np.vstack([views.basis[start : start + 512].astype(float) @ weights[:-1] for start in starts]) + weights[-1]
    )
    outputs[:, 0] += _LEAN * views.difficulty
    return outputs


def _read(
    outputs: np.ndarray, views: Views, calibration: Calibration, mix: np.ndarray, axes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    probabilities = softmax(calibration.evidence(outputs[:, 0], outputs[:, 1:]) + np.log(mix))
    return probabilities, np.column_stack([_PULL * outputs[:, 0], views.standard @ axes]).astype(np.float32)


def _latent_targets(
    regression: Regression, positions: np.ndarray, ranks: np.ndarray, expected: np.ndarray
) -> np.ndarray:
    """A level is a band of difficulty, open-ended at the extremes. Move each target to where in its band it likely is.

    This is expectation propagation for ordinal regression with the sites' precisions held fixed, so it needs no refit.
    """
    edges = np.concatenate([[-50], (positions[1:] + positions[:-1]) / 2, [50]])
    latent, spread = positions[ranks], 0.0
    for _ in range(3):
        guess = regression.one_out(latent - expected) + expected
        spread = spread or max(float(np.sqrt(np.square(latent - guess).mean())), 0.05)
        low, high = (edges[ranks] - guess) / spread, (edges[ranks + 1] - guess) / spread
        # The constant allows for wrong labels: one far from its band stops pulling.
        shift = (np.exp(-(low**2) / 2) - np.exp(-(high**2) / 2)) / np.sqrt(2 * np.pi) / (ndtr(high) - ndtr(low) + 0.01)
        latent = (latent + guess + 1.2 * spread * shift) / 2
    return latent


def _telling_axes(standard: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The main axes of the features, once each is weighted by how closely it follows the score."""
    weights = np.square(standard.T @ (scores - scores.mean()) / len(scores))
    weights /= np.linalg.norm(weights) + 1e-12
    return weights[:, None] * leading(standard.T @ standard * np.outer(weights, weights), 7)[1].astype(float)
