"""Build trees from an index. Each stage is cached, so that a slider recomputes only what lies after it."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from textstrata.core.errors import InputError
from textstrata.core.taxonomy.branching import balanced, choose_heads, well_placed
from textstrata.core.taxonomy.chances import Candidates
from textstrata.core.taxonomy.embeddings import Embedder
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.evidence import Evidence
from textstrata.core.taxonomy.index import TopicIndex
from textstrata.core.taxonomy.linking import link_tree
from textstrata.core.taxonomy.partition import partition_tree
from textstrata.core.taxonomy.profiles import Profiler
from textstrata.core.taxonomy.query import OVERVIEW, Query, resolve_query
from textstrata.core.taxonomy.reasons import Reasons
from textstrata.core.taxonomy.relevance import ties_to
from textstrata.core.taxonomy.selection import (
    Selection,
    apply_thresholds,
    related_topics,
    threshold_ranges,
    with_thresholds,
)
from textstrata.core.taxonomy.senses import distinct_places
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.soundness import sound_places
from textstrata.core.taxonomy.tree import ROOT, Taxonomy, Topic, display_order, limit_depth
from textstrata.core.taxonomy.weights import Subgraph

DEFAULTS = TaxonomySettings()
CACHED = 16  # results kept of each stage
SPARE_TOPICS = 150  # the refined method weighs more topics than it shows
WORTH_SUGGESTING = 30  # topics
TERMS_NAMED = 5


@dataclass(frozen=True, eq=False)
class Material:
    """Topics to arrange, with all that does not depend on λ. The published method needs no evidence."""

    graph: Subgraph
    relevance: np.ndarray
    evidence: Evidence | None = None
    candidates: Candidates | None = None


@dataclass(frozen=True, eq=False)
class Outline:
    """Which of the material's topics a refined tree shows, and which of those head its branches."""

    kept: np.ndarray
    graph: Subgraph
    heads: np.ndarray


