"""Places a graph's nodes in the plane by a neighbour embedding: linked nodes attract, sampled pairs repel."""

import numpy as np
from scipy.sparse import csr_array

STEPS = 120
REPELLERS = 4


def embed(graph: csr_array, start: np.ndarray, *, repulsion: float = 1.0) -> np.ndarray:
    """Positions (n, 2) within [-1, 1], refined from `start` (n, 2), whose overall arrangement survives."""
    count = len(start)
    random = np.random.default_rng(0)
    # Complex numbers make each step a handful of whole-array operations.
    position = _standardised(start) @ np.array([1, 1j]) + 0.02 * random.normal(size=(count, 2)) @ np.array([1, 1j])
    position = (position * (1 + count**0.25)).astype(np.complex64)
    linked = csr_array(graph + graph.T)
    degree = np.diff(linked.indptr)
    movable = np.flatnonzero(degree)
    for step in range(STEPS if len(movable) else 0):
        rate = 1 - step / STEPS
        pick = (random.random(len(movable), dtype=np.float32) * (degree[movable] - 1e-3)).astype(np.int64)
        gap = position[linked.indices[linked.indptr[movable] + pick]] - position[movable]
        position[movable] += rate * gap * np.minimum(0.5, 2 / (1 + abs(gap) ** 2) + 0.02)
        others = random.permutation(position)
        for _ in range(REPELLERS):
            gap = position - np.roll(others, random.integers(count))
            distance = abs(gap) ** 2
            position += rate * repulsion * 2 * gap / ((0.2 + distance) * (1 + distance))
    return _fitted(np.column_stack([position.real, position.imag]))


def _standardised(points: np.ndarray) -> np.ndarray:
    return (points - points.mean(axis=0)) / np.maximum(points.std(axis=0), 1e-9)


def _fitted(points: np.ndarray) -> np.ndarray:
    """Fill the square, drawing stragglers in so that they do not shrink the rest."""
    low, high = np.quantile(points, [0.01, 0.99], axis=0)
    scaled = (2 * points - low - high) / np.maximum(high - low, 1e-9)
    inside = scaled.clip(-1, 1)
    return (0.93 * inside + 0.07 * np.tanh(4 * (scaled - inside))).astype(np.float32)
