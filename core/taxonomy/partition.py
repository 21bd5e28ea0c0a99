"""The published arrangement: recursive METIS partitioning (GraBTax, section 3.4)."""

import numpy as np
import pymetis
from scipy.sparse import csr_array, triu

from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.tree import ROOT

ALPHA = 200  # the paper's α: larger graphs are split into no more parts than one of this size
TRIES = 8  # METIS keeps the smallest of so many cuts
RESOLUTION = 2**24  # weights become integers of about this sum, far from METIS's overflow


def split(graph: csr_array, strength: np.ndarray, count: int, *, seed: int = 0) -> list[np.ndarray]:
    """Divide the vertices into at most `count` parts, none empty, with a small edge cut and similar total strength.

    METIS ends the process on asymmetric graphs and on zero, negative or huge weights, so none of those reaches it.
    """
    size = len(strength)
    if count >= size:
        return [np.array([vertex]) for vertex in range(size)]
    edges = csr_array(graph, dtype=float, copy=True)
    edges.data = np.nan_to_num(edges.data).clip(0)
    upper = triu(edges.maximum(edges.T), k=1, format="csr")
    upper.eliminate_zeros()
    upper.data = _integers(upper.data)
    edges = csr_array(upper + upper.T)
    edges.sort_indices()
    parts = pymetis.part_graph(
        int(count),
        pymetis.CSRAdjacency(edges.indptr.astype(np.int64), edges.indices.astype(np.int64)),
        eweights=edges.data if edges.nnz else None,
        vweights=_balanceable(_integers(np.nan_to_num(strength).clip(0)), count),
        recursive=True,
        options=pymetis.Options(seed=int(seed), ncuts=TRIES),
    )
    membership = np.asarray(parts.vertex_part)
    return [np.flatnonzero(membership == part) for part in np.unique(membership)]


def _integers(weights: np.ndarray) -> np.ndarray:
    shares = weights / (weights.max(initial=0) or 1)
    return np.ceil(shares * RESOLUTION / max(shares.sum(), 1)).astype(np.int64).clip(1)


def _balanceable(weights: np.ndarray, count: int) -> np.ndarray:
    """Cap vertices at half a part's weight. Given heavier ones, METIS leaves parts empty and prints to stdout."""
    while weights.max() > (cap := max(weights.sum() // (2 * count), 1)):
        weights = weights.clip(1, cap)
    return weights


def part_count(size: int, topics_per_branch: int) -> int:
    """The paper's n(G′), but at least 2: one part would only make a chain."""
    return max(2, min(size, ALPHA) // topics_per_branch)


def partition_tree(graph: csr_array, strength: np.ndarray, settings: TaxonomySettings, *, seed: int = 0) -> np.ndarray:
    """The parent of each topic. Each part is labelled by its best-connected topic, and the rest is split again."""
    parents = np.full(len(strength), ROOT)
    waiting = [(ROOT, np.arange(len(strength)), graph, 1)]
    while waiting:
        parent, members, within, depth = waiting.pop()
        parents[members] = parent
        count = part_count(len(members), settings.topics_per_branch)
        finished = len(members) < settings.topics_per_branch or not within.nnz or depth == settings.max_depth
        if parent == ROOT:
            count = min(count, settings.max_branches)
            finished = finished and len(members) <= settings.max_branches
        if finished:
            continue
        for part in split(within, strength[members], count, seed=seed):
            inside = within[part][:, part]
            label = np.lexsort((-strength[members[part]], -inside.sum(axis=1)))[0]
            rest = np.delete(np.arange(len(part)), label)
            waiting.append((members[part[label]], members[part[rest]], inside[rest][:, rest], depth + 1))
    return parents
