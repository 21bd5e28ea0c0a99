"""From what the user typed to the documents and topics that stand for it."""

from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from textstrata.core.taxonomy.association import counts_within
from textstrata.core.taxonomy.errors import NoTree
from textstrata.core.taxonomy.index import TopicIndex
from textstrata.core.taxonomy.topics import TopicSet
from textstrata.core.taxonomy.words import normalise

OVERVIEW = "All topics"
EXPANSION = 3  # the paper stands three topics in for a query that is not one
OVERVIEW_EXPANSION = 40
SUGGESTIONS = 6
RARE = 10  # documents: a query with fewer may be a slip that some authors made too
SLIP_LIKENESS = 0.82
SLIP_ODDS = 30


@dataclass(frozen=True, eq=False)
class Query:
    """`topic` is the query's own id, if it has one. `stand_ins` are topics that anchor it and belong in its tree."""

    name: str
    documents: np.ndarray
    meetings: np.ndarray | None = None
    """For each weaker topic, the documents that it shares with the query, or with the stand-in that it meets most."""
    counts: np.ndarray | None = None
    """How many of its documents hold each topic. None if it has stand-ins."""
    topic: int | None = None
    stand_ins: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    words: frozenset[str] = frozenset()
    """The normalised words of all its spellings."""

    @property
    def selects(self) -> bool:
        """False if it is only the root of a user's own terms."""
        return self.meetings is not None


def resolve_query(index: TopicIndex, method: str, text: str) -> Query:
    """Raise NoTree, with the nearest topics, if neither the text nor a close spelling of it is in the corpus."""
    topics = index.topics(method)
    if not len(topics):
        raise NoTree(f"{index.corpus.name} has no topics: too few phrases recur in its {len(index.corpus):,} records.")
    if not text:
        leading = tuple(range(min(OVERVIEW_EXPANSION, len(topics))))
        return Query(OVERVIEW, np.arange(len(index.corpus)), _closest_meetings(topics, leading), stand_ins=leading)
    query = _literal(index, method, text)
    found = len(query.documents) if query else 0
    if found < RARE and (query is None or query.topic is None) and (meant := _respelled(topics, text)):
        better = _literal(index, method, meant, (f"Showing “{meant}” instead of “{text}”.",))
        if better and len(better.documents) >= SLIP_ODDS * found:
            return better
    if query is None:
        raise NoTree(f"No topic matches “{text}”.", suggestions=nearest_labels(topics, text))
    return query


def nearest_labels(topics: TopicSet, text: str) -> list[str]:
    """Other topics spelled like the text or, failing that, the commonest ones."""
    own = topics.find(text)
    nearest = [topic for topic in topics.nearest(text, SUGGESTIONS + 1) if topic != own]
    nearest = nearest or [topic for topic in range(min(SUGGESTIONS + 1, len(topics))) if topic != own]
    return [topics.labels[topic] for topic in nearest[:SUGGESTIONS]]


def _closest_meetings(topics: TopicSet, stand_ins: tuple[int, ...]) -> np.ndarray:
    """A rank improves with the count, so the largest count gives a topic's best rank among the stand-ins."""
    most = np.zeros(len(topics), np.int64)
    for each in stand_ins:
        counts = counts_within(topics, topics.documents_of.row(each))
        np.maximum(most, counts, out=most, where=topics.strength < topics.strength[each])
    return most


def _literal(index: TopicIndex, method: str, text: str, notes: tuple[str, ...] = ()) -> Query | None:
    topics = index.topics(method)
    topic = topics.find(text)
    if topic is not None:
        words = frozenset(normalise(" ".join([topics.labels[topic], *topics.alternatives(topic)])))
        documents = topics.documents_of.row(topic)
        counts = counts_within(topics, documents)
        meetings = counts * (topics.strength < topics.strength[topic])
        return Query(text, documents, meetings, counts, topic, notes=notes, words=words)
    if method == "published":
        stand_ins = tuple(topics.containing(text)[:EXPANSION].tolist())
        if not stand_ins:
            return None
        documents = np.flatnonzero(np.bincount(topics.documents_of.take(np.array(stand_ins)).values))
        note = (
            f"“{text}” is not a topic, so it was expanded to: {', '.join(topics.labels[each] for each in stand_ins)}."
        )
        return Query(text, documents, _closest_meetings(topics, stand_ins), stand_ins=stand_ins, notes=(*notes, note))
    documents = index.documents_with_words(text)
    if not len(documents):
        return None
    counts = counts_within(topics, documents)
    note = f"“{text}” is not a topic, so the tree covers the {len(documents):,} records that hold its words."
    meetings = counts * (topics.strength < counts.sum())
    return Query(text, documents, meetings, counts, notes=(*notes, note), words=frozenset(normalise(text)))


def _respelled(topics: TopicSet, text: str) -> str | None:
    """The run of words in a nearby label that the text is most likely a slip for."""
    typed = "".join(normalise(text))
    runs = []
    for topic in topics.nearest(text, 3 * SUGGESTIONS):
        words = topics.labels[topic].split()
        runs += [" ".join(words[start:end]) for end in range(len(words), 0, -1) for start in range(end)]
    likeness = {run: SequenceMatcher(None, typed, "".join(normalise(run))).ratio() for run in runs}
    return max((run for run in runs if SLIP_LIKENESS <= likeness[run] < 1), key=likeness.__getitem__, default=None)
