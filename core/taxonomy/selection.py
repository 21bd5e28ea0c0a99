"""Which topics belong to a query (GraBTax, section 3.3), and thresholds that suit a corpus."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from textstrata.core.taxonomy.association import ranks_at
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.query import OVERVIEW, Query, nearest_labels
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.topics import TopicSet
from textstrata.core.taxonomy.english import stem
from textstrata.core.taxonomy.weights import wording_of

R_MAX = {"published": 3, "refined": 10}
PAPER_MINIMUMS = {"k_min": 10, "s_min": 20}
LEAST_COUNT = 2
LEAST_LIFT = 2.0
LONE_WORD = 0.5
WIDEST_QUERY = 0.3
TITLED_ENOUGH = 0.3
FILLING_WORDS = frozenset(map(stem, ["based", "level", "of", "for"]))
FRAGMENT_SHARE = 0.7
SMALL_TREE = 10  # topics that a suggested threshold should let through


@dataclass(frozen=True, eq=False)
class Selection:
    """Topic ids with their relevance to the query, most relevant first."""

    ids: np.ndarray
    relevance: np.ndarray
    funnel: tuple[tuple[str, int], ...]

    def narrowed(self, kept: np.ndarray | slice, stage: str) -> "Selection":
        ids = self.ids[kept]
        return Selection(ids, self.relevance[kept], (*self.funnel, (stage, len(ids))))


def _measures(topics: TopicSet) -> dict[str, np.ndarray]:
    return {"k_min": topics.degree, "s_min": topics.strength}


def with_thresholds(topics: TopicSet, settings: TaxonomySettings) -> TaxonomySettings:
    """Fill in unset thresholds: the paper's, lowered where they would drop over a tenth of a corpus's topics."""
    defaults: dict = {"r_max": R_MAX[settings.method]}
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
    met = np.zeros(len(topics), bool)
    for anchor in query.anchors:
        met |= (anchor.counts > 0) & (topics.strength < anchor.strength)
    met[list(query.stand_ins)] = True
    if query.topic is not None:
        met[query.topic] = False
    ids = np.flatnonzero(met)
    if method == "published":
        relevance = topics.strength[ids] + 1.0
    else:
        relevance = _relevance(topics, query, ids)
    order = np.argsort(-relevance, kind="stable")
    found = Selection(ids[order], relevance[order], (("Topics", len(topics)), ("Narrower than the query", len(ids))))
    if method == "refined":
        found = found.narrowed(found.relevance > 0, "Typical of the query")
    if stop_phrases:
        stopped = np.concatenate([topics.containing(phrase) for phrase in stop_phrases])
        found = found.narrowed(~np.isin(found.ids, stopped), "Stop phrases")
    return found


def _relevance(topics: TopicSet, query: Query, ids: np.ndarray) -> np.ndarray:
    """count · ln(lift), more for topics that keep to the query and that papers put in their titles. 0 if untypical."""
    frequency = topics.frequency[ids]
    titled = np.minimum((topics.title_frequency[ids] + 0.5) / (frequency + 5), TITLED_ENOUGH) ** 0.5
    titled *= np.where(topics.names.words.lengths[topics.names.first[ids]] == 1, LONE_WORD, 1)
    if query.counts is None:
        return frequency * titled
    counts = query.counts[ids]
    # Lift could not reach its threshold for a query that covers most of the corpus.
    lift = counts / frequency / min(len(query.documents) / (len(topics.topics_of.offsets) - 1), WIDEST_QUERY)
    relevance = counts * np.log(lift) * (counts / frequency) ** 0.25 * titled
    return np.where(
        (counts >= max(LEAST_COUNT, (len(query.documents) / 10) ** 0.25)) & (lift >= LEAST_LIFT), relevance, 0
    )


def distinct(topics: TopicSet, query: Query, selection: Selection, limit: int) -> Selection:
    """The first `limit` topics, less those that say the same as the query or as another one, given the query.

    Under "object detection", "small objects" is "small object detection". So is a name that is nearly always part
    of a longer one.
    """
    ids = selection.ids[:limit]
    counts = topics.frequency[ids] if query.counts is None else query.counts[ids]
    wordings = [wording_of(topics.labels[each]) for each in ids.tolist()]
    implied = set(map(stem, query.words)) | FILLING_WORDS
    senses = [frozenset(_light(word) for word in wording if stem(word) not in implied) for wording in wordings]
    best: dict[frozenset[str], int] = {}
    for place, sense in enumerate(senses):
        rival = best.setdefault(sense, place)
        if len(wordings[place]) > len(wordings[rival]) and counts[place] >= 0.25 * counts[rival]:
            best[sense] = place
    best.pop(frozenset(), None)
    kept = set(best.values())
    places = {wording: place for place, wording in enumerate(wordings)}
    for place in sorted(kept):
        wording = wordings[place]
        for start, end in combinations(range(len(wording) + 1), 2):
            part = places.get(wording[start:end], place)
            if part != place and counts[place] >= FRAGMENT_SHARE * counts[part]:
                kept.discard(part)
    return selection.narrowed(np.array(sorted(kept) or [0]), "Leading and distinct")


def _light(word: str) -> str:
    return word if word.endswith("ing") else stem(word)


def query_ranks(topics: TopicSet, query: Query, ids: np.ndarray, r_max: float) -> np.ndarray:
    """The query's best rank for each topic, exact up to r_max."""
    ranks = np.where(np.isin(ids, query.stand_ins), 1, np.inf)
    for anchor in query.anchors:
        open_ = np.flatnonzero((ranks > 1) & (anchor.counts[ids] > 0) & (topics.strength[ids] < anchor.strength))
        ranks[open_] = np.minimum(ranks[open_], ranks_at(topics, ids[open_], anchor.counts[ids[open_]], r_max))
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
