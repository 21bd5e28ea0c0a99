"""Simple ways to arrange a list of topics, against which the two methods are measured.

Each returns the parent of every topic of a subgraph. None has a branch limit.
"""

import numpy as np

from textstrata.core.taxonomy.embeddings import Embedder
from textstrata.core.taxonomy.tree import ROOT
from textstrata.core.taxonomy.weights import Subgraph

SUBSUMPTION = 0.8


def flat(graph: Subgraph) -> np.ndarray:
    return np.full(len(graph), ROOT)


def agglomerative(graph: Subgraph) -> np.ndarray:
    """The paper's baseline: centroid linkage on the Pearson correlation of document vectors (section 4.1.1).

    A lone topic labels the cluster that it joins. Where the paper's judges chose between two labels, the commoner wins.
    """
    from scipy.cluster.hierarchy import linkage

    parents, size = flat(graph), len(graph)
    if size < 2:
        return parents
    records = max(len(graph.topics.topics_of.offsets) - 1, 1)
    share = graph.frequency / records
    spread = np.sqrt(share * (1 - share)).clip(1e-12)
    correlation = (graph.counts.toarray() / records - np.outer(share, share)) / np.outer(spread, spread)
    # Centroids need a Euclidean space. This is the distance between the standardised vectors.
    distances = np.sqrt((2 - 2 * correlation[np.triu_indices(size, 1)]).clip(0))
    labels = list(range(size))
    for merged in linkage(distances, "centroid")[:, :2].astype(int).tolist():
        loser, winner = sorted(merged, key=lambda cluster: (cluster < size, graph.frequency[labels[cluster]]))
        parents[labels[loser]] = labels[winner]
        labels.append(labels[winner])
    return parents


def subsumption(graph: Subgraph) -> np.ndarray:
    """Sanderson and Croft: the parent is the rarest commoner topic that is in 80% of the child's documents."""
    subsumes = graph.counts.toarray() >= SUBSUMPTION * graph.frequency[:, None].clip(1)
    return _best_commoner(graph, np.where(subsumes, -graph.frequency, -np.inf))


def nearest_embedding(graph: Subgraph, embedder: Embedder, root: str) -> np.ndarray:
    """The parent is the root or the commoner topic, whichever has the name closest in meaning."""
    vectors = embedder([root, *graph.labels])
    cosines = vectors[1:] @ vectors.T
    return _best_commoner(graph, np.where(cosines[:, 1:] > cosines[:, :1], cosines[:, 1:], -np.inf))


def _best_commoner(graph: Subgraph, scores: np.ndarray) -> np.ndarray:
    scores = np.where(graph.frequency > graph.frequency[:, None], scores, -np.inf)
    return np.where(scores.max(axis=1) > -np.inf, scores.argmax(axis=1), ROOT)


def edges_of(graph: Subgraph, parents: np.ndarray, root: str) -> list[tuple[str, str]]:
    """(parent label, child label) pairs, as `score_tree` takes them."""
    return [
        (root if parent == ROOT else graph.labels[parent], label)
        for parent, label in zip(parents, graph.labels, strict=True)
    ]
