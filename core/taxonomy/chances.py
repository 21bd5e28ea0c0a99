"""From evidence and the λ weights to the chance of each link."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.taxonomy.evidence import Evidence
from textstrata.core.taxonomy.weights import Subgraph

CANDIDATES = 24  # parents kept for each topic, so that memory grows linearly
CELLS_AT_ONCE = 500_000
BONUS_POWER = 0.5
LEVERAGE = 5


def bonus_score(bonus: np.ndarray, usual_bonus: np.ndarray) -> np.ndarray:
    """What the paper's factor 1 + λ1·[rank 1] + λ2·Jaccard adds to a link's score, given its value at λ1 = λ2 = 1.

    The cues already say much of the same, so that value counts little. A departure from it is the user's wish, and
    has to be able to outweigh them.
    """
    return BONUS_POWER * np.log1p(usual_bonus) + LEVERAGE * (np.log1p(bonus) - np.log1p(usual_bonus))


def no_parent_odds(scores: np.ndarray) -> np.ndarray:
    """For each topic, the odds that none of the others is its parent."""
    return np.exp(scores) * len(scores) ** 0.5


@dataclass(frozen=True, eq=False)
class Candidates:
    """Row c holds the likeliest parents of topic c and their odds. `other_odds` is the sum for all other answers."""

    graph: Subgraph
    parents: np.ndarray
    odds: np.ndarray
    other_odds: np.ndarray

    @classmethod
    def of(cls, evidence: Evidence) -> "Candidates":
        size = len(evidence.graph)
        kept, no_parent, blocks = min(CANDIDATES, size), no_parent_odds(evidence.no_parent_scores()), []
        for children in np.array_split(np.arange(size), min(size, 1 + size * size // CELLS_AT_ONCE)):
            odds = np.exp(evidence.scores(children), dtype=float)
            odds[np.arange(len(children)), children] = 0
            parents = np.sort(np.argpartition(-odds, kept - 1)[:, :kept])
            best = np.take_along_axis(odds, parents, axis=1)
            blocks.append((parents, best, odds.sum(axis=1) - best.sum(axis=1) + no_parent[children]))
        return cls(evidence.graph, *(np.concatenate(part) for part in zip(*blocks, strict=True)))

    def chances(self, lambda1: float = 1, lambda2: float = 1) -> csr_array:
        """(children, parents): the chance that this is the child's very best parent."""
        size, width = self.parents.shape
        children, parents = np.repeat(np.arange(size), width), self.parents.ravel()
        bonuses = (self.graph.bonus(*lambdas)[children, parents] for lambdas in ((lambda1, lambda2), (1, 1)))
        odds = self.odds * np.exp(bonus_score(*bonuses)).reshape(size, width)
        shares = (odds / (odds.sum(axis=1) + self.other_odds)[:, None]).ravel()
        offsets = np.arange(size + 1) * width
        opposite = csr_array((shares, parents, offsets), (size, size))[parents, children]
        # Two topics cannot each be the other's parent: the less likely direction gives up most of its chance.
        kept = shares * shares / (shares + opposite).clip(1e-300)
        kept /= 1 - np.bincount(children, shares - kept)[children]
        return csr_array((kept, parents, offsets), (size, size))
