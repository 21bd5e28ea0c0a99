"""The words that surround each topic, measured on a fixed sample of its documents."""

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.taxonomy.index import TopicIndex
from textstrata.core.taxonomy.packed import BASE, Rows, offsets_of

SAMPLE = 48  # documents a topic, so that a query costs the same on any corpus
FINGERPRINT_WORDS = 4


def word_shares(index: TopicIndex, documents: Rows) -> tuple[csr_array, np.ndarray]:
    """(topics, words): the share of each topic's sampled documents that hold the word. Also the samples' sizes."""
    sample = _sampled(index, documents)
    sizes = sample.lengths
    words = index.words_of.take(sample.values)
    width = len(index.vocabulary)
    lengths = np.diff(words.offsets[sample.offsets])
    cells, counts = np.unique(np.repeat(np.arange(len(sizes)) * width, lengths) + words.values, return_counts=True)
    topic, word = np.divmod(cells, max(width, 1))
    shares = (counts / sizes[topic]).astype(np.float32)
    return csr_array((shares, word, offsets_of(np.bincount(topic, minlength=len(sizes)))), (len(sizes), width)), sizes


def _sampled(index: TopicIndex, documents: Rows) -> Rows:
    """The documents of lowest fingerprint. That depends on their words, so row order does not change the sample."""
    rows = []
    for topic in range(len(documents.offsets) - 1):
        row = documents.row(topic)
        rows.append(row if len(row) <= SAMPLE else row[np.argpartition(_fingerprints(index, row), SAMPLE)[:SAMPLE]])
    return Rows.of(rows)


def _fingerprints(index: TopicIndex, rows: np.ndarray) -> np.ndarray:
    values, offsets = index.words_of
    starts = offsets[rows]
    lengths = offsets[rows + 1] - starts
    prints = lengths.astype(np.uint64)
    for step in range(FINGERPRINT_WORDS):
        prints = (prints ^ prints >> np.uint64(29)) * BASE + values[
            starts + lengths * step // FINGERPRINT_WORDS
        ].astype(np.uint64)
    return prints * BASE
