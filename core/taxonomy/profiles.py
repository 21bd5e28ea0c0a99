"""The words that surround each topic, measured on a fixed sample of its documents."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.taxonomy.index import TopicIndex
from textstrata.core.taxonomy.packed import BASE, Rows
from textstrata.core.taxonomy.topics import TopicSet

SAMPLE = 96  # documents a topic, so that a query costs about the same on any corpus
FINGERPRINT_WORDS = 4
TYPICAL_LIFT = 2.7
CACHED = 3000  # profiles, of about 20 kB each


class Profile(NamedTuple):
    """The sorted words of `size` documents, and how many of those hold each. The typical ones form a unit vector."""

    size: int
    words: np.ndarray
    counts: np.ndarray
    typical: np.ndarray
    weights: np.ndarray

    def share(self, word: int) -> float:
        return float(self.counts[self.words == word].sum() / max(self.size, 1))

    def cosine(self, other: "Profile") -> float:
        _, own, others = np.intersect1d(self.typical, other.typical, assume_unique=True, return_indices=True)
        return float(self.weights[own] @ other.weights[others])


class Profiler:
    """Keeps recent profiles, since most topics outlast a slider's move."""

    def __init__(self, index: TopicIndex) -> None:
        self.index = index
        self._prints = np.zeros(len(index.corpus), np.uint64)  # 0 until needed; threads can only write equal values
        self.profile = lru_cache(CACHED)(self._profile)

    def _sample(self, rows: np.ndarray) -> np.ndarray:
        prints = self._prints.take(rows)
        new = np.flatnonzero(prints == 0)
        prints[new] = self._prints[rows[new]] = _fingerprints(self.index.words_of, rows[new])
        return rows[np.argpartition(prints, SAMPLE)[:SAMPLE]]

    def _profile(self, topics: TopicSet, topic: int) -> Profile:
        rows = topics.documents_of.row(topic)
        if len(rows) > SAMPLE:
            rows = self._sample(rows)
        words, counts = np.unique(self.index.words_of.take(rows).values, return_counts=True)
        recurring = counts > 1
        shares = counts[recurring] / max(len(rows), 1)
        lift = shares * len(self.index.corpus) / self.index.word_frequency[words[recurring]]
        typical = lift > TYPICAL_LIFT
        weights = np.sqrt(shares[typical]) * np.log(lift[typical])
        weights /= np.sqrt(weights @ weights)
        return Profile(len(rows), words, counts.astype(np.uint8), words[recurring][typical], weights.astype(np.float32))

    def signatures(self, profiles: Sequence[Profile]) -> csr_array:
        """(profiles, words), each row of length 1."""
        weights = np.concatenate([profile.weights for profile in profiles])
        return Rows.of([profile.typical for profile in profiles]).matrix(len(self.index.vocabulary) + 1, weights)

    def percentages(self, profiles: Sequence[Profile], words: np.ndarray) -> tuple[csr_array, np.ndarray]:
        """Of documents that hold each of these words: as (profiles, words), and in the whole corpus. -1 is in none."""
        column = np.full(len(self.index.vocabulary) + 1, -1, np.int32)
        column[words] = np.arange(len(words))
        held = Rows.of([profile.words for profile in profiles])
        columns = column[held.values]
        kept = np.flatnonzero(columns >= 0)
        rows = Rows(columns[kept], np.searchsorted(kept, held.offsets))
        counts = np.concatenate([profile.counts for profile in profiles])[kept]
        values = 100.0 * counts / np.repeat([profile.size for profile in profiles], rows.lengths)
        usual = 100 * np.append(self.index.word_frequency, 0)[words] / max(len(self.index.corpus), 1)
        return rows.matrix(len(words), values.astype(np.float32)), usual.astype(np.float32)


def _fingerprints(words_of: Rows, rows: np.ndarray) -> np.ndarray:
    """A random-looking order that depends on the documents' words, so that row order does not change the sample."""
    starts = words_of.offsets[rows]
    lengths = words_of.offsets[rows + 1] - starts
    prints = lengths.astype(np.uint64)
    for step in range(FINGERPRINT_WORDS):
        word = words_of.values[starts + lengths * step // FINGERPRINT_WORDS].astype(np.uint64)
        prints = (prints ^ prints >> np.uint64(29)) * BASE + word
    return prints * BASE
