"""Summarise the topic association graph a row at a time. The graph itself, XᵀX, is never held."""

import numpy as np

from textstrata.core.prefetch import prefetch
from textstrata.core.taxonomy.mining.counting import kernel, transposed
from textstrata.core.taxonomy.mining.workers import Workers
from textstrata.core.taxonomy.packed import Rows, Strings, offsets_of
from textstrata.core.taxonomy.topics import Names, TopicSet

RANK_DEPTH = 32


@kernel
def _strengths(topics_of: Rows, width: int) -> np.ndarray:
    """A topic meets every other topic of each of its documents once."""
    strength = np.zeros(width, np.int64)
    for document in range(len(topics_of.offsets) - 1):
        start, end = topics_of.offsets[document], topics_of.offsets[document + 1]
        for topic in topics_of.values[start:end]:
            strength[topic] += end - start - 1
    return strength


@kernel
def _summarise(block: np.ndarray, documents_of: Rows, topics_of: Rows, strength: np.ndarray) -> np.ndarray:
    """For each topic of the block: its degree, then its leading counts with stronger topics."""
    summary = np.zeros((len(block), 1 + RANK_DEPTH), np.int32)
    counts, met = np.zeros(len(strength), np.int32), np.empty(len(strength) + 1, np.uint32)
    values, offsets = topics_of
    for place, topic in enumerate(block):
        size = 0
        documents = documents_of.values[documents_of.offsets[topic] :]
        for step in range(documents_of.offsets[topic + 1] - documents_of.offsets[topic]):
            prefetch(offsets, documents[min(step + 8, len(documents) - 1)])
            soon = documents[min(step + 3, len(documents) - 1)]
            prefetch(values, offsets[soon])
            prefetch(values, offsets[soon + 1] - 1)
            document = documents[step]
            for at in range(offsets[document], offsets[document + 1]):
                other = np.uint32(values[np.uint64(at)])
                met[np.uint64(size)] = other
                size += counts[other] == 0
                counts[other] += 1
        summary[place, 0] = max(size - 1, 0)
        for other in met[:size]:
            count, counts[other] = counts[other], 0
            if count > summary[place, RANK_DEPTH] and strength[other] > strength[topic]:
                slot = RANK_DEPTH
                while slot > 1 and summary[place, slot - 1] < count:
                    summary[place, slot] = summary[place, slot - 1]
                    slot -= 1
                summary[place, slot] = count
    return summary


def associate(
    vocabulary: Strings,
    names: Names,
    topics_of: Rows,
    titles_of: Rows,
    uses: np.ndarray,
    sightings: np.ndarray,
    workers: Workers,
) -> TopicSet:
    """Complete a topic set with its strengths, degrees and ranks."""
    width = len(uses)
    documents_of, strength = transposed(topics_of, width), _strengths(topics_of, width)
    stride = 2 * workers.slots  # interleaved, since the commonest topics come first
    blocks = [np.arange(first, width, stride) for first in range(stride)]
    degree, leading = np.zeros(width, np.int32), np.zeros((width, RANK_DEPTH), np.int32)
    for block, summary in zip(blocks, workers.map(_summarise, blocks, documents_of, topics_of, strength), strict=True):
        degree[block], leading[block] = summary[:, 0], summary[:, 1:]
    narrow, broad = sightings[(sightings.min(axis=1) >= 0) & (sightings[:, 0] != sightings[:, 1])].T.astype(np.int64)
    broader = Rows(
        (np.sort(narrow << 32 | broad) & 0xFFFFFFFF).astype(np.int32), offsets_of(np.bincount(narrow, minlength=width))
    )
    labels = Strings(names.spellings.utf8.take(names.first[:-1]))
    return TopicSet(
        vocabulary,
        labels,
        names,
        documents_of,
        topics_of,
        titles_of,
        uses[:, 0].copy(),
        uses[:, 1].copy(),
        broader,
        strength,
        degree,
        leading,
    )
