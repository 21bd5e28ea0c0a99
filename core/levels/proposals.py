"""Which texts to label next. The choice depends on which texts are known, and never on any text's level."""

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from textstrata.core.levels.analysis import Analysis
from textstrata.core.levels.prior import VARIANCES
from textstrata.core.levels.threads import serial_blas
from textstrata.core.levels.views import block_of

BANDS = 30
NOISE = 0.15
MOST_CANDIDATES = 500
MOST_KNOWN = 500


@serial_blas()
def propose(analysis: Analysis, known: np.ndarray, count: int = 10, *, among: np.ndarray | None = None) -> np.ndarray:
    """Up to `count` unlabelled rows from the mask `among`, best first.

    Each is the text whose level would most reduce the prior's variance over the unlabelled texts, given those before
    it. It comes from a band of difficulty with less than its share of the labels, because the levels' boundaries and
    mix are learnt from them, which needs a fair sample.
    """
    order = analysis.order[analysis.views.lengths[analysis.order] > 0]
    eligible = order if among is None else order[among[order]]
    candidates = eligible[~known[eligible]][:MOST_CANDIDATES]
    if not len(candidates):
        return candidates
    band = np.zeros(len(known), dtype=np.int64)
    band[eligible[np.argsort(analysis.difficulty[eligible], kind="stable")]] = (
        np.arange(len(eligible)) * BANDS // len(eligible)
    )
    filled = np.bincount(band[eligible[known[eligible]]], minlength=BANDS)
    covariance = _covariance(_points(analysis, candidates), _points(analysis, order[known[order]][:MOST_KNOWN]))
    free, chosen = np.ones(len(candidates), dtype=bool), []
    for _ in range(min(count, len(candidates))):
        wanted = free & (filled <= filled.mean())[band[candidates]]
        gains = np.einsum("ij,ij->i", covariance, covariance) / (covariance.diagonal() + NOISE)
        best = int(np.where(wanted if wanted.any() else free, gains, -1).argmax())
        covariance -= np.outer(covariance[best], covariance[best] / (covariance[best, best] + NOISE))
        free[best] = False
        filled[band[candidates[best]]] += 1
        chosen.append(best)
    return candidates[chosen]


def _points(analysis: Analysis, rows: np.ndarray) -> np.ndarray:
    """Their dot products are the prior's covariances before any label. Versions may go unused, so are left out."""
    variances = [0 if block == "versions" else VARIANCES[block] for block in (*block_of(analysis.space), "intercept")]
    return np.column_stack([analysis.views.basis[rows], np.ones(len(rows))]) * np.sqrt(variances)


def _covariance(candidates: np.ndarray, known: np.ndarray) -> np.ndarray:
    """The covariance of the candidates' scores that is left once the known texts' levels are seen."""
    root = cholesky(known @ known.T + NOISE * np.eye(len(known)), lower=True)
    explained = solve_triangular(root, known @ candidates.T, lower=True)
    return candidates @ candidates.T - explained.T @ explained
