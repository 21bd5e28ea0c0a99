"""How well predicted levels agree with known ones, with intervals."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import coo_array

DRAWS = 2000
MEASURES = ("accuracy", "within_one", "macro_f1", "kappa")


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, value: float, draws: np.ndarray) -> "Estimate":
        low, high = np.quantile(draws, [0.025, 0.975])
        return cls(float(value), float(min(low, value)), float(max(high, value)))


@dataclass(frozen=True, eq=False)
class Predictions:
    """Known and predicted ranks of the texts in `rows`. Texts that share one of `groups` count as one draw."""

    rows: np.ndarray
    truth: np.ndarray
    predicted: np.ndarray
    groups: np.ndarray

    @property
    def right(self) -> np.ndarray:
        return self.truth == self.predicted

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """Each of MEASURES. Kappa has quadratic weights.

        Intervals come from a Bayesian bootstrap with half a right and half a wrong answer added, so that ten right
        out of ten is not certainty. For accuracy on single texts that is Jeffreys' interval.
        """
        pairs, counts, drawn = _resample(np.column_stack([self.truth, self.predicted]), self.groups)
        levels = np.unique(pairs)
        places, step = np.arange(len(levels)), min(2, len(levels) - 1)
        missed = levels[np.where(places >= step, places - step, np.minimum(places + step, len(levels) - 1))]
        added = np.column_stack([np.tile(levels, 2), np.concatenate([levels, missed])])
        extra = np.random.default_rng(1).gamma(0.5 / len(levels), size=(DRAWS, len(added)))
        values, draws = _measure(pairs, counts[None]), _measure(np.vstack([pairs, added]), np.hstack([drawn, extra]))
        return {name: Estimate.of(value[0], each) for name, value, each in zip(MEASURES, values, draws, strict=True)}

    def gain_over(self, other: "Predictions") -> Estimate:
        """This accuracy minus that of other predictions for the same texts, compared text by text."""
        gains, _, drawn = _resample((self.right.astype(int) - other.right)[:, None], self.groups)
        won, lost = np.random.default_rng(1).gamma(0.5, size=(2, DRAWS))
        draws = (drawn @ gains[:, 0] + won - lost) / (drawn.sum(axis=1) + won + lost)
        return Estimate.of(self.accuracy - other.accuracy, draws)


def as_percent(share: float) -> str:
    """A whole percentage that is 100% only if nothing was missed."""
    return f"{share if share > 1 - 1e-9 else min(share, 0.99):.0%}"


def _resample(outcomes: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct rows of `outcomes`, how often each occurs, and its weight in each draw (draws, distinct).

    Each group gets an exponential weight. Groups with the same outcomes are drawn together, as one gamma weight.
    """
    distinct, kinds, counts = np.unique(outcomes, axis=0, return_inverse=True, return_counts=True)
    members = defaultdict(list)
    for group, kind in zip(groups.tolist(), kinds.ravel().tolist(), strict=True):
        members[group].append(kind)
    alike = sorted(Counter(tuple(sorted(each)) for each in members.values()).items())
    cells = np.array([(kind, at) for at, (each, _) in enumerate(alike) for kind in each])
    holds = coo_array((np.ones(len(cells)), cells.T), shape=(len(distinct), len(alike)))
    weights = np.random.default_rng(0).gamma([count for _, count in alike], size=(DRAWS, len(alike)))
    return distinct, counts, (holds.tocsr() @ weights.T).T


def _measure(pairs: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """MEASURES for each row of weights over the (truth, predicted) pairs."""
    shares, (truth, predicted) = weights / weights.sum(axis=1, keepdims=True), pairs.T
    gaps, levels = np.abs(truth - predicted), np.unique(pairs)
    is_true, is_predicted = truth[:, None] == levels, predicted[:, None] == levels
    f1 = 2 * (shares @ (is_true & is_predicted)) / (shares @ is_true + shares @ is_predicted)
    by_chance = shares @ truth**2 + shares @ predicted**2 - 2 * (shares @ truth) * (shares @ predicted)
    kappa = 1 - shares @ gaps**2 / np.maximum(by_chance, 1e-12)
    return shares @ (gaps == 0), shares @ (gaps <= 1), f1.mean(axis=1), kappa
