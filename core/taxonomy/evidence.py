"""How strongly a corpus suggests that one topic is the parent of another.

Each cue is a number for a (child, parent) pair. Their weighted sum is the log of the odds of the link.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from textstrata.core.taxonomy.embeddings import Embedder
from textstrata.core.taxonomy.english import stem
from textstrata.core.taxonomy.profiles import Profile, Profiler
from textstrata.core.taxonomy.query import Query
from textstrata.core.taxonomy.weights import Subgraph, incidence


class Cue(NamedTuple):
    """The weights are fitted by benchmarks/tree_weights.py. `reason` is what the cue says when it favours a link."""

    weight: float
    weight_with_model: float
    reason: str


CUES = {
    "contains": Cue(0.50, 0.50, "Its name contains the parent's"),
    "contained": Cue(-5.73, -6.09, "The parent's name does not contain its own"),
    "unshared": Cue(-1.25, -0.32, "The parent's name has few words that its own lacks"),
    "mentions": Cue(0.39, 0.00, "Its papers use the parent's words"),
    "mentions all": Cue(0.37, 0.40, "Its papers use every one of the parent's words"),
    "mentioned": Cue(0.43, 0.20, "The parent's papers use its words"),
    "together": Cue(0.19, 0.06, "They share more papers than chance would give"),
    "covers": Cue(2.22, 3.34, "The parent is in many of its papers"),
    "dependent": Cue(-2.74, -1.92, "The parent does not depend on it"),
    "context": Cue(2.08, 1.40, "Their papers have a similar vocabulary"),
    "example": Cue(3.38, 2.45, "Authors give it as an example or kind of the parent"),
    "field": Cue(0.60, 0.55, "Authors speak of work “in” the parent, as of a field"),
    "repeated": Cue(-0.94, -1.04, "Papers name the parent in passing, as background"),
    "meaning": Cue(0.00, 3.25, "The embedding model finds their names close in meaning"),
    "central": Cue(0.00, 0.16, "The embedding model finds the parent central to the topics"),
    # Mined topics, unlike a user's terms, include many too slight to be parents. These were set, not fitted.
    "slight": Cue(-4, -4, "The parent is an established topic"),
    "sibling": Cue(-1, -1, "The two are not just different kinds of the query"),
    "smaller": Cue(-0.8, -0.8, "The parent is in more papers than most other candidates"),
    "spelling": Cue(3, 3, "Their names are spelled alike"),
    "close": Cue(5, 5, "Many of the words that mark their papers are the same"),
    "class": Cue(0.45, 0.45, "Authors often give examples of the parent"),
}

NO_PARENT = Cue(3.57, 4.39, "None of the topics is its parent")
TOP_CUES = {
    "prominent": Cue(0.30, 0.00, "The papers of the other terms use its words"),
    "general": Cue(0.00, 0.68, "The embedding model finds it central to the terms"),
    "kind": Cue(1.2, 1.2, "It is a kind of the query"),
    "mined": Cue(3, 3, "Offsets the cues that only mined topics have"),
}
"""These speak for a topic's having no parent: the first two for given terms, and the others for mined topics."""
COMMON_PERCENT = 25


class Evidence:
    """Holds what is linear in the number of topics. Pairs are computed for some children at a time."""

    def __init__(self, profiler: Profiler, graph: Subgraph, query: Query, embedder: Embedder | None = None) -> None:
        self.graph, self.query, self._records = graph, query, len(profiler.index.corpus)
        self.weights = {
            name: cue.weight_with_model if embedder else cue.weight
            for name, cue in (CUES | TOP_CUES | {"no parent": NO_PARENT}).items()
        }
        topics, ids = graph.topics, graph.ids
        profiles = [profiler.profile(topics, each) for each in ids.tolist()]
        self._wording = _Wording(graph, query, profiler, profiles)
        self._signatures = profiler.signatures(profiles)
        self._by_signature_word = self._signatures.T.tocsr()
        sightings = topics.broader.take(ids)
        self._broader = sightings.matrix(len(topics), np.ones(len(sightings.values), np.float32))[:, ids]
        self._broader.sum_duplicates()
        self._narrower = self._broader.T.tocsr()
        self._vectors = embedder(graph.labels) if embedder else None
        breadth = {
            "field": np.log((topics.uses_after_in[ids] + 0.5) / (topics.uses[ids] + 10)),
            "repeated": np.log((topics.uses[ids] + 2) / (graph.frequency + 1)),
        }
        if query.selects:
            breadth["slight"] = 1 / np.sqrt(graph.frequency)
            examples = np.bincount(topics.broader.values, minlength=len(topics))[ids]
            breadth["class"] = np.log((examples + 0.5) / (graph.frequency + 10))
        top_cues = {"prominent": _standardised(self._wording.prominence)}
        if self._vectors is not None:
            breadth["central"] = top_cues["general"] = _standardised(self._vectors @ self._vectors.mean(axis=0))
        self.top_cues = {"kind": self._wording.kinds, "mined": np.ones(len(graph))} if query.selects else top_cues
        self._breadth = {name: (cue - cue.mean()).astype(np.float32) for name, cue in breadth.items()}

    def cues(self, children: np.ndarray) -> dict[str, np.ndarray]:
        """Each cue as (children, all topics)."""
        counts = self.graph.counts[children].astype(np.float32).toarray()
        frequency, expected = self.graph.frequency.astype(np.float32), self._expected(children)
        examples, reversed_examples = self._broader[children].toarray(), self._narrower[children].toarray()
        cosines = (self._signatures[children] @ self._by_signature_word).toarray()
        cues = {
            **self._breadth,
            **self._wording.cues(children),
            "together": np.log((counts + 0.5) / (expected + 0.5)),
            "covers": np.sqrt((counts - expected).clip(0) / (frequency[children, None] + 3)),
            "dependent": np.sqrt(counts / (frequency + 1)),
            "context": _likeness(cosines, children),
            "example": (examples - reversed_examples) / (examples + reversed_examples + 2),
        }
        if self.query.selects:
            cues["smaller"] = np.log(frequency[children, None] / frequency).clip(0)
            cues["spelling"], cues["close"] = self._wording.spelling(children), cosines
        if self._vectors is not None:
            cues["meaning"] = _likeness(self._vectors[children] @ self._vectors.T, children)
        return {name: np.broadcast_to(cue, counts.shape) for name, cue in cues.items()}

    def scores(self, children: np.ndarray) -> np.ndarray:
        return np.asarray(sum(self.weights[name] * cue for name, cue in self.cues(children).items()))

    def no_parent_scores(self) -> np.ndarray:
        usual = np.full(len(self.graph), self.weights["no parent"])
        return usual + sum(self.weights[name] * cue for name, cue in self.top_cues.items())

    def _expected(self, children: np.ndarray) -> np.ndarray:
        """The documents that two topics would share by chance, inside the query's documents and outside them."""
        counts = self.query.counts
        inside = np.zeros(len(self.graph)) if counts is None else counts[self.graph.ids]
        size = 0 if counts is None else len(self.query.documents)
        strata = np.stack([inside, self.graph.frequency - inside], axis=1)
        strata = (strata / np.sqrt(np.maximum([size, self._records - size], 1))).astype(np.float32)
        return strata[children] @ strata.T


