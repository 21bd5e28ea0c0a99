"""How strongly a corpus suggests that one topic is the parent of another."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array

from textstrata.core.taxonomy.embeddings import Embedder
from textstrata.core.taxonomy.index import TopicIndex
from textstrata.core.taxonomy.profiles import word_shares
from textstrata.core.taxonomy.weights import Subgraph, incidence

WEIGHTS = dict(
    mentions=0.7,
    mentioned=0.65,
    contains=1.1,
    head=0.55,
    pmi=0.9,
    reverse=-5.3,
    context=0.25,
    field=0.6,
    narrow=-1.3,
    lift=0.3,
    ratio=-0.3,
)
WEIGHTS_WITH_MODEL = WEIGHTS
_ENDING = re.compile(r"(?<=...)(?:ation|ion|ing|ed|al|ive|er|ary|ic|e|y)$")


def _unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.multiply(matrix).sum(axis=1))
    return csr_array(diags_array(1 / np.maximum(lengths, 1e-9)) @ matrix)


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=-1, keepdims=True)) / (values.std(axis=-1, keepdims=True) + 1e-6)


class Evidence:
    def __init__(self, index: TopicIndex, graph: Subgraph, embedder: Embedder | None = None) -> None:
        self.graph, self.documents = graph, len(index.corpus)
        topics = graph.topics
        shares, sizes = word_shares(index, topics.documents_of.take(graph.ids))
        background = (index.word_frequency / max(self.documents, 1)).astype(np.float32)
        owner = np.repeat(np.arange(len(graph)), np.diff(shares.indptr))
        surprise = np.log(shares.data / background[shares.indices]).clip(0)
        seen = shares.data * sizes[owner]
        self.narrow = np.log1p(
            np.bincount(owner, shares.data * surprise * (shares.data > 0.15) * (seen > 2.5), len(graph))
        )
        signature = shares.copy()
        signature.data = np.sqrt(shares.data) * surprise * (seen > 1.5) * (surprise > 1)
        signature.eliminate_zeros()
        self.signature = _unit_rows(signature)
        self.signatureT = self.signature.T.tocsr()
        words = topics.names.words.take(topics.names.first[graph.ids])
        used, places = np.unique(words.values.clip(0), return_inverse=True)
        self.mean_of_words = csr_array(
            ((words.values >= 0) / np.repeat(words.lengths, words.lengths), places, words.offsets),
            (len(graph), len(used)),
            dtype=np.float32,
        )
        self.rarity = -(self.mean_of_words @ np.log1p(100 * background[used]))
        self.mentions = (100 * shares[:, used]).log1p()
        stems = [[_ENDING.sub("", word) for word in wording] for wording in graph.wordings]
        self.stems, _ = incidence(stems)
        self.heads = np.unique([each[-1] if each else "" for each in stems], return_inverse=True)[1]
        self.vectors = embedder(graph.labels) if embedder else None
        if hasattr(topics, "uses"):
            self.field = np.log((topics.uses_after_in[graph.ids] + 0.5) / (topics.uses[graph.ids] + 10))
        else:
            self.field = np.zeros(len(graph))

    def cues(self, children: np.ndarray) -> dict[str, np.ndarray]:
        graph = self.graph
        frequency = graph.frequency.astype(np.float32)
        counts = graph.counts[children].toarray().astype(np.float32)
        shared = (self.stems[children] @ self.stems.T).toarray()
        sizes = self.stems.sum(axis=1)
        context = (self.signature[children] @ self.signatureT).toarray()
        context[np.arange(len(children)), children] = 0
        cues = {
            "mentions": (self.mean_of_words @ self.mentions[children].toarray().T).T,
            "mentioned": (self.mean_of_words[children] @ self.mentions.T).toarray(),
            "lift": self.rarity,
            "contains": (shared == sizes) & (sizes < sizes[children, None]),
            "head": self.heads == self.heads[children, None],
            "pmi": np.log((counts + 0.5) / (frequency[children, None] * frequency / self.documents + 0.5)),
            "reverse": np.sqrt(counts / (frequency + 1)),
            "ratio": np.tanh(np.log((frequency + 1) / (frequency[children, None] + 1)) / 2),
            "context": _standardised(context),
            "field": self.field,
            "narrow": self.narrow,
        }
        if self.vectors is not None:
            meaning = self.vectors[children] @ self.vectors.T
            meaning[np.arange(len(children)), children] = 0
            cues["meaning"] = _standardised(meaning)
            cues["central"] = _standardised(self.vectors @ self.vectors.mean(axis=0))
        return {
            name: np.broadcast_to(cue - cue.mean(axis=-1, keepdims=True), counts.shape) for name, cue in cues.items()
        }

    def scores(self, children: np.ndarray) -> np.ndarray:
        cues = self.cues(children)
        return sum(weight * cues[name] for name, weight in WEIGHTS.items())
