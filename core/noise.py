"""Which of many scores cannot be told from the best one."""

from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist

import numpy as np

Z_95 = NormalDist().inv_cdf(0.975)
NEGLIGIBLE = 0.005  # half a point: less is no reason to change a setting, however exact the measure


@dataclass(frozen=True, eq=False)
class Scores:
    """One measure for each candidate, NaN where it has none.

    `errors` are the standard errors of the paired differences from the candidate `best`: zeros for an exact measure.
    """

    values: np.ndarray
    best: int
    errors: np.ndarray

    @cached_property
    def gaps(self) -> np.ndarray:
        return np.abs(self.values - self.values[self.best])

    @cached_property
    def could_be_best(self) -> np.ndarray:
        """A mask that holds the truly best candidate 95 times in 100.

        The leader was picked for its luck as well as its merit, so the 5% is shared out among its rivals.
        """
        rivals = max(int(np.isfinite(self.values).sum()) - 1, 2)
        return self.gaps <= np.maximum(NormalDist().inv_cdf(1 - 0.05 / rivals) * self.errors, NEGLIGIBLE)
