"""Which of a query's candidates a reader would take for real and relevant concepts, and not for filler or strays."""

import numpy as np

from textstrata.core.taxonomy.profiles import Profiler
from textstrata.core.taxonomy.query import Query

REAL = {
    "base": 2.46,
    "words": 0.92,
    "lone": -2.6,
    "lone name": 1.15,
    "acronym": 0.89,
    "example": 0.2,
    "cohesion": 0.42,
    "titled": 0.78,
    "common head": -0.61,
    "kinds": 0.51,
    "count": 0.55,
}
RELEVANT = {"base": 3.80, "central": 7.20, "share": 1.10}
"""Two logistic models, fitted by benchmarks/tree_soundness.py."""

LEAST_SOUNDNESS = 0.85
MOST_DROPPED = 0.3  # share of the candidates; on unusual material, the order is worth more than the odds
ALWAYS_KEPT = 10  # the most relevant are what the query is about, however plain their names


def traits(profiler: Profiler, query: Query, ids: np.ndarray) -> dict[str, np.ndarray]:
    index, topics = profiler.index, profiler.index.refined
    words = topics.names.words.take(topics.names.first[ids])
    heads, frequency = words.values[words.offsets[1:] - 1], topics.frequency[ids]
    rarest_word = np.minimum.reduceat(index.word_frequency[words.values], words.offsets[:-1])
    counts = frequency if query.counts is None else query.counts[ids]
    titled = (topics.title_frequency[ids] + 0.5) / (frequency + 5)
    signatures = profiler.signatures([profiler.profile(topics, each) for each in ids.tolist()])
    likeness = signatures @ (counts @ signatures) - counts * signatures.power(2).sum(axis=1)
    return {
        "base": np.ones(len(ids)),
        "words": words.lengths,
        "lone": words.lengths == 1,
        "lone name": (words.lengths == 1) & [not topics.labels[each].islower() for each in ids.tolist()],
        "acronym": np.array([any(map(str.isupper, topics.alternatives(each))) for each in ids.tolist()]),
        "example": np.log((topics.broader.lengths[ids] + 0.5) / (frequency + 10)),  # named after "such as"
        "cohesion": np.log(np.minimum(frequency / rarest_word, 1)),  # its rarest word is seldom used without the rest
        "titled": np.log(titled / np.median(titled)),
        "common head": np.log(index.word_frequency[heads] / len(index.corpus)),
        "kinds": np.log1p(topics.endings[heads]),  # many topics end in its last word
        "count": np.log(counts / len(query.documents)),
        "central": likeness / counts.sum(),  # its papers read like those of the other candidates
        "share": np.log(counts / frequency),
    }


def sound_places(profiler: Profiler, query: Query, ids: np.ndarray) -> np.ndarray:
    """The positions worth arranging, among refined topics that are ordered by relevance."""
    found, soundness = traits(profiler, query, ids), np.ones(len(ids))
    for model in (REAL,) if query.counts is None else (REAL, RELEVANT):  # nothing strays from a whole corpus
        soundness /= 1 + np.exp(-sum(weight * found[name] for name, weight in model.items()))
    bar = min(LEAST_SOUNDNESS, np.quantile(soundness, MOST_DROPPED))
    return np.flatnonzero((soundness >= bar) | (np.arange(len(ids)) < ALWAYS_KEPT))
