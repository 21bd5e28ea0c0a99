"""The paper's merge of three graphs into one that has as few triangles as possible."""

from collections.abc import Sequence
from dataclasses import dataclass

import numba
import numpy as np
from scipy.sparse import csr_array

from textstrata.core.levels.neighbours import Neighbours, graph_of
from textstrata.core.levels.threads import in_threads, spans
from textstrata.core.prefetch import prefetch

_FIFTEEN_BITS = 2**15 - 1


@dataclass(frozen=True)
class Candidate:
    """A neighbour in at least one graph. `triangles` counts its links to those chosen before it."""

    row: int
    weight: float
    graphs: tuple[int, ...]
    triangles: int


@dataclass(frozen=True)
class MergeTrace:
    """One text's merge. Triangles avoided are counted against keeping the shared and then the heaviest candidates."""

    shared: tuple[Candidate, ...]
    chosen: tuple[Candidate, ...]
    rejected: tuple[Candidate, ...]
    triangles: int
    triangles_avoided: int


def merge(graphs: Sequence[Neighbours], newcomers: Sequence[Neighbours] | None = None) -> csr_array:
    """Gc, with k neighbours a text. With `newcomers`, the rows that those texts would have in it."""
    edges, lists = _edges(graphs), graphs if newcomers is None else newcomers
    count, k = lists[0].rows.shape
    chosen, chosen_weights = np.empty((count, k), dtype=np.int32), np.empty((count, k))

    def merge_span(span: slice) -> None:
        rows, weights, shared, sizes = _pooled(lists, span, len(edges))
        picks = _merge_all(rows, weights, shared, sizes, edges, k)
        chosen[span], chosen_weights[span] = np.take_along_axis(rows, picks, 1), np.take_along_axis(weights, picks, 1)

    in_threads(merge_span, spans(count, 1200))
    return graph_of(chosen, chosen_weights, len(edges))


def trace_merge(graphs: Sequence[Neighbours], row: int) -> MergeTrace:
    """The steps that `merge` takes for one text."""
    edges, k = _edges(graphs), graphs[0].rows.shape[1]
    *pooled, (size,) = _pooled(graphs, slice(row, row + 1), len(edges))
    candidates, weight, shared = (each[0, :size] for each in pooled)
    linked, triangles = np.zeros((size + 1, size + 1), dtype=np.uint8), np.zeros(size, dtype=np.int32)
    picks = np.zeros(k, dtype=np.int32)
    _link(candidates, edges, np.zeros(len(edges), dtype=np.uint16), linked)
    _choose(weight, shared, linked, triangles, picks)
    steps = [
        Candidate(
            int(other),
            float(weight[slot]),
            tuple(index for index, graph in enumerate(graphs) if other in graph.rows[row]),
            int(triangles[slot]),
        )
        for slot, other in enumerate(candidates)
    ]
    by_weight = np.lexsort((-weight, ~shared))
    heaviest = (linked | linked.T)[np.ix_(by_weight[:k] + 1, by_weight[:k] + 1)]
    made = int(triangles[picks].sum())
    return MergeTrace(
        tuple(steps[slot] for slot in picks if shared[slot]),
        tuple(steps[slot] for slot in picks if not shared[slot]),
        tuple(steps[slot] for slot in by_weight if slot not in picks),
        made,
        int(heaviest.sum()) // 2 - made,
    )


def _edges(graphs: Sequence[Neighbours]) -> np.ndarray:
    return np.hstack([graph.rows for graph in graphs], dtype=np.uint32, casting="unsafe")


def _pooled(graphs: Sequence[Neighbours], span: slice, size: int) -> tuple[np.ndarray, ...]:
    """A span at a time stays in the processor's cache."""
    parts = [graph.part(span) for graph in graphs]
    rows, weights, votes, sizes = _pool(_edges(parts), np.hstack([part.weights() for part in parts]), size)
    return rows, weights, votes == len(graphs), sizes


