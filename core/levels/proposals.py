"""Which texts to label next."""

import numpy as np

from textstrata.core.levels.analysis import Analysis
from textstrata.core.levels.labels import Labels


def propose(analysis: Analysis, labels: Labels, count: int = 10, *, among: np.ndarray | None = None) -> np.ndarray:
    order = np.argsort(analysis.precedence)
    return order[~labels.known[order]][:count]
