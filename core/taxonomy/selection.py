"""Which topics belong to a query (GraBTax, section 3.3), and thresholds that suit a corpus."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textstrata.core.taxonomy.association import ranks_at
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.query import Query, nearest_labels
from textstrata.core.taxonomy.relevance import relevance_to
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.topics import TopicSet

R_MAX = {"published": 3, "refined": 10}
PAPER_MINIMUMS = {"k_min": 10, "s_min": 20}
SMALL_TREE = 10  # topics that a suggested threshold should let through


@dataclass(frozen=True, eq=False)
class Selection:
    """Topic ids with their relevance to the query, most relevant first."""

    ids: np.ndarray
    relevance: np.ndarray
    funnel: tuple[tuple[str, int], ...]

    def narrowed(self, kept: np.ndarray, stage: str) -> "Selection":
        ids = self.ids[kept]
        return Selection(ids, self.relevance[kept], (*self.funnel, (stage, len(ids))))


def _measures(topics: TopicSet) -> dict[str, np.ndarray]:
    return {"k_min": topics.degree, "s_min": topics.strength}


def with_thresholds(topics: TopicSet, settings: TaxonomySettings) -> TaxonomySettings:
    """Fill in unset thresholds: the paper's, lowered where they would drop over a tenth of a corpus's topics."""
    defaults: dict[str, Any] = {"r_max": R_MAX[settings.method]}
    for name, values in _measures(topics).items():
        tenth = len(values) // 10
        defaults[name] = min(PAPER_MINIMUMS[name], int(np.partition(values, tenth)[tenth])) if len(values) else 0
    return replace(settings, **{name: value for name, value in defaults.items() if getattr(settings, name) is None})


def threshold_ranges(topics: TopicSet) -> dict[str, tuple[int, int, int]]:
    """(low, high, step) for k_min and s_min. At the high end only the corpus's leading topics are left."""
    ranges = {}
    for name, values in _measures(topics).items():
        leading = min(len(values) // 5, 1000)
        high = max(int(np.sort(values)[-1 - leading]) if len(values) else 0, PAPER_MINIMUMS[name])
        step = 1 if high <= 200 else 5 if high <= 1000 else 10  # the defaults stay on a step
        ranges[name] = (0, -(-high // step) * step, step)
    return ranges


def related_topics(topics: TopicSet, method: str, query: Query, stop_phrases: tuple[str, ...]) -> Selection:
    """The topics that meet the query and are weaker than it, before any threshold."""
    assert query.meetings is not None
    met = query.meetings > 0
    met[list(query.stand_ins)] = True
    if query.topic is not None:
        met[query.topic] = False
    ids = np.flatnonzero(met)
    relevance = topics.strength[ids] + 1.0 if method == "published" else relevance_to(query, topics, ids)
    order = np.argsort(-relevance, kind="stable")
    found = Selection(ids[order], relevance[order], (("Topics", len(topics)), ("Narrower than the query", len(ids))))
    if method == "refined":
        found = found.narrowed(found.relevance > 0, "Typical of the query")
    if stop_phrases:
        stopped = np.concatenate([topics.containing(phrase) for phrase in stop_phrases])
        found = found.narrowed(~np.isin(found.ids, stopped), "Stop phrases")
    return found


def query_ranks(topics: TopicSet, query: Query, ids: np.ndarray, r_max: float) -> np.ndarray:
    """The query's best rank for each topic, exact up to r_max."""
    ranks = np.where(np.isin(ids, query.stand_ins), 1, np.inf)
    if query.meetings is not None:
        met = np.flatnonzero((ranks > 1) & (query.meetings[ids] > 0))
        ranks[met] = ranks_at(topics, ids[met], query.meetings[ids[met]], r_max)
    return ranks


def apply_thresholds(
    topics: TopicSet, query: Query, related: Selection, r_max: int, k_min: int, s_min: int
) -> Selection:
    """The paper's T₀. If it is empty, raise NoTree with the thresholds at fault and values that would work."""
    if not len(related.ids):
        raise NoTree(
            f"“{query.name}” has no narrower topics in its {len(query.documents):,} records.",
            suggestions=nearest_labels(topics, query.name),
        )
    found = related.narrowed(query_ranks(topics, query, related.ids, r_max) <= r_max, "r_max")
    found = found.narrowed(topics.degree[found.ids] >= k_min, "k_min")
    found = found.narrowed(topics.strength[found.ids] >= s_min, "s_min")
    if len(found.ids):
        return found
    limits = {"r_max": r_max, "k_min": k_min, "s_min": s_min}
    remedy = _remedy(topics, query, related.ids, limits)
    at_fault = " and ".join(f"{name} = {limits[name]}" for name in remedy)
    raise NoTree(f"No topic of “{query.name}” is left with {at_fault}.", remedy=remedy)


def _remedy(topics: TopicSet, query: Query, ids: np.ndarray, limits: dict[str, int]) -> dict[str, int]:
    """Follow the funnel, and loosen each threshold that would empty it."""
    remedy = {}
    for name, limit in limits.items():
        sign = -1 if name == "r_max" else 1
        values = sign * (query_ranks(topics, query, ids, limit) if name == "r_max" else _measures(topics)[name][ids])
        if values.max() < sign * limit:
            if name == "r_max":
                values = -query_ranks(topics, query, ids, np.inf)
            limit = remedy[name] = sign * int(np.sort(values)[-SMALL_TREE:][0])
        ids = ids[values >= sign * limit]
    return remedy
