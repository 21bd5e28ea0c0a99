"""Build trees from an index. Each stage is cached, so a slider recomputes only what lies after it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from textstrata.core.errors import InputError
from textstrata.core.taxonomy.embeddings import Embedder
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.evidence import Evidence
from textstrata.core.taxonomy.index import TopicIndex
from textstrata.core.taxonomy.linking import chances, link_tree
from textstrata.core.taxonomy.partition import partition_tree
from textstrata.core.taxonomy.query import OVERVIEW, Query, resolve_query
from textstrata.core.taxonomy.reasons import Reasons
from textstrata.core.taxonomy.selection import (
    Selection,
    apply_thresholds,
    related_topics,
    threshold_ranges,
    with_thresholds,
)
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.tree import ROOT, Taxonomy, Topic, display_order, limit_depth
from textstrata.core.taxonomy.weights import Subgraph

DEFAULTS = TaxonomySettings()
CACHED = 16  # results kept of each stage


@dataclass(frozen=True, eq=False)
class Material:
    """The topics to arrange, with all that does not depend on λ."""

    query: Query
    selection: Selection
    graph: Subgraph
    evidence: Evidence | None
    scores: np.ndarray | None


class Taxonomist:
    """Builds the trees of one index. Threads can share it."""

    def __init__(self, index: TopicIndex, *, embedder: Embedder | None = None) -> None:
        self.index, self.embedder = index, embedder
        cached = lru_cache(CACHED)
        self._related = cached(self._find_related)
        self._selected = cached(self._select)
        self._given = cached(self._look_up)
        self._built = cached(self._build)
        self.suggestions = cached(self._suggest)
        self.slider_ranges = cached(lambda method: threshold_ranges(index.topics(method)))

    def resolve(self, settings: TaxonomySettings) -> TaxonomySettings:
        """The settings with each unset threshold chosen to suit the method and the corpus."""
        return with_thresholds(self.index.topics(settings.method), settings)

    def build(
        self,
        query: str = "",
        settings: TaxonomySettings = DEFAULTS,
        *,
        terms: Iterable[str] | None = None,
        stop_phrases: Iterable[str] = (),
    ) -> Taxonomy:
        given = None if terms is None else tuple(terms)
        return self._built(" ".join(query.split()), self.resolve(settings), given, tuple(stop_phrases))

    def _suggest(self, count: int, method: str = "refined") -> list[str]:
        topics = self.index.topics(method)
        return [topics.labels[each] for each in np.argsort(-topics.title_frequency, kind="stable")[:count].tolist()]

    def _find_related(self, text: str, method: str, stop_phrases: tuple[str, ...]) -> tuple[Query, Selection]:
        query = resolve_query(self.index, method, text)
        return query, related_topics(self.index.topics(method), method, query, stop_phrases)

    def _select(
        self, query: Query, related: Selection, method: str, r_max: int, k_min: int, s_min: int, size: int
    ) -> Material:
        topics = self.index.topics(method)
        selection = apply_thresholds(topics, query, related, r_max, k_min, s_min).narrowed(slice(size), "Size")
        return self._material(query, selection, Subgraph.of(topics, selection.ids), method)

    def _look_up(self, name: str, terms: tuple[str, ...], method: str) -> Material:
        terms = tuple(
            sorted({term.strip() for term in terms if " ".join(term.lower().split()) not in ("", name.lower())})
        )
        if not terms:
            raise InputError("The list of topics is empty.")
        topics = self.index.given_topics(terms)
        ids = np.argsort(-topics.frequency, kind="stable")
        query = Query(name or OVERVIEW, np.arange(len(self.index.corpus)), ())
        selection = Selection(ids, topics.frequency[ids] + 1.0, (("Given", len(ids)),))
        return self._material(query, selection, Subgraph.of(topics, ids), method)

    def _material(self, query: Query, selection: Selection, graph: Subgraph, method: str) -> Material:
        if method == "published":
            return Material(query, selection, graph, None, None)
        evidence = Evidence(self.index, graph, self.embedder)
        return Material(query, selection, graph, evidence, evidence.scores(np.arange(len(graph))))

    def _build(
        self, text: str, settings: TaxonomySettings, terms: tuple[str, ...] | None, stop_phrases: tuple[str, ...]
    ) -> Taxonomy:
        if terms is None:
            limits = settings.r_max, settings.k_min, settings.s_min, settings.max_topics
            material = self._selected(*self._related(text, settings.method, stop_phrases), settings.method, *limits)
        else:
            material = self._given(text, terms, settings.method)
        graph, query = material.graph, material.query
        weights = graph.weights(settings.lambda1, settings.lambda2)
        if material.scores is None:
            parents = partition_tree(weights, graph.topics.strength[graph.ids], settings)
        else:
            parents = limit_depth(
                link_tree(chances(material.scores, graph, settings), settings.max_branches), settings.max_depth
            )
        keys = _keys(graph)
        order = display_order(parents, material.selection.relevance)
        topics = tuple(
            Topic(
                keys[at],
                graph.labels[at],
                None if parents[at] == ROOT else keys[parents[at]],
                graph.topics.documents_of.row(graph.ids[at]),
                graph.topics.alternatives(graph.ids[at]),
            )
            for at in order
        )
        reasons = Reasons(graph, keys, query, settings, material.evidence)
        funnel = material.selection.funnel
        return Taxonomy(
            query.name, topics, query.documents, weights[order][:, order], query.notes, funnel, settings, reasons
        )


def _keys(graph: Subgraph) -> list[str]:
    """A topic's normalised words. Given terms can share those, and are then told apart by their spelling."""
    keys = [" ".join(wording) for wording in graph.wordings]
    uses = Counter(keys)
    return [key if key and uses[key] == 1 else f"{key}|{label}" for key, label in zip(keys, graph.labels, strict=True)]
