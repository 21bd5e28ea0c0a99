"""What there is to know about one topic of a tree: its path, papers, trend and related topics."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from textstrata.core.corpus.arrays import from_numpy, to_numpy, values_at
from textstrata.core.corpus.model import Corpus
from textstrata.core.taxonomy.tree import Taxonomy, Topic
from textstrata.core.taxonomy.words import find_spans

EXCERPT = 190  # characters
LEAD_IN = 60
LONGEST_SHOWN = 6_000
SPAN = 2**15
FEWEST_FOR_SHARE = 10  # papers in a year

Pieces = tuple[str, ...]
"""A text cut so that the pieces at odd positions are mentions of the topic."""


@dataclass(frozen=True)
class Paper:
    id: str
    year: int | None
    title: Pieces
    excerpt: Pieces
    text: Pieces


class Trend(NamedTuple):
    """By year, without gaps: a topic's papers, and their share of that year's (NaN if it has too few)."""

    years: np.ndarray
    counts: np.ndarray
    shares: np.ndarray


def spans_corpus(taxonomy: Taxonomy) -> bool:
    """Whether its papers are the whole corpus, as for an overview or a term list."""
    topics = taxonomy.reasons.graph.topics if taxonomy.reasons else None
    return topics is not None and len(taxonomy.query_documents) == len(topics.topics_of.offsets) - 1


def find_topic(taxonomy: Taxonomy, key: str) -> Topic | None:
    return next((topic for topic in taxonomy.topics if topic.key == key), None)


def next_to(taxonomy: Taxonomy, topic: Topic) -> str | None:
    """Where to go on when a topic is gone: the next under the same parent, else the one before, else the parent."""
    siblings = [each.key for each in taxonomy.topics if each.parent == topic.parent]
    at = siblings.index(topic.key)
    return next(iter(siblings[at + 1 :] or siblings[:at][-1:]), topic.parent)


def path_to(taxonomy: Taxonomy, topic: Topic) -> list[Topic]:
    """Its ancestors, from the top level down."""
    path = [topic]
    for each in reversed(taxonomy.topics):
        if each.key == path[0].parent:
            path.insert(0, each)
    return path[:-1]


def own_label(taxonomy: Taxonomy, topic: Topic) -> str:
    """Its label before any edit, by which a query finds it."""
    return taxonomy.reasons.graph.labels[taxonomy.reasons.keys.index(topic.key)] if taxonomy.reasons else topic.label


def subtopics(taxonomy: Taxonomy, top: Topic) -> list[Topic]:
    """Everything under a topic, at any depth."""
    inside: dict[str | None, Topic] = {top.key: top}
    for topic in taxonomy.topics:
        if topic.parent in inside:
            inside[topic.key] = topic
    return list(inside.values())[1:]


def shared_papers(rows: np.ndarray, others: np.ndarray) -> int:
    return int(np.isin(rows, others, kind="table").sum())


def related(taxonomy: Taxonomy, topic: Topic, count: int) -> list[tuple[Topic, int]]:
    """The closest topics for their size, other than its parent and children, each with the papers that they share."""
    weights = taxonomy.graph[[taxonomy.topics.index(topic)]].toarray()[0]
    closeness = weights / np.sqrt([len(each.documents) + 1 for each in taxonomy.topics])
    nearest = (taxonomy.topics[at] for at in np.argsort(-closeness, kind="stable") if closeness[at] > 0)
    others = [each for each in nearest if each.key != topic.parent and each.parent != topic.key][:count]
    return [(each, shared) for each in others if (shared := shared_papers(each.documents, topic.documents))]


class Catalogue:
    """A corpus's papers, looked up by topic. Only the texts that are shown are read."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.paper = lru_cache(1024)(self._paper)

    @cached_property
    def _years(self) -> np.ndarray:
        """0 where it is not known."""
        return to_numpy(pc.coalesce(self.corpus.table["year"], from_numpy(np.zeros(1, np.int32))[0])).clip(0, SPAN - 1)

    @cached_property
    def _standing(self) -> np.ndarray:
        """Three digits to the base SPAN, lowest for short titles, then for recent years, then for short texts."""
        titles, texts = (to_numpy(pc.binary_length(self.corpus.table[name])) for name in ("title", "text"))
        return (np.minimum(titles, SPAN - 1) * SPAN + SPAN - 1 - self._years) * SPAN + np.minimum(texts, SPAN - 1)

    @cached_property
    def _papers_by_year(self) -> np.ndarray:
        return np.bincount(self._years)

    def trend(self, topic: Topic) -> Trend:
        totals = self._papers_by_year
        dated = np.flatnonzero(totals[1:]) + 1
        years = np.arange(dated[0], dated[-1] + 1) if len(dated) else dated
        counts = np.bincount(self._years[topic.documents], minlength=len(totals))[years]
        return Trend(years, counts, counts / np.where(totals[years] >= FEWEST_FOR_SHARE, totals[years], np.nan))

    def best_rows(self, taxonomy: Taxonomy, topic: Topic, count: int) -> list[int]:
        """First those with the topic in their title, then those on the query. It says more in a short title."""
        rows = topic.documents
        merit = 2 * np.isin(rows, _titled(taxonomy, topic), kind="table")
        merit += np.isin(rows, taxonomy.query_documents, kind="table")
        return self.first_rows(rows, self._standing[rows] - merit * SPAN**3, count)

    def first_rows(self, rows: np.ndarray, places: np.ndarray, count: int) -> list[int]:
        """The rows with the lowest places. Ids settle ties, so that the order of the corpus does not."""
        if len(rows) > count:
            kept = places <= np.partition(places, count - 1)[count - 1]
            rows, places = rows[kept], places[kept]
        ids = values_at(self.corpus.table["id"], rows)
        return [row for *_, row in sorted(zip(places.tolist(), ids, rows.tolist(), strict=True))[:count]]

    def _paper(self, row: int, phrases: tuple[str, ...]) -> Paper:
        record = self.corpus.record(row)
        title, text = record["title"], record["text"]
        spans = find_spans(text[:LONGEST_SHOWN], phrases)
        start = text.rfind(" ", 0, max(spans[0][0] - LEAD_IN, 0)) + 1 if spans else 0
        return Paper(
            record["id"],
            record["year"],
            _pieces(title, find_spans(title, phrases), 0, len(title)),
            _pieces(text, spans, start, start + EXCERPT),
            _pieces(text, spans, 0, LONGEST_SHOWN),
        )


def _titled(taxonomy: Taxonomy, topic: Topic) -> np.ndarray:
    if taxonomy.reasons is None:
        return topic.documents[:0]
    graph = taxonomy.reasons.graph
    return graph.topics.titles_of.row(graph.ids[taxonomy.reasons.keys.index(topic.key)])


def _pieces(text: str, spans: list[tuple[int, int]], start: int, end: int) -> Pieces:
    """The text from `start` to about `end`: no word or mention is cut in two."""
    inside = [edge for span in spans if start <= span[0] < end for edge in span]
    end = len(text) if end >= len(text) else max(text.rfind(" ", end - 30, end + 1), end - 30, *inside)
    cuts = [start, *inside, end]
    pieces = [text[cuts[at] : cuts[at + 1]] for at in range(len(cuts) - 1)]
    pieces[0] = "… " * (start > 0) + pieces[0]
    pieces[-1] += " …" * (end < len(text))
    return tuple(pieces)
