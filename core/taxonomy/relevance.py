"""The refined method's measure of how much a topic matters to a query."""

import numpy as np

from textstrata.core.taxonomy.query import Query
from textstrata.core.taxonomy.topics import TopicSet

LEAST_COUNT = 2
LEAST_LIFT = 2.0
LEAST_TIE, CLOSE_TIE = 0.6, 1.1
FEW_TOPICS = 75  # a query with fewer closely tied topics makes do with the next best
WIDEST_QUERY = 0.3  # share of the corpus; beyond it, lift could not reach its threshold
TITLED_ENOUGH = 0.3  # share of a topic's documents
LONE_WORD = 0.5  # one word is often ambiguous, and its count is that of several topics


def ties_to(query: Query, topics: TopicSet, ids: np.ndarray) -> np.ndarray:
    """count × share: a topic that is mostly found elsewhere must be met more often to be as closely tied."""
    frequency = topics.frequency[ids]
    return frequency if query.counts is None else query.counts[ids] ** 2 / frequency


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
    ties = ties_to(query, topics, ids) * typical
    typical &= ties >= max(np.sort(ties)[-FEW_TOPICS:].min(initial=CLOSE_TIE), LEAST_TIE)
    return np.where(typical, counts * np.log(lift) * share**0.25 * standing, 0)
