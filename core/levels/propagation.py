"""Equations 10 to 12 of the paper, and the refined method's propagation from a prior."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.levels.labels import Labels

MOST_ROUNDS = 30
PUBLISHED_TOLERANCE = float(np.exp(-3))
REFINED_TOLERANCE = 1e-3
GRAPH_SHARE = 0.4


@dataclass(frozen=True)
class Rounds:
    """`history` (rounds + 1, n, m) starts with round 0. `changes` (rounds,) holds each round's largest change."""

    history: np.ndarray
    changes: np.ndarray


def blend(coupled: csr_array, linguistic: csr_array, beta: float) -> csr_array:
    """Equation 10. Edges whose weight falls to zero are dropped."""
    return beta * coupled + (1 - beta) * linguistic


@dataclass(frozen=True)
class Undirected:
    """Labels travel both ways along an edge, at the mean of its two weights. Forming that graph would take longer."""

    graph: csr_array

    def __matmul__(self, values: np.ndarray) -> np.ndarray:
        return (self.graph @ values + self.graph.T @ values) / 2


def reinforce(graph: csr_array, own: np.ndarray, others: np.ndarray, levels: int) -> csr_array:
    """Equation 12: multiply each edge by m − |z_d − z_v|, with z from `own` for rows and `others` for columns."""
    gaps = np.abs(np.repeat(own.astype(np.int16), np.diff(graph.indptr)) - others.astype(np.int16).take(graph.indices))
    return csr_array((graph.data * (levels - gaps), graph.indices.copy(), graph.indptr.copy()), shape=graph.shape)


def normalised(rows: np.ndarray) -> np.ndarray:
    """Rows that sum to 1. A row of zeros stays as it is."""
    return rows / np.maximum(rows @ np.ones(rows.shape[1], dtype=rows.dtype), 1e-30)[:, None]


def one_hot(labels: Labels) -> np.ndarray:
    return ((labels.ranks[:, None] == np.arange(len(labels.names))) & labels.known[:, None]).astype(float)


def propagate(graph: csr_array | Undirected, labels: Labels, *, tolerance: float = PUBLISHED_TOLERANCE) -> Rounds:
    """Equation 11. Labelled texts are not clamped, and a text that no label has reached holds zeros."""
    start = one_hot(labels)
    return _iterate(start, lambda current: normalised(start + graph @ current), tolerance)


def mix(prior: np.ndarray, heard: np.ndarray) -> np.ndarray:
    """One refined step: a text's prior, mixed with what it hears from its neighbours."""
    return normalised((1 - GRAPH_SHARE) * prior + GRAPH_SHARE * normalised(heard))


def propagate_prior(
    graph: csr_array | Undirected, labels: Labels, prior: np.ndarray, *, tolerance: float = REFINED_TOLERANCE
) -> Rounds:
    """Iterate Q = (1 − α)·P + α·W·Q, where W is the graph with its rows normalised. Known labels are clamped."""
    start = np.where(labels.known[:, None], one_hot(labels), prior)
    return _iterate(
        start, lambda current: np.where(labels.known[:, None], start, mix(prior, graph @ current)), tolerance
    )


def _iterate(current: np.ndarray, step: Callable[[np.ndarray], np.ndarray], tolerance: float) -> Rounds:
    history, changes = [current.astype(np.float32)], [np.inf]
    while len(history) <= MOST_ROUNDS and changes[-1] >= tolerance:
        previous, current = current, step(current)
        changes.append(np.abs(current - previous).max(initial=0))
        history.append(current.astype(np.float32))
    return Rounds(np.stack(history), np.array(changes[1:]))
