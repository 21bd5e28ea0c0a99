"""How strongly a corpus suggests that one topic is the parent of another.

Each cue is a number for a (child, parent) pair. Their weighted sum is the log of the odds of the link.
"""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from textstrata.core.taxonomy.embeddings import Embedder
from textstrata.core.taxonomy.english import stem
from textstrata.core.taxonomy.index import TopicIndex
from textstrata.core.taxonomy.profiles import Profiles
from textstrata.core.taxonomy.query import Query
from textstrata.core.taxonomy.weights import Subgraph, incidence


class Cue(NamedTuple):
    """The weights are fitted by benchmarks/tree_weights.py. `reason` is what the cue says when it favours a link."""

    weight: float
    weight_with_model: float
    reason: str


CUES = {
    "contains": Cue(0.17, 0.20, "Its name contains the parent's"),
    "contained": Cue(-6.31, -7.45, "The parent's name does not contain its own"),
    "unshared": Cue(-1.45, -0.54, "The parent's name has few words that its own lacks"),
    "mentions": Cue(0.39, -0.08, "Its papers use the parent's words"),
    "mentions all": Cue(0.46, 0.58, "Its papers use every one of the parent's words"),
    "mentioned": Cue(0.64, 0.36, "The parent's papers use its words"),
    "together": Cue(0.67, 0.76, "They share more papers than chance would give"),
    "dependent": Cue(-3.54, -2.81, "The parent does not depend on it"),
    "context": Cue(0.20, 0.04, "Their papers have a similar vocabulary"),
    "example": Cue(1.48, 1.18, "Authors give it as an example or kind of the parent"),
    "counterexample": Cue(-2.75, -2.22, "Authors do not give the parent as an example of it"),
    "field": Cue(0.61, 0.57, "Authors speak of work “in” the parent, as of a field"),
    "narrow": Cue(-0.65, -0.36, "The parent's papers are varied"),
    "repeated": Cue(-0.49, -0.63, "Papers name the parent in passing, as background"),
    "slight": Cue(-4, -4, "The parent is an established topic"),
    "smaller": Cue(-0.5, -0.5, "The parent is in at least as many papers"),
    "meaning": Cue(0.00, 0.74, "The embedding model finds their names close in meaning"),
    "central": Cue(0.00, 0.24, "The embedding model finds the parent central to the topics"),
}

COMMON = 25


