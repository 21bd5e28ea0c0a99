"""From evidence and the λ weights to the chance of each link."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.taxonomy.evidence import Evidence

CANDIDATES = 24  # parents kept for each topic, so that memory grows linearly
CELLS_AT_ONCE = 500_000
BONUS_POWER = 0.5
NO_PARENT_SCORE = 3.4


def no_parent_odds(size: int, score: float = NO_PARENT_SCORE) -> float:
    """The odds that none of so many topics is a topic's parent."""
    return float(np.exp(score) * size**0.5)


@dataclass(frozen=True, eq=False)
class Candidates:
    """Row c holds the likeliest parents of topic c and their odds. `other_odds` is the sum for all other answers."""

    parents: np.ndarray
    odds: np.ndarray
    other_odds: np.ndarray

    @classmethod
    def of(cls, evidence: Evidence) -> "Candidates":
        size = len(evidence.graph)
        blocks = []
        for children in np.array_split(np.arange(size), min(size, 1 + size * size // CELLS_AT_ONCE)):
            odds = np.exp(evidence.scores(children), dtype=float)
            odds[np.arange(len(children)), children] = 0
            kept = min(CANDIDATES, size)
            parents = np.sort(np.argpartition(-odds, kept - 1)[:, :kept])
            best = np.take_along_axis(odds, parents, axis=1)
            blocks.append((parents, best, odds.sum(axis=1) - best.sum(axis=1) + no_parent_odds(size)))
        return cls(*(np.concatenate(part) for part in zip(*blocks, strict=True)))

    def chances(self, bonus: csr_array) -> csr_array:
        """(children, parents). `bonus` is what λ1 and λ2 add to the paper's weight; here it multiplies the odds."""
        size, width = self.parents.shape
        children, parents = np.repeat(np.arange(size), width), self.parents.ravel()
        odds = self.odds * (1 + bonus[children, parents].reshape(size, width)) ** BONUS_POWER
        shares = (odds / (odds.sum(axis=1) + self.other_odds)[:, None]).ravel()
        offsets = np.arange(size + 1) * width
        opposite = csr_array((shares, parents, offsets), (size, size))[parents, children]
        # Two topics cannot each be the other's parent: the likelier direction keeps most of its chance.
        kept = shares * shares / (shares + opposite).clip(1e-300)
        kept /= 1 - np.bincount(children, shares - kept)[children]
        return csr_array((kept, parents, offsets), (size, size))
