"""Word coupling: words count as alike when they occur in sentences of like difficulty.

The vocabulary × vocabulary matrix is never built. Words' distributions lie on a small simplex, so a dozen landmarks
on it give a Nyström factorisation that is all but exact.
"""

import numpy as np
from scipy.sparse import csr_array

BINS = 3
VIEWS = {"sur": (0, 1, 2), "lex": (3, 4, 5), "syn": (6, 7)}
"""The sentence scores that each view averages."""

_STEPS = 4
_LANDMARKS = np.array([(a, b, _STEPS - a - b) for a in range(_STEPS + 1) for b in range(_STEPS + 1 - a)]) / _STEPS


def word_distributions(scores: np.ndarray, sentence_words: csr_array) -> np.ndarray:
    """(scores, words, BINS): how each word's sentences spread over the equal-frequency bins of each score."""
    distributions = np.empty((scores.shape[1], sentence_words.shape[1], BINS))
    for index, score in enumerate(scores.T):
        cuts = np.quantile(score, np.arange(1, BINS) / BINS) if len(score) else np.zeros(BINS - 1)
        counts = sentence_words.T @ np.eye(BINS, dtype=np.float32)[np.searchsorted(cuts, score)] + np.float64(1e-12)
        distributions[index] = counts / counts.sum(axis=1, keepdims=True)
    return distributions


def similarity(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """2 / (1 + exp(Jensen-Shannon divergence)) between every pair of distributions."""

    def entropy(shares: np.ndarray) -> np.ndarray:
        return -np.einsum("...b,...b->...", shares, np.log(np.maximum(shares, 1e-300)))

    divergence = entropy((first[:, None] + second[None]) / 2) - (entropy(first)[:, None] + entropy(second)[None]) / 2
    return 2 / (1 + np.exp(divergence))


def coupling_factor(distributions: np.ndarray) -> np.ndarray:
    """F such that the rows of X·F lie as far apart as those of X·C, for the row-normalised coupling matrix C.

    `distributions` holds the scores of one view.
    """
    inverse = np.linalg.pinv(similarity(_LANDMARKS, _LANDMARKS), rcond=1e-10, hermitian=True)
    to_landmarks = []
    for each in distributions:
        # Most words are rare, and share a handful of distributions.
        _, first, same = np.unique(each @ np.pi ** np.arange(BINS), return_index=True, return_inverse=True)
        to_landmarks.append(similarity(each[first], _LANDMARKS)[same])
    left, right = np.hstack([each @ inverse for each in to_landmarks]), np.hstack(to_landmarks)
    left /= (left @ right.sum(axis=0))[:, None]
    spreads, axes = np.linalg.eigh(right.T @ right)
    return left @ (axes * np.sqrt(np.maximum(spreads, 0)))
