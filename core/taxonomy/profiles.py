"""The words that surround each topic, measured on a fixed sample of its documents."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.taxonomy.index import TopicIndex
from textstrata.core.taxonomy.packed import BASE, Rows, offsets_of

SAMPLE = 64  # documents a topic, so that a query costs about the same on any corpus
FINGERPRINT_WORDS = 4
REGULAR_SHARE = 0.15
SIGNATURE_LIFT = np.e


class Profiles:
    """For each topic and word, the share of the topic's documents that hold the word."""

    def __init__(self, index: TopicIndex, documents: Rows) -> None:
        self._index = index
        sample = _sampled(index, documents)
        self._shape = len(sample.lengths), max(len(index.vocabulary), 1)
        held = sample.matrix(len(index.corpus), np.ones(len(sample.values), np.float32))
        rows, places = np.unique(sample.values, return_inverse=True)
        words = index.words_of.take(rows)
        held = Rows(places.astype(np.int32), sample.offsets).matrix(len(rows), held.data)
        counts = held @ words.matrix(self._shape[1], np.ones(len(words.values), np.float32))
        self._topic, self._word = np.repeat(np.arange(self._shape[0]), np.diff(counts.indptr)), counts.indices
        self._seen = counts.data
        self._share = counts.data / sample.lengths.astype(np.float32)[self._topic]
        self._usual = np.append(index.word_frequency / max(len(index.corpus), 1), 0).astype(np.float32)

    def use_of(self, words: Sequence[str]) -> tuple[csr_array, np.ndarray]:
        """ln(1 + percentage of documents) for these normalised words: (topics, words), and in the whole corpus."""
        ids = np.array([(*self._index.word_ids(word), -1)[0] for word in words])
        column = np.full(len(self._usual), -1)
        column[ids] = np.arange(len(ids))
        kept = np.flatnonzero(column[self._word] >= 0)
        use = self._matrix(np.log1p(100 * self._share[kept]), kept, column[self._word[kept]], len(ids))
        return use, np.log1p(100 * self._usual[ids])

    def signatures(self) -> csr_array:
        """Rows of length 1 over the words that are typical of each topic."""
        kept = np.flatnonzero(self._seen > 1)
        lift = self._lift(kept)
        kept, lift = kept[lift > SIGNATURE_LIFT], lift[lift > SIGNATURE_LIFT]
        values = np.sqrt(self._share[kept]) * np.log(lift)
        values /= np.sqrt(np.bincount(self._topic[kept], values**2))[self._topic[kept]]
        return self._matrix(values, kept, self._word[kept], self._shape[1])

    def narrowness(self) -> np.ndarray:
        """How far the words that a topic's documents regularly use depart from the corpus's."""
        kept = np.flatnonzero((self._share > REGULAR_SHARE) & (self._seen > 2))
        departure = self._share[kept] * np.log(self._lift(kept)).clip(0)
        return np.log1p(np.bincount(self._topic[kept], departure, self._shape[0]))

    def _lift(self, kept: np.ndarray) -> np.ndarray:
        return self._share[kept] / self._usual[self._word[kept]]

    def _matrix(self, values: np.ndarray, kept: np.ndarray, columns: np.ndarray, width: int) -> csr_array:
        offsets = offsets_of(np.bincount(self._topic[kept], minlength=self._shape[0]))
        matrix = csr_array((values, columns, offsets), (self._shape[0], width))
        matrix.sort_indices()  # sums then round the same way whatever the order of the corpus
        return matrix


def _sampled(index: TopicIndex, documents: Rows) -> Rows:
    """The documents of lowest fingerprint. That depends on their words, so row order does not change the sample."""
    prints = Rows(_fingerprints(index, documents.values), documents.offsets)
    rows = []
    for topic, size in enumerate(documents.lengths.tolist()):
        row = documents.row(topic)
        rows.append(row if size <= SAMPLE else row[np.argpartition(prints.row(topic), SAMPLE)[:SAMPLE]])
    return Rows.of(rows)


def _fingerprints(index: TopicIndex, rows: np.ndarray) -> np.ndarray:
    values, offsets = index.words_of
    starts = offsets[rows]
    lengths = offsets[rows + 1] - starts
    prints = lengths.astype(np.uint64)
    for step in range(FINGERPRINT_WORDS):
        word = values[starts + lengths * step // FINGERPRINT_WORDS].astype(np.uint64)
        prints = (prints ^ prints >> np.uint64(29)) * BASE + word
    return prints * BASE