@numba.njit(cache=True, nogil=True)
def _pool(rows: np.ndarray, weights: np.ndarray, size: int) -> tuple[np.ndarray, ...]:
    """Each text's distinct candidates, their mean weights, how many graphs have them, and their number."""
    pooled, means = np.zeros(rows.shape, dtype=np.uint32), np.zeros(rows.shape)
    votes, sizes = np.zeros(rows.shape, dtype=np.int32), np.zeros(len(rows), dtype=np.int32)
    slot_of = np.zeros(size, dtype=np.int32)
    for text in range(len(rows)):
        for index in range(rows.shape[1]):
            other = rows[text, index]
            slot = slot_of[other]
            if slot >= sizes[text] or pooled[text, slot] != other:
                slot = slot_of[other] = sizes[text]
                pooled[text, slot] = other
                sizes[text] += 1
            means[text, slot] += weights[text, index]
            votes[text, slot] += 1
        for slot in range(sizes[text]):
            means[text, slot] /= votes[text, slot]
    return pooled, means, votes, sizes


@numba.njit(cache=True, nogil=True)
def _link(candidates: np.ndarray, edges: np.ndarray, slot_of: np.ndarray, linked: np.ndarray) -> None:
    """Set linked[a + 1, b + 1] where any graph has an edge from candidate a to b. Slot 0 takes all other edges."""
    for slot, other in enumerate(candidates):
        slot_of[other] = slot + 1
        for column in range(0, edges.shape[1], 16):
            prefetch(edges, other * edges.shape[1] + column)
        for column in range(len(candidates) + 1):
            linked[slot + 1, column] = 0
    for slot, other in enumerate(candidates):
        own = np.uint32(slot + 1)
        for index in range(np.uint32(edges.shape[1])):
            linked[own, slot_of[edges[other, index]]] = 1
    for other in candidates:
        slot_of[other] = 0


@numba.njit(cache=True, nogil=True)
def _choose(
    weights: np.ndarray, shared: np.ndarray, linked: np.ndarray, triangles: np.ndarray, picks: np.ndarray
) -> None:
    """Pick the shared candidates, then one at a time that with the fewest links to those picked, heavier first."""
    # One integer orders the candidates: not shared, links, lightness and slot, from its high bits to its low.
    keys = np.empty(len(weights), dtype=np.int64)
    for slot in range(len(weights)):
        keys[slot] = (not shared[slot]) << 60 | int((1 - weights[slot]) * (2**30 - 1)) << 15 | slot
    for step in range(len(picks)):
        least = keys[0]
        for slot in range(len(keys)):
            least = min(least, keys[slot])
        pick = picks[step] = least & _FIFTEEN_BITS
        triangles[pick], keys[pick] = least >> 45 & _FIFTEEN_BITS, 1 << 61
        own = np.uint32(pick + 1)
        for slot in range(len(keys)):
            other = np.uint32(slot + 1)
            keys[slot] += np.int64(linked[own, other] | linked[other, own]) << 45
    for slot in range(len(keys)):
        if keys[slot] < 1 << 61:
            triangles[slot] = keys[slot] >> 45 & _FIFTEEN_BITS


@numba.njit(cache=True, nogil=True)
def _merge_all(
    candidates: np.ndarray, weights: np.ndarray, shared: np.ndarray, counts: np.ndarray, edges: np.ndarray, k: int
) -> np.ndarray:
    width = candidates.shape[1]
    picks, slot_of = np.zeros((len(candidates), k), dtype=np.int32), np.zeros(len(edges), dtype=np.uint16)
    linked, triangles = np.zeros((width + 1, width + 1), dtype=np.uint8), np.zeros(width, dtype=np.int32)
    for text, count in enumerate(counts):
        _link(candidates[text, :count], edges, slot_of, linked)
        _choose(weights[text, :count], shared[text, :count], linked, triangles, picks[text])
    return picks
