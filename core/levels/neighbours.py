"""Exact nearest neighbours in linear memory, and the graphs made from them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numba
import numpy as np
from scipy.sparse import csr_array

from textstrata.core.levels.threads import in_threads, spans

_BLOCK = 128


@dataclass(frozen=True)
class Neighbours:
    """Each text's nearest texts, nearest first: `rows` and `distances` are (n, k)."""

    rows: np.ndarray
    distances: np.ndarray

    def first(self, k: int) -> "Neighbours":
        return Neighbours(self.rows[:, :k], self.distances[:, :k])

    def part(self, span: slice) -> "Neighbours":
        return Neighbours(self.rows[span], self.distances[span])

    def weights(self) -> np.ndarray:
        """Inverse distances that sum to 1 for each text. The small offset lets identical texts be neighbours."""
        weights = self.distances.astype(float)  # worked on in place: fresh memory costs more than the arithmetic
        weights += 1e-3 * weights[:, -1:]
        weights += 1e-12
        np.reciprocal(weights, out=weights)
        weights /= weights.sum(axis=1, keepdims=True)
        return weights

    def graph(self, size: int) -> csr_array:
        return graph_of(self.rows, self.weights(), size)


class Graphs(Mapping[str, csr_array]):
    """Graphs by name. One that is given as neighbours is built when it is first asked for, which most never are."""

    def __init__(self, sources: Mapping[str, Neighbours | csr_array], size: int) -> None:
        self._sources, self._size = dict(sources), size

    def __getitem__(self, name: str) -> csr_array:
        if isinstance(source := self._sources[name], Neighbours):
            source = self._sources[name] = source.graph(self._size)
        return source

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)


def graph_of(rows: np.ndarray, weights: np.ndarray, size: int) -> csr_array:
    """The graph in which text d has the edges `rows[d]`, among `size` texts. It takes `weights` over."""
    count, k = rows.shape
    starts = np.arange(count + 1, dtype=np.int32) * k
    return csr_array((weights.ravel(), rows.astype(np.int32, order="C").ravel(), starts), shape=(count, size))


def nearest(points: np.ndarray, k: int, precedence: np.ndarray, queries: np.ndarray | None = None) -> Neighbours:
    """The k points nearest to each query, or to each point but itself. Ties go to the lower `precedence`.

    Points are sorted along their widest axis, and a search stops where the gap on that axis alone is too large.
    """
    k = max(0, min(k, len(points) - (queries is None)))
    count = len(points if queries is None else queries)
    rows, squares = np.zeros((count, k), dtype=np.int32), np.full((count, k), np.inf, dtype=np.float32)
    if not (k and count):
        return Neighbours(rows, squares)
    by_precedence = np.argsort(precedence)
    points = points[by_precedence].astype(float)
    centre = points.mean(axis=0)
    points -= centre
    spreads, axes = np.linalg.eigh(points.T @ points)
    # Axes that the points do not spread along can only add to the distance of an outside query.
    axes = axes[:, (spreads >= 1e-12 * spreads[-1]) | (queries is not None)][:, ::-1]
    # Equal points must stay exactly equal, which a BLAS product does not promise.
    turned = np.einsum("nd,de->ne", points, axes).astype(np.float32)
    asked = turned if queries is None else np.einsum("nd,de->ne", queries - centre, axes).astype(np.float32)
    along, asked_along = (np.argsort(each[:, 0], kind="stable").astype(np.int32) for each in (turned, asked))
    padded = np.full((-(-len(points) // _BLOCK) * _BLOCK, axes.shape[1]), 1e18, dtype=np.float32)
    padded[: len(points)] = turned[along]
    blocks = np.ascontiguousarray(padded.reshape(-1, _BLOCK, axes.shape[1]).transpose(0, 2, 1))
    asked = np.ascontiguousarray(asked)
    batches = [asked_along[span] for span in spans(count, _BLOCK)]
    in_threads(lambda batch: _search(blocks, along, asked, batch, queries is None, rows, squares), batches)
    back = np.argsort(by_precedence) if queries is None else slice(None)
    return Neighbours(by_precedence[rows[back]].astype(np.int32), np.sqrt(squares[back]))


@numba.njit(cache=True, nogil=True, fastmath={"contract"})
def _search(
    blocks: np.ndarray,
    names: np.ndarray,
    queries: np.ndarray,
    batch: np.ndarray,
    skip_self: bool,
    rows: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Fill in the neighbours of a batch of queries that lie close on axis 0, working outwards block by block."""
    last = rows.shape[1] - 1
    home = 0
    while home + 1 < len(blocks) and blocks[home + 1, 0, 0] <= queries[batch[len(batch) // 2], 0]:
        home += 1
    sums = np.empty(_BLOCK, dtype=np.float32)
    for step in range(2 * len(blocks)):
        index = home + (step + 1) // 2 * (1 if step % 2 else -1)
        if not 0 <= index < len(blocks):
            continue
        block = blocks[index]
        for query in batch:
            point, found, best = queries[query], rows[query], squares[query]
            gap = max(block[0, 0] - point[0], point[0] - block[0, _BLOCK - 1], np.float32(0))
            if gap * gap > best[last]:
                continue
            for slot in range(_BLOCK):
                sums[slot] = 0
            for axis in range(len(point)):
                value = point[axis]
                for slot in range(_BLOCK):
                    difference = block[axis, slot] - value
                    sums[slot] += difference * difference
            limit, close = best[last], 0
            for slot in range(_BLOCK):
                close += sums[slot] <= limit
            for slot in range(min(_BLOCK, len(names) - index * _BLOCK) if close else 0):
                square = sums[slot]
                if square > best[last]:
                    continue
                name, place = names[index * _BLOCK + slot], last
                if (skip_self and name == query) or (square == best[last] and name > found[last]):
                    continue
                while place and (best[place - 1] > square or (best[place - 1] == square and found[place - 1] > name)):
                    best[place], found[place] = best[place - 1], found[place - 1]
                    place -= 1
                best[place], found[place] = square, name