class _Wording:
    """The cues from the words of the names. Use of a word is ln(1 + the percentage of documents that hold it)."""

    def __init__(self, graph: Subgraph, query: Query, profiler: Profiler, profiles: list[Profile]) -> None:
        # Under "machine translation", that two topics both say "translation" tells nothing.
        names = [sorted(set(wording) - query.words or set(wording) or {""}) for wording in graph.wordings]
        self._stems, _ = incidence(map(stem, name) for name in names)
        triples, _ = incidence(
            (f" {word} "[at : at + 3] for word in name for at in range(len(word) or 1)) for name in names
        )
        self._triples = csr_array(diags_array(triples.sum(axis=1) ** -0.5) @ triples)
        words, spelled = incidence(names)
        lengths = np.diff(words.indptr)
        self.kinds = np.array([not query.words.isdisjoint(wording[-1:]) for wording in graph.wordings])
        self._words = words.astype(bool)
        self._nth_words = [words.indices[words.indptr[:-1] + np.minimum(n, lengths - 1)] for n in range(lengths.max())]
        self._mean_over_name = csr_array(diags_array(1 / words.sum(axis=1)) @ words)
        use, usual = profiler.percentages(profiles, np.array([graph.word_ids.get(word, -1) for word in spelled]))
        self._use = use.maximum(100 * words).log1p()  # even a term in no record has its own words
        self._usual = self._mean_over_name @ np.log1p(usual)
        # Nor should a topic adopt all others because every paper has its word, as in the result of a search for it.
        mean_use = self._use.mean(axis=0)
        self._excess = (mean_use - np.float32(np.log1p(COMMON_PERCENT))).clip(0) * query.selects
        self.prominence = self._mean_over_name @ (mean_use - self._excess)
        self._mean_use = self.prominence.mean()

    def spelling(self, children: np.ndarray) -> np.ndarray:
        """The cosine of two names' letter triples."""
        return (self._triples[children] @ self._triples.T).toarray()

    def cues(self, children: np.ndarray) -> dict[str, np.ndarray]:
        shared, sizes = (self._stems[children] @ self._stems.T).toarray(), self._stems.sum(axis=1)
        use = self._use[children].toarray() - self._excess * ~self._words[children].toarray() - self._mean_use
        contains = (shared == sizes) & (shared < sizes[children, None])
        siblings = self.kinds & self.kinds[children, None] & ~contains
        return ({"sibling": siblings.astype(np.float32)} if self.kinds.any() else {}) | {
            "contains": contains.astype(np.float32),
            "contained": ((shared == sizes[children, None]) & (shared < sizes)).astype(np.float32),
            "unshared": np.log((1 + sizes - shared) / 3),
            "mentions": (self._mean_over_name @ use.T).T,
            "mentions all": reduce(np.minimum, (use[:, words] for words in self._nth_words)),
            "mentioned": (self._use @ self._mean_over_name[children].T.toarray()).T - self._usual[children, None],
        }


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=-1, keepdims=True)) / (values.std(axis=-1, keepdims=True) + 1e-6)


def _likeness(cosines: np.ndarray, children: np.ndarray) -> np.ndarray:
    """How far each cosine stands out among the child's, leaving out the one with itself."""
    cosines[np.arange(len(children)), children] = 0
    return np.tanh(_standardised(cosines) / 2)
