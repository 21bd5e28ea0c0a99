"""Where the two halves meet: the reading level of a topic's documents."""

from dataclasses import dataclass

import numpy as np

from textstrata.core.corpus.arrays import filled
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.suitability import MOST_LEVELLED_TEXTS
from textstrata.core.levels.results import Levelling
from textstrata.core.taxonomy.tree import Topic

FIFTHS = ("Easiest fifth", "Easier", "Middle", "Harder", "Hardest fifth")
NO_LEVEL = -1


def can_be_levelled(corpus: Corpus) -> bool:
    return len(corpus) <= MOST_LEVELLED_TEXTS and int(filled(corpus.table["text"]).sum()) >= 2


@dataclass(frozen=True, eq=False)
class DocumentLevels:
    """By row: a rank among `names`, easiest first, and a place in the order from easiest to hardest.

    A record without a text has NO_LEVEL, and comes last.
    """

    names: tuple[str, ...]
    ranks: np.ndarray
    places: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, levelling: Levelling, difficulty: np.ndarray) -> "DocumentLevels":
        """The levels that were known or predicted. Where too few are known, the corpus's fifths by `difficulty`."""
        has_text, difficulty = filled(corpus.table["text"]), difficulty[: len(corpus)]
        if np.count_nonzero(levelling.labels.counts) > 1:
            names, ranks = levelling.labels.names, levelling.predicted[: len(corpus)]
        else:
            bounds = np.quantile(difficulty[has_text], [0.2, 0.4, 0.6, 0.8])
            names, ranks = FIFTHS, np.searchsorted(bounds, difficulty)
        within_level = np.unique(difficulty, return_inverse=True)[1]
        places = np.where(has_text, ranks, len(names)) * len(corpus) + within_level
        return cls(names, np.where(has_text, ranks, NO_LEVEL), places)

    def rank_of(self, topic: Topic) -> int:
        """The level of its middle document."""
        ranks = self.ranks[topic.documents]
        ranks = np.sort(ranks[ranks != NO_LEVEL])
        return int(ranks[(len(ranks) - 1) // 2]) if len(ranks) else NO_LEVEL