class Taxonomist:
    """Builds the trees of one index. Threads can share it."""

    def __init__(self, index: TopicIndex, *, embedder: Embedder | None = None) -> None:
        self.index, self.embedder = index, embedder
        self._profiler = Profiler(index)
        cached = lru_cache(CACHED)
        self._suggested = cached(self._suggest)
        self._related = cached(self._relate)
        self._selected = cached(apply_thresholds)
        self._distinct = cached(self._distinguish)
        self._given_topics = cached(index.given_topics)
        self._gathered = cached(self._gather)
        self._looked_up = cached(self._look_up)
        self._outlined = cached(_outline)
        self._built = cached(self._build)

    def resolve(self, settings: TaxonomySettings) -> TaxonomySettings:
        """The settings with each unset threshold chosen to suit the method and the corpus."""
        return with_thresholds(self.index.topics(settings.method), settings)

    def slider_ranges(self, method: str = DEFAULTS.method) -> dict[str, tuple[int, int, int]]:
        """(low, high, step) for k_min and s_min."""
        return threshold_ranges(self.index.topics(method))

    def suggestions(self, count: int, method: str = DEFAULTS.method) -> list[str]:
        """Leading topics that have a tree at the default settings, best first."""
        return list(self._suggested(count, method))

    def build(
        self,
        query: str = "",
        settings: TaxonomySettings = DEFAULTS,
        *,
        terms: Iterable[str] | None = None,
        stop_phrases: Iterable[str] = (),
    ) -> Taxonomy:
        """The tree for a query, or an overview of the corpus for "". Raises NoTree if there is nothing to show.

        Topics that contain a stop phrase are left out. With `terms`, exactly those are arranged, and the query only
        names the root.
        """
        given = None if terms is None else tuple(sorted({term.strip() for term in terms} - {""}))
        return self._built(" ".join(query.split()), self.resolve(settings), given, tuple(stop_phrases))

    def _suggest(self, count: int, method: str) -> tuple[str, ...]:
        topics, settings = self.index.topics(method), self.resolve(TaxonomySettings(method=method))
        leading = np.argsort(-topics.frequency * np.sqrt(topics.title_frequency + 1), kind="stable")[: 3 * count]
        sizes: dict[str, int] = {}
        for label in (topics.labels[each] for each in leading.tolist()):
            if list(sizes.values()).count(WORTH_SUGGESTING) == count:
                break
            with suppress(NoTree):
                selection = apply_thresholds(topics, *self._relate(label, method, ()), *_thresholds(settings))
                sizes[label] = min(len(selection.ids), WORTH_SUGGESTING)
        return tuple(sorted(sizes, key=lambda label: -sizes[label])[:count])

    def _relate(self, text: str, method: str, stop_phrases: tuple[str, ...]) -> tuple[Query, Selection]:
        query = resolve_query(self.index, method, text)
        return query, related_topics(self.index.topics(method), method, query, stop_phrases)

    def _distinguish(self, query: Query, selection: Selection, pool: int) -> Selection:
        places = distinct_places(self._profiler, query, self.index.refined, selection.ids[:pool])
        distinct = selection.narrowed(np.array(places), "Leading and distinct")
        return distinct.narrowed(sound_places(self._profiler, query, distinct.ids), "Sound")

    def _gather(self, query: Query, method: str, ids: tuple[int, ...], relevance: tuple[float, ...]) -> Material:
        return self._material(query, method, Subgraph.of(self.index.topics(method), np.array(ids)), np.array(relevance))

    def _look_up(self, terms: tuple[str, ...], method: str) -> tuple[Query, Material]:
        topics = self._given_topics(terms)
        graph = Subgraph.of(topics, np.argsort(-topics.frequency, kind="stable"))
        absent = [terms[each] for each in np.flatnonzero(topics.frequency == 0)]
        named = ", ".join(absent[:TERMS_NAMED]) + ", …" * (len(absent) > TERMS_NAMED)
        note = f"{len(absent)} of the terms are in no record, so their places are guesses: {named}"
        query = Query(OVERVIEW, np.arange(len(self.index.corpus)), notes=(note,) if absent else ())
        return query, self._material(query, method, graph, np.log(graph.frequency + 2.0))

    def _material(self, query: Query, method: str, graph: Subgraph, relevance: np.ndarray) -> Material:
        if method == "published":
            return Material(graph, relevance)
        evidence = Evidence(self._profiler, graph, query, self.embedder)
        return Material(graph, relevance, evidence, Candidates.of(evidence))

    def _build(
        self, text: str, settings: TaxonomySettings, terms: tuple[str, ...] | None, stop_phrases: tuple[str, ...]
    ) -> Taxonomy:
        method, size = settings.method, settings.max_topics
        if terms is None:
            query, related = self._related(text, method, stop_phrases)
            selection = self._selected(self.index.topics(method), query, related, *_thresholds(settings))
            pool = size
            if method == "refined":
                pool = max(size, DEFAULTS.max_topics) + SPARE_TOPICS
                selection = self._distinct(query, selection, pool)
            material = self._gathered(query, method, tuple(selection.ids[:pool]), tuple(selection.relevance[:pool]))
            tree = self._arrange(query, material, settings, size)
            return replace(tree, funnel=(*selection.funnel, ("In the tree", len(tree.topics))))
        root = text or OVERVIEW
        # A term that is the root's name is the root: a row for it would make the list of edges a cycle.
        terms = tuple(term for term in terms if " ".join(term.lower().split()) != root.lower())
        if not terms:
            raise InputError("The list of topics has no terms to put under the root.")
        query, material = self._looked_up(terms, method)
        return replace(self._arrange(query, material, settings, None), root=root, funnel=(("Given", len(terms)),))

    def _arrange(self, query: Query, material: Material, settings: TaxonomySettings, size: int | None) -> Taxonomy:
        graph, relevance, lambdas = material.graph, material.relevance, (settings.lambda1, settings.lambda2)
        if material.candidates is None:
            weights = graph.weights(*lambdas)
            parents = partition_tree(weights, graph.topics.strength[graph.ids], settings)
        else:
            outline = self._outlined(material, settings.max_branches, size)
            chances = material.candidates.chances(*lambdas)[outline.kept][:, outline.kept]
            parents = limit_depth(link_tree(chances, outline.heads), settings.max_depth)
            graph, relevance = outline.graph, relevance[outline.kept]
            weights = graph.weights(*lambdas)
        keys, order = _keys(graph), display_order(parents, relevance)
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
        return Taxonomy(
            query.name, topics, query.documents, weights[order][:, order], query.notes, (), settings, reasons
        )


def _thresholds(settings: TaxonomySettings) -> tuple[int, int, int]:
    return settings.r_max or 1, settings.k_min or 0, settings.s_min or 0


def _outline(material: Material, max_branches: int, size: int | None) -> Outline:
    """Decided at the default λ, so that the λ sliders move topics without changing which are shown."""
    assert material.evidence and material.candidates
    chances = material.candidates.chances()
    heads = choose_heads(chances, material.relevance, max_branches)
    kept = np.arange(len(material.graph))
    if size is not None:
        heads = balanced(chances, heads, max_branches)
        ties = ties_to(material.evidence.query, material.graph.topics, material.graph.ids)
        kept = well_placed(chances, heads, material.relevance, ties, size)
    return Outline(kept, material.graph.among(kept), np.searchsorted(kept, heads[np.isin(heads, kept)]))


def _keys(graph: Subgraph) -> list[str]:
    """A topic's normalised words. Given terms can share those, and are then told apart by their spelling."""
    keys = [" ".join(wording) for wording in graph.wordings]
    uses = Counter(keys)
    return [key if key and uses[key] == 1 else f"{key}|{label}" for key, label in zip(keys, graph.labels, strict=True)]
