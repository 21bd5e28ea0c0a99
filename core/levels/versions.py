"""Versions of one article: the same content rewritten for different readers."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array


def find_versions(words: csr_array, given: Sequence[str], precedence: np.ndarray) -> np.ndarray:
    first: dict[object, int] = {}
    for row in np.argsort(precedence):
        first.setdefault(given[row] or row, len(first))
    return np.array([first[name or row] for row, name in enumerate(given)])
