"""What the refined method adds to selection: an order by relevance, and one topic for each sense."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from textstrata.core.taxonomy.english import stem
from textstrata.core.taxonomy.query import Query
from textstrata.core.taxonomy.topics import TopicSet
from textstrata.core.taxonomy.weights import wording_of

LEAST_COUNT = 2
LEAST_LIFT = 2.0
WIDEST_QUERY = 0.3  # share of the corpus; beyond it, lift could not reach its threshold
TITLED_ENOUGH = 0.3  # share of a topic's documents
LONE_WORD = 0.5  # one word is often ambiguous, and its count is that of several topics
FILLING_WORDS = frozenset(map(stem, ["based", "level", "of", "for"]))
FULLER_NAME_SHARE = 0.25
FRAGMENT_SHARE = 0.7


def relevance_to(query: Query, topics: TopicSet, ids: np.ndarray) -> np.ndarray:
    """count · ln(lift), more for topics that keep to the query and that papers put in their titles. 0 if untypical."""
    frequency = topics.frequency[ids]
    standing = np.minimum((topics.title_frequency[ids] + 0.5) / (frequency + 5), TITLED_ENOUGH) ** 0.5
    standing *= np.where(topics.names.words.lengths[topics.names.first[ids]] == 1, LONE_WORD, 1)
    if query.counts is None:
        return frequency * standing
    counts, size = query.counts[ids], len(query.documents)
    share = counts / frequency
    lift = share / min(size / (len(topics.topics_of.offsets) - 1), WIDEST_QUERY)
    # The more documents, the more topics reach a given count by accident: 3 are needed from 160, and 6 from 6,250.
    typical = (counts >= max(LEAST_COUNT, (size / 10) ** 0.25)) & (lift >= LEAST_LIFT)
    return np.where(typical, counts * np.log(lift) * share**0.25 * standing, 0)


def distinct_places(query: Query, topics: TopicSet, ids: np.ndarray) -> list[int]:
    """The positions of the topics that, in this query, say something that neither it nor another topic says."""
    counts = (topics.frequency if query.counts is None else query.counts)[ids].tolist()
    wordings = [wording_of(topics.labels[each]) for each in ids.tolist()]
    kept = _one_for_each_sense(query, wordings, counts)
    return sorted(kept - _fragments(kept, wordings, counts)) or [0]


def _one_for_each_sense(query: Query, wordings: Sequence[tuple[str, ...]], counts: Sequence[int]) -> set[int]:
    """Under "object detection", "small objects" is "small object detection", and "object detector" is nothing."""
    implied = set(map(stem, query.words)) | FILLING_WORDS
    best: dict[frozenset[str], int] = {}
    for place, wording in enumerate(wordings):
        # An activity is not its object: "galaxy clustering" is not "galaxy clusters".
        sense = frozenset(word if word.endswith("ing") else stem(word) for word in wording if stem(word) not in implied)
        rival = best.setdefault(sense, place)
        if len(wording) > len(wordings[rival]) and counts[place] >= FULLER_NAME_SHARE * counts[rival]:
            best[sense] = place
    return {place for sense, place in best.items() if sense}


def _fragments(kept: set[int], wordings: Sequence[tuple[str, ...]], counts: Sequence[int]) -> set[int]:
    """Topics that, in this query, are nearly always part of one longer name."""
    places = {wording: place for place, wording in enumerate(wordings)}
    parts = (
        (places.get(wordings[whole][start:end], whole), whole)
        for whole in kept
        for start, end in combinations(range(len(wordings[whole]) + 1), 2)
    )
    return {part for part, whole in parts if part != whole and counts[whole] >= FRAGMENT_SHARE * counts[part]}
