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
from textstrata.core.levels.threads import spans
from textstrata.core.levels.views import Views, block_of

VARIANCES = {
    "difficulty": 0.1,
    "features": 0.07,
    "formulas": 0.05,
    "outline": 0.06,
    "length": 0.01,
    "company": 0.12,
    "like company": 0.05,
    "familiarity": 0.06,
    "wording": 0.04,
    "versions": 0.2,
    "intercept": 0.2,
    "noise": 0.1,
}
"""How much of the levels' variance each block is expected to explain, until the labels say otherwise."""

_LEAN = 0.5
"""Before any label is seen, levels are expected to rise this steeply with label-free difficulty."""

_PULL = 3.0
"""The weight of the score, against the features, in the label-aware linguistic view."""

_SAMPLE = 4096


@dataclass(frozen=True)
class Scorer:
    """`weights` maps the basis and a 1 to a score and a vote for each level. `mix` is the levels' expected shares."""

    weights: np.ndarray
    calibration: Calibration
    mix: np.ndarray

    def read(self, outputs: np.ndarray) -> np.ndarray:
        """Each text's score, followed by its probabilities."""
        evidence = self.calibration.evidence(outputs[:, 0], outputs[:, 1:])
        return np.column_stack([outputs[:, 0], softmax(evidence + np.log(self.mix))])


@dataclass(frozen=True)
class Prior:
    """`versioned`, if any, reads the texts that have other versions, and `scorer` the rest.

    `probabilities` and `points` are the corpus's own. A labelled text's come from the other articles' labels alone.
    `points` place texts in the label-aware linguistic view, which `axes` maps the features to.
    """

    scorer: Scorer
    versioned: Scorer | None
    versions: VersionCheck | None
    axes: np.ndarray
    probabilities: np.ndarray
    points: np.ndarray

    def apply(self, views: Views) -> tuple[np.ndarray, np.ndarray]:
        """The probabilities and points of new texts."""
        readings = self.scorer.read(_outputs(views, self.scorer.weights))
        if self.versioned:
            compared = self.versioned.read(_outputs(views, self.versioned.weights))
            readings = np.where(views.has_versions[:, None], compared, readings)
        return readings[:, 1:], _points(views, readings[:, 0], self.axes)


def fit_prior(analysis: Analysis, labels: Labels, *, try_versions: bool) -> Prior:
    """Needs labelled texts with words at two levels or more."""
    views, rows = analysis.views, analysis.teachers(labels)
    ranks = labels.ranks[rows]
    positions = (np.arange(len(labels.names)) - ranks.mean()) / ranks.std()
    written = analysis.order[views.lengths[analysis.order] > 0]
    scorer, readings = _fit_scorer(analysis, labels, positions, written, with_versions=False)
    versioned, check, compared_rows = None, None, rows[views.has_versions[rows]]
    if try_versions and len(np.unique(analysis.articles[compared_rows])) >= 2 and _worth_trying(labels, compared_rows):
        among = written[views.has_versions[written]]
        candidate, compared = _fit_scorer(analysis, labels, positions, among, with_versions=True)
        expected_ranks = (each[compared_rows, 1:] @ np.arange(len(positions)) for each in (compared, readings))
        check = VersionCheck(*(float(np.abs(each - labels.ranks[compared_rows]).mean()) for each in expected_ranks))
        if check.helps:
            versioned, readings = candidate, np.where(views.has_versions[:, None], compared, readings)
    axes = _telling_axes(views.standard[written[:_SAMPLE]].astype(float), readings[written[:_SAMPLE], 0])
    return Prior(scorer, versioned, check, axes, readings[:, 1:].copy(), _points(views, readings[:, 0], axes))


def _worth_trying(labels: Labels, rows: np.ndarray) -> bool:
    """A few chance look-alikes in a large corpus are not worth a second fit."""
    return len(rows) >= min(60, 0.2 * labels.known.sum()) and len(np.unique(labels.ranks[rows])) >= 2


def _fit_scorer(
    analysis: Analysis, labels: Labels, positions: np.ndarray, among: np.ndarray, *, with_versions: bool
) -> tuple[Scorer, np.ndarray]:
    """Learn from the labelled texts `among` some rows. Return the scorer and its readings of the whole corpus."""
    views, rows = analysis.views, among[labels.known[among]]
    ranks, centre = labels.ranks[rows], views.difficulty[rows].mean()
    expected = _LEAN * (views.difficulty[rows] - centre)
    names = np.append(block_of(analysis.space), "intercept")
    columns = with_versions | (names != "versions")
    design = np.ones((len(rows), columns.sum()))
    design[:, :-1] = views.basis[rows, : columns.sum() - 1]  # the versions block comes last
    kinds, blocks = np.unique(names[columns], return_inverse=True)
    defaults = np.array([VARIANCES[kind] for kind in (*kinds, "noise")])
    regression = Regression.fit(design, positions[ranks] - expected, blocks, defaults, analysis.articles[rows])
    votes = np.eye(len(positions))[ranks]
    latent = _latent_targets(regression, positions, ranks, expected)
    targets = np.column_stack([latent - expected, votes - votes.mean(axis=0)])
    weights = np.zeros((len(names), targets.shape[1]))
    weights[columns] = regression.weights(targets)
    weights[-1, 0] -= _LEAN * centre
    outputs = _outputs(views, weights)
    outputs[rows] = regression.held_out(targets)
    outputs[rows, 0] += expected
    calibration = Calibration.fit(outputs[rows, 0], outputs[rows, 1:], ranks, positions)
    unlabelled = outputs[among[~labels.known[among]][:_SAMPLE]]
    evidence = calibration.evidence(unlabelled[:, 0], unlabelled[:, 1:])
    scorer = Scorer(
        weights, calibration, level_mix(evidence, votes.sum(axis=0), unfairness(outputs[rows, 0], unlabelled[:, 0]))
    )
    return scorer, scorer.read(outputs)


def _outputs(views: Views, weights: np.ndarray) -> np.ndarray:
    # A chunk at a time, so that the basis is never held in double precision.
    chunks = [views.basis[span].astype(float) @ weights[:-1] for span in spans(len(views.basis), 256)]
    outputs = np.vstack(chunks) + weights[-1]
    outputs[:, 0] += _LEAN * views.difficulty
    return outputs


def _points(views: Views, scores: np.ndarray, axes: np.ndarray) -> np.ndarray:
    return np.column_stack([_PULL * scores, views.standard @ axes]).astype(np.float32)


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
