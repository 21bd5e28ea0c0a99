"""From a list of phrases to a topic set: find them in every shard, then number, name and associate them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from textstrata.core.taxonomy.mining.counting import Tally, column_counts, merge, renumbered, transposed
from textstrata.core.taxonomy.mining.cues import cues_in
from textstrata.core.taxonomy.mining.graph import associate
from textstrata.core.taxonomy.mining.lexicon import Lexicon
from textstrata.core.taxonomy.mining.phrases import count_phrases, match_phrases
from textstrata.core.taxonomy.mining.spans import Grammar, wanted
from textstrata.core.taxonomy.mining.spellings import Spellings, name_topics
from textstrata.core.taxonomy.mining.workers import Workers
from textstrata.core.taxonomy.packed import Rows, set_aside
from textstrata.core.taxonomy.topics import TopicSet

NO_PHRASES = np.zeros(0, np.uint64)


@dataclass(frozen=True, eq=False)
class Found:
    """Where phrases occur, and how they are spelled."""

    width: int
    by_document: Rows
    by_title: Rows
    uses: np.ndarray
    sightings: np.ndarray
    spellings: Spellings


@dataclass(frozen=True, eq=False)
class Mine:
    """A tokenised corpus, and the workers that hold its shards."""

    shards: list[Any]
    lexicon: Lexicon
    workers: Workers

    def frequent(
        self, grammar: Grammar, least: int, *, abstracts: bool = False, length: int = 0, longer: np.ndarray = NO_PHRASES
    ) -> np.ndarray:
        """The keys of the phrases that at least so many titles, or documents, hold. Commonest first, for the cache."""
        counted = merge(self.workers.map(count_phrases, self.shards, grammar, abstracts, length, wanted(longer)))
        keys, counts = counted.keys[counted.counts >= least], counted.counts[counted.counts >= least]
        return keys[np.lexsort((keys, -counts))]

    def find(self, grammar: Grammar, keys: np.ndarray) -> Found:
        documents: list[Rows] = []
        titles: list[Rows] = []
        sightings: list[np.ndarray] = []
        uses = np.zeros((len(keys), 2), np.int64)
        common = grammar, cues_in(self.lexicon), wanted(keys)

        def spellings() -> Iterator[Tally]:
            for part in self.workers.map(match_phrases, self.shards, *common):
                documents.append(part.by_document._replace(values=set_aside(part.by_document.values)))
                titles.append(part.by_title)
                sightings.append(part.sightings)
                uses[:] += part.uses
                yield part.spellings

        spelled = Spellings.of(merge(spellings()))
        return Found(len(keys), Rows.stack(documents), Rows.stack(titles), uses, np.concatenate(sightings), spelled)

    def topic_set(self, found: Found, concept: np.ndarray, natural: np.ndarray, preference: np.ndarray) -> TopicSet:
        """`concept` gives each phrase the phrase that stands for it, or -1. The rest is for `name_topics`."""
        leaders = np.flatnonzero(concept == np.arange(found.width))
        frequency = column_counts(renumbered(found.by_document, concept, found.width), found.width)[leaders]
        topic = np.full(found.width + 1, -1, np.int32)
        topic[leaders[np.argsort(-frequency, kind="stable")]] = np.arange(len(leaders))
        topic, width = topic[concept], len(leaders)
        names = name_topics(found.spellings, topic[found.spellings.phrase], natural, preference, width, self.lexicon)
        titles = transposed(renumbered(found.by_title, topic, width), width)
        uses = np.zeros((width + 1, 2), np.int64)
        np.add.at(uses, topic, found.uses)
        topics_of = renumbered(found.by_document, topic, width)
        return associate(
            self.lexicon.vocabulary, names, topics_of, titles, uses[:-1], topic[found.sightings], self.workers
        )
