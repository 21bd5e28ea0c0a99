"""What a corpus teaches about the scale of things, kept so that other texts can be measured against it."""

from collections.abc import Callable, Mapping

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.levels.threads import spans

_LANDMARKS = 512
_SAMPLE = 8192
_CHUNK = 4096


class Space:
    """Named statistics. Each is computed from the first texts to ask for it, the corpus, and then stays fixed.

    So one piece of code both fits a corpus and places new texts. The corpus comes in the order of its texts' hashes,
    which makes its first rows a random sample.
    """

    def __init__(self, arrays: Mapping[str, np.ndarray] | None = None) -> None:
        self.arrays = dict(arrays or {})

    def learn(self, name: str, compute: Callable[[], np.ndarray]) -> np.ndarray:
        if name not in self.arrays:
            self.arrays[name] = np.asarray(compute())
        return self.arrays[name]

    def standardise(self, name: str, values: np.ndarray, limit: float = 4) -> np.ndarray:
        """Z-scores by column, clipped. A column that does not vary in the corpus becomes zeros."""
        centre, spread = self.learn(
            f"{name}.moments", lambda: np.array([values.mean(axis=0, dtype=float), values.std(axis=0, dtype=float)])
        )
        return ((values - centre) / np.where(spread > 1e-6, spread, np.inf)).clip(-limit, limit).astype(np.float32)

    def balance(self, name: str, values: np.ndarray) -> np.ndarray:
        """Centre the columns and scale them together, so that a row's mean squared length is 1."""
        centred = values - self.learn(f"{name}.centre", lambda: values.mean(axis=0, dtype=float).astype(np.float32))
        size = float(self.learn(f"{name}.size", lambda: np.sqrt(np.square(centred).sum(dtype=float) / len(values))))
        return centred.astype(np.float32, copy=False) * (1 / size if size > 1e-5 else 0)

    def axes(self, name: str, centred: np.ndarray, count: int) -> np.ndarray:
        """(columns, count): the principal axes."""
        return self.learn(f"{name}.axes", lambda: leading(centred[:_SAMPLE].T @ centred[:_SAMPLE], count)[1])

    def kernel_map(
        self, name: str, points: np.ndarray, kernel: Callable[[np.ndarray], np.ndarray], rank: int
    ) -> np.ndarray:
        """Nyström coordinates, whose dot products approximate `kernel` of the squared distance (1 on average)."""
        points = self.balance(f"{name}.points", points)
        landmarks = self.learn(f"{name}.landmarks", lambda: points[: min(4 * rank, _LANDMARKS)].copy())

        def to_landmarks(some: np.ndarray) -> np.ndarray:
            squares = (np.square(some).sum(axis=1)[:, None] + np.square(landmarks).sum(axis=1)) / 2 - some @ landmarks.T
            return kernel(np.maximum(squares, 0))

        mapping = self.learn(f"{name}.mapping", lambda: whitening(to_landmarks(landmarks), rank))
        return np.vstack([to_landmarks(points[span]) @ mapping for span in spans(len(points), _CHUNK)])

    def compact(self, name: str, terms: csr_array) -> csr_array:
        """Renumber hashed terms by the corpus's. All those that it lacks go to one last column."""

        def seen() -> np.ndarray:
            present = np.zeros(terms.shape[1], dtype=bool)
            present[terms.indices] = True
            return np.flatnonzero(present).astype(np.int32)

        buckets = self.learn(f"{name}.buckets", seen)
        columns = np.full(terms.shape[1], len(buckets), dtype=np.int32)
        columns[buckets] = np.arange(len(buckets))
        return csr_array((terms.data, columns[terms.indices], terms.indptr), shape=(terms.shape[0], len(buckets) + 1))


def leading(symmetric: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The largest eigenvalues and their vectors."""
    values, vectors = np.linalg.eigh(symmetric.astype(float))
    return values[::-1][:count], vectors[:, ::-1][:, :count].astype(np.float32)


def whitening(gram: np.ndarray, rank: int) -> np.ndarray:
    """Maps similarities to landmarks onto coordinates along the main axes of the landmarks' `gram` matrix."""
    values, vectors = leading(gram, rank)
    return (vectors / np.sqrt(np.where(values > 1e-3, values, np.inf))).astype(np.float32)


def with_data(matrix: csr_array, data: np.ndarray) -> csr_array:
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def row_sums(matrix: csr_array, data: np.ndarray) -> np.ndarray:
    """Each row's sum of a value per entry."""
    return with_data(matrix, data.astype(np.float32, copy=False)) @ np.ones(matrix.shape[1], dtype=np.float32)


def unit_rows(matrix: csr_array, data: np.ndarray) -> csr_array:
    norms = np.sqrt(row_sums(matrix, data**2))
    return with_data(matrix, (data / np.repeat(norms, np.diff(matrix.indptr))).astype(np.float32))
