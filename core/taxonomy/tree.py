"""The result of both methods: topics arranged under a query."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.taxonomy.settings import TaxonomySettings

if TYPE_CHECKING:
    from textstrata.core.taxonomy.reasons import Reasons

ROOT = -1
"""In an array of parents, the parent of a top-level topic."""


@dataclass(frozen=True, eq=False)
class Topic:
    """`key` names the phrase whatever the settings or method. `parent` is a key, or None at the top level."""

    key: str
    label: str
    parent: str | None
    documents: np.ndarray
    alternatives: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Taxonomy:
    """`topics` are in display order: depth first, so each parent is followed by its subtree.

    `graph` holds the λ weights between the topics, in that order. `funnel` counts the topics left after each stage of
    selection. `settings` has every threshold filled in. `reasons` answers by key, so it outlives edits to the tree.
    """

    root: str
    topics: tuple[Topic, ...]
    query_documents: np.ndarray
    graph: csr_array
    notes: tuple[str, ...] = ()
    funnel: tuple[tuple[str, int], ...] = ()
    settings: TaxonomySettings = field(default_factory=TaxonomySettings)
    reasons: "Reasons | None" = None

    def edges(self) -> list[tuple[str, str]]:
        """(parent label, child label) for each topic."""
        labels = {None: self.root} | {topic.key: topic.label for topic in self.topics}
        return [(labels[topic.parent], topic.label) for topic in self.topics]

    @cached_property
    def branches(self) -> Mapping[str, str]:
        """The key of the top-level topic that each topic is, or lies under."""
        found: dict[str, str] = {}
        for topic in self.topics:
            found[topic.key] = topic.key if topic.parent is None else found[topic.parent]
        return found

    @cached_property
    def coverage(self) -> float:
        """The share of the query's documents that hold at least one of the topics."""
        if not (self.topics and len(self.query_documents)):
            return 0.0
        covered = np.concatenate([topic.documents for topic in self.topics])
        return float(np.isin(self.query_documents, covered, kind="table").mean())

    @cached_property
    def edge_cut(self) -> float:
        """The share of the graph's weight that runs between different top-level branches."""
        branch = np.array([self.branches[topic.key] for topic in self.topics])
        edges = self.graph.tocoo()
        total = edges.data.sum()
        return float(edges.data[branch[edges.row] != branch[edges.col]].sum() / total) if total else 0.0

    @cached_property
    def balance(self) -> float:
        """The topics in the mean branch over those in the largest: 1 when all branches are the same size."""
        sizes = Counter(self.branches.values()).values()
        return len(self.topics) / len(sizes) / max(sizes) if sizes else 1.0


def display_order(parents: np.ndarray, importance: Sequence[float] | np.ndarray) -> list[int]:
    """Positions depth first, with the more important of two siblings first."""
    children: dict[int, list[int]] = {}
    for position in np.argsort(-np.asarray(importance, float), kind="stable")[::-1].tolist():
        children.setdefault(int(parents[position]), []).append(position)
    order, waiting = [], children.get(ROOT, [])
    while waiting:
        order.append(waiting.pop())
        waiting.extend(children.get(order[-1], ()))
    return order


def limit_depth(parents: np.ndarray, max_depth: int) -> np.ndarray:
    """Lift each topic that lies too deep to the last level, under its own ancestor."""
    lifted, depth = parents.copy(), {ROOT: 0}
    for child in display_order(parents, np.zeros(len(parents))):
        if depth[lifted[child]] == max_depth:
            lifted[child] = lifted[lifted[child]]
        depth[child] = depth[lifted[child]] + 1
    return lifted
