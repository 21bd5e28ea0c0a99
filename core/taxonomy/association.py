"""Co-occurrence and rank (GraBTax, section 3.2), computed for a query's topics only.

rank(i | j) is 1 + the number of topics stronger than j that share more documents with j than i does.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from textstrata.core.taxonomy.topics import TopicSet

_DOCUMENTS_AT_ONCE = 200_000


def cooccurrence(topics: TopicSet, ids: ArrayLike) -> csr_array:
    """(ids, ids): the documents that each two of these topics share. The diagonal is empty."""
    chosen = topics.documents_of.take(np.asarray(ids, np.int64))
    incidence = chosen.matrix(len(topics.topics_of.offsets) - 1, np.ones(len(chosen.values), np.int32))
    counts = csr_array(incidence @ incidence.T)
    counts.data[counts.indices == np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))] = 0
    counts.eliminate_zeros()
    counts.sort_indices()
    return counts


def counts_within(topics: TopicSet, documents: np.ndarray) -> np.ndarray:
    """For every topic, how many of these documents hold it."""
    return np.bincount(topics.by_document[documents].indices, minlength=len(topics))


def ranks_at(topics: TopicSet, given: np.ndarray, counts: np.ndarray, r_max: float = np.inf) -> np.ndarray:
    """The rank, for each given topic, of something that shares `counts` documents with it. Exact up to r_max."""
    depth = topics.leading_counts.shape[1]
    ranks = 1 + np.count_nonzero(topics.leading_counts[given] > counts[:, None], axis=1)
    deeper = np.flatnonzero(ranks > depth) if r_max > depth else np.zeros(0, np.int64)
    batches = np.cumsum(topics.frequency[given[deeper]]) // _DOCUMENTS_AT_ONCE
    for batch in np.unique(batches):
        places = deeper[batches == batch]
        together = (topics.documents[given[places]] @ topics.by_document).tocoo()
        stronger = topics.strength[together.col] > topics.strength[given[places]][together.row]
        ahead = stronger & (together.data > counts[places][together.row])
        ranks[places] = 1 + np.bincount(together.row[ahead], minlength=len(places))
    return ranks


def rank(topics: TopicSet, topic: int, given: int) -> int:
    shared = np.intersect1d(topics.documents_of.row(topic), topics.documents_of.row(given), assume_unique=True)
    return int(ranks_at(topics, np.array([given]), np.array([len(shared)]))[0])


def first_ranked(topics: TopicSet, ids: ArrayLike, counts: csr_array | None = None) -> csr_array:
    """(ids, ids): true at [i, j] where the two co-occur and rank(i | j) = 1. `counts` saves computing them again."""
    first = (cooccurrence(topics, ids) if counts is None else counts).copy()
    first.data = first.data >= topics.leading_counts[np.asarray(ids, np.int64), 0][first.indices]
    first.eliminate_zeros()
    return first
