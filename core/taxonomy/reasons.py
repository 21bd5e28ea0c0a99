"""The numbers behind a tree, read from the same objects that built it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textstrata.core.taxonomy.association import rank
from textstrata.core.taxonomy.chances import bonus_score
from textstrata.core.taxonomy.evidence import CUES, Evidence
from textstrata.core.taxonomy.query import Query
from textstrata.core.taxonomy.selection import query_ranks
from textstrata.core.taxonomy.settings import TaxonomySettings
from textstrata.core.taxonomy.weights import Subgraph

BONUS_REASON = "λ1 and λ2 add weight, for a first rank or shared words"
WORTH_SAYING = 0.25


@dataclass(frozen=True)
class PairWeight:
    """total = (1 + rank_bonus + word_bonus) · count. `rank` is the other topic's for this one."""

    count: int
    rank: int
    reverse_rank: int
    jaccard: float
    rank_bonus: float
    word_bonus: float
    total: float


@dataclass(frozen=True)
class Placement:
    """Why a topic sits under a parent.

    `shared` of the topic's `documents` are among the `parent_documents`. `rank` is the parent's for the topic, or None
    if they never meet. `evidence` lists what spoke for this parent in the refined method, strongest first,
    each with what it added to the log of the odds, compared with the median candidate.
    """

    documents: int
    parent_documents: int
    shared: int
    rank: int | None
    evidence: tuple[tuple[str, float], ...] = ()


@dataclass(frozen=True, eq=False)
class Reasons:
    """Answers about any of the tree's topics, by key, whether or not they are parent and child."""

    graph: Subgraph
    keys: Sequence[str]
    query: Query
    settings: TaxonomySettings
    evidence: Evidence | None = None

    def weight(self, key: str, other: str) -> PairWeight:
        pair = self.graph.among(np.array([self.keys.index(key), self.keys.index(other)]))
        first, second = pair.ids.tolist()
        lambda1, lambda2 = self.settings.lambda1, self.settings.lambda2
        return PairWeight(
            count=int(pair.counts[0, 1]),
            rank=rank(pair.topics, second, given=first),
            reverse_rank=rank(pair.topics, first, given=second),
            jaccard=float(pair.jaccard[0, 1]),
            rank_bonus=float(pair.bonus(lambda1, 0)[0, 1]),
            word_bonus=float(pair.bonus(0, lambda2)[0, 1]),
            total=float(pair.weights(lambda1, lambda2)[0, 1]),
        )

    def placement(self, key: str, parent: str | None) -> Placement:
        """A parent of None is the query."""
        topics, child = self.graph.topics, self.graph.ids[self.keys.index(key)]
        documents = topics.documents_of.row(child)
        if parent is None:
            shared = int(np.isin(documents, self.query.documents).sum())
            place = query_ranks(topics, self.query, np.array([child]), np.inf)[0]
            return Placement(len(documents), len(self.query.documents), shared, int(place) if place < np.inf else None)
        above, weight = self.graph.ids[self.keys.index(parent)], self.weight(key, parent)
        return Placement(
            len(documents),
            int(topics.frequency[above]),
            weight.count,
            weight.rank if weight.count else None,
            self._in_favour(child, above, weight),
        )

    def _in_favour(self, child: int, parent: int, weight: PairWeight) -> tuple[tuple[str, float], ...]:
        if self.evidence is None:
            return ()
        ids = self.evidence.graph.ids.tolist()
        row, column = ids.index(child), ids.index(parent)
        cues = self.evidence.cues(np.array([row]))
        points = {
            CUES[name].reason: float(self.evidence.weights[name] * (cue[0, column] - np.median(cue)))
            for name, cue in cues.items()
        }
        usual = self.evidence.graph.bonus(1, 1)[row, column]
        points[BONUS_REASON] = float(bonus_score(np.array(weight.rank_bonus + weight.word_bonus), usual))
        return tuple(sorted((each for each in points.items() if each[1] >= WORTH_SAYING), key=lambda each: -each[1]))