class Evidence:
    """Holds what is linear in the number of topics. Pairs are computed for some children at a time."""

    def __init__(self, index: TopicIndex, graph: Subgraph, query: Query, embedder: Embedder | None = None) -> None:
        self.graph, self.query, self._records = graph, query, len(index.corpus)
        topics, ids = graph.topics, graph.ids
        self.weights: Mapping[str, float] = {
            name: cue.weight_with_model if embedder else cue.weight for name, cue in CUES.items()
        }
        # Under "machine translation", that two topics both say "translation" tells nothing.
        wordings = [sorted(set(wording) - query.words or set(wording) or {""}) for wording in graph.wordings]
        self._stems, _ = incidence([stem(word) for word in wording] for wording in wordings)
        words, spelled = incidence(wordings)
        self._mean_over_name = csr_array(diags_array(1 / words.sum(axis=1)) @ words)
        self._words = words
        lengths = np.diff(words.indptr)
        self._nth_words = [words.indices[words.indptr[:-1] + np.minimum(n, lengths - 1)] for n in range(lengths.max())]
        profiles = Profiles(index, topics.documents_of.take(ids))
        mentions, usual = profiles.use_of(spelled)
        self._mentions = mentions.maximum(
            words * np.float32(np.log1p(100))
        )  # even a term in no record has its own words
        self._excess = (self._mentions.mean(axis=0) - np.float32(np.log1p(COMMON))).clip(0) * bool(query.anchors)
        self._usual_mentions = self._mean_over_name @ usual
        self._mean_mentions = (self._mean_over_name @ (self._mentions.mean(axis=0) - self._excess)).mean()
        self._signatures = profiles.signatures()
        self._by_signature_word = self._signatures.T.tocsr()
        sightings = topics.broader.take(ids)
        self._broader = sightings.matrix(len(topics), np.ones(len(sightings.values), np.float32))[:, ids]
        self._vectors = embedder(graph.labels) if embedder else None
        breadth = {
            "field": np.log((topics.uses_after_in[ids] + 0.5) / (topics.uses[ids] + 10)),
            "narrow": profiles.narrowness(),
            "repeated": np.log((topics.uses[ids] + 2) / (graph.frequency + 1)),
        }
        if query.anchors:  # mined topics, unlike a user's terms, include many that are too slight to be parents
            breadth["slight"] = 1 / np.sqrt(graph.frequency)
        if self._vectors is not None:
            breadth["central"] = _standardised(self._vectors @ self._vectors.mean(axis=0))
        self._breadth = {name: (cue - cue.mean()).astype(np.float32) for name, cue in breadth.items()}

    def cues(self, children: np.ndarray) -> dict[str, np.ndarray]:
        """Each cue as (children, all topics)."""
        counts = self.graph.counts[children].astype(np.float32).toarray()
        shared, sizes = (self._stems[children] @ self._stems.T).toarray(), self._stems.sum(axis=1)
        by_word = self._mentions[children].toarray() - self._excess * ~self._words[children].astype(bool).toarray()
        mentions = (self._mean_over_name @ by_word.T).T
        weakest = reduce(np.minimum, (by_word[:, words] for words in self._nth_words))
        mentioned = (self._mean_over_name[children] @ self._mentions.T).toarray()
        cues = self._breadth | {
            "contains": ((shared == sizes) & (sizes < sizes[children, None])).astype(np.float32),
            "contained": ((shared == sizes[children, None]) & (sizes > shared)).astype(np.float32),
            "unshared": np.log((1 + sizes - shared) / 3),
            "mentions": mentions - self._mean_mentions,
            "mentions all": weakest - self._mean_mentions,
            "mentioned": mentioned - self._usual_mentions[children, None],
            "together": np.log((counts + 0.5) / (self._expected(children) + 0.5)),
            "dependent": np.sqrt(counts / (self.graph.frequency + 1).astype(np.float32)),
            "context": _likeness((self._signatures[children] @ self._by_signature_word).toarray(), children),
            "example": np.log1p(self._broader[children].toarray()),
            "counterexample": np.log1p(self._broader[:, children].toarray().T),
        }
        if self.query.anchors:
            size = np.log(self.graph.frequency, dtype=np.float32)
            cues["smaller"] = (size[children, None] - size).clip(0)
        if self._vectors is not None:
            cues["meaning"] = _likeness(self._vectors[children] @ self._vectors.T, children)
        return {name: np.broadcast_to(cue, counts.shape) for name, cue in cues.items()}

    def scores(self, children: np.ndarray) -> np.ndarray:
        return np.asarray(sum(self.weights[name] * cue for name, cue in self.cues(children).items()))

    def _expected(self, children: np.ndarray) -> np.ndarray:
        """The documents that two topics would share by chance, inside the query's documents and outside them."""
        counts = self.query.counts
        inside = np.zeros(len(self.graph)) if counts is None else counts[self.graph.ids]
        size = 0 if counts is None else len(self.query.documents)
        strata = np.stack([inside, self.graph.frequency - inside], axis=1)
        strata = (strata / np.sqrt(np.maximum([size, self._records - size], 1))).astype(np.float32)
        return strata[children] @ strata.T


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=-1, keepdims=True)) / (values.std(axis=-1, keepdims=True) + 1e-6)


def _likeness(cosines: np.ndarray, children: np.ndarray) -> np.ndarray:
    """How far each cosine stands out among the child's, leaving out the one with itself."""
    cosines[np.arange(len(children)), children] = 0
    return _standardised(cosines)
