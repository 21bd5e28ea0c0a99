"""Judging a text by the company its words keep: what the other texts that use them are like.

This is the paper's word coupling taken further. A text's own article is always left out, or its rare words would
merely describe it to itself.
"""

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.levels.space import Space, row_sums, with_data
from textstrata.core.levels.versions import article_sums

SHRINKAGE = 12
_TILTS = (-3.0, -1.5, 1.5)
_QUANTILES = (0.05, 0.15, 0.3, 0.5)


class Company:
    """One kind of term in some texts. `counted` marks those of them that belong to the corpus."""

    def __init__(self, space: Space, name: str, terms: csr_array, articles: np.ndarray, counted: np.ndarray) -> None:
        self._space, self._name, self._articles, self._counted = space, name, articles, counted
        self._terms = with_data(terms, np.ones(terms.nnz, dtype=np.float32))
        self._sizes = np.diff(terms.indptr)
        # A cell is one term in one article that has several versions.
        self._alone = np.bincount(articles)[articles] == 1
        self._shared = np.flatnonzero(np.repeat(~self._alone, self._sizes))
        self._shared_starts = np.append(0, np.cumsum(self._sizes * ~self._alone))
        article = np.repeat(articles.astype(np.int64), np.diff(self._shared_starts))
        self._cells = np.unique(article * terms.shape[1] + terms.indices[self._shared], return_inverse=True)[1]

    def profile(self, traits: np.ndarray) -> np.ndarray:
        """(texts, traits): over a text's terms, the mean of the centred traits of the other texts that hold each."""
        terms, ones = self._terms, np.ones(len(traits))
        others = self._elsewhere("texts", ones)
        weights = (others > 1.5) / (others + SHRINKAGE)
        # Most terms occur once, and say nothing; leaving them out keeps the table of sums small.
        repeated = self._totals("texts", ones) > 1.5
        columns = (np.cumsum(repeated, dtype=np.int32) * repeated)[terms.indices]
        shape = (terms.shape[0], int(repeated.sum()) + 1)
        sums = self._space.learn(
            f"{self._name}.traits", lambda: csr_array((terms.data, columns, terms.indptr), shape).T @ traits
        )
        own = traits * self._counted[:, None]
        by_cell = csr_array(
            (weights[self._shared], self._cells, self._shared_starts), (len(traits), len(self._cells) + 1)
        )
        overlap = by_cell @ with_data(by_cell, np.ones(by_cell.nnz, dtype=np.float32)).T
        total = csr_array((weights, columns, terms.indptr), shape) @ sums
        total -= overlap @ own + (row_sums(terms, weights) * self._alone)[:, None] * own
        # The traits sum to zero, so the rest of the corpus is the mirror of the article left out. Centre on that rest.
        rest = self._rest("texts", ones)
        total += (row_sums(terms, weights * others) / np.maximum(rest, 1))[:, None] * article_sums(own, self._articles)
        return total / np.maximum(self._sizes, 1).astype(np.float32)[:, None]

    def familiarity(self, difficulty: np.ndarray) -> np.ndarray:
        """How often a text's terms occur in easy texts and in hard ones: a word list graded by the corpus itself."""
        uses = []
        for tilt in _TILTS:
            name, values = f"tilt{tilt}", np.exp(tilt * difficulty.astype(float))
            rest = self._rest(name, values)
            to_whole = (self._space.arrays[f"{self._name}.{name}.whole"] / np.maximum(rest, 1e-3)).astype(np.float32)
            uses.append(np.log(self._elsewhere(name, values) * np.repeat(to_whole, self._sizes) + np.float32(0.3)))
        summaries = [self._summary(f"uses{index}", each, _QUANTILES) for index, each in enumerate(uses)]
        return np.hstack([*summaries, self._summary("lean", uses[1] - uses[2], (0.03, 0.1, 0.3, 0.7, 0.9))])

    def _summary(self, name: str, values: np.ndarray, quantiles: tuple[float, ...]) -> np.ndarray:
        """Each text's mean of a value per term, and the root of the share of its terms under each quantile."""
        cuts = self._space.learn(
            f"{self._name}.{name}.cuts", lambda: np.quantile(np.append(values[:200_000], 0), quantiles) + 1e-3
        )
        sums = [row_sums(self._terms, each) for each in (values, *(values < float(cut) for cut in cuts))]
        means = np.column_stack(sums) / np.maximum(self._sizes, 1)[:, None]
        return np.column_stack([means[:, 0], np.sqrt(means[:, 1:])])

    def _totals(self, name: str, values: np.ndarray) -> np.ndarray:
        return self._space.learn(f"{self._name}.{name}", lambda: self._terms.T @ values.astype(float))

    def _rest(self, name: str, values: np.ndarray) -> np.ndarray:
        """For each text, the sum of a value over all the corpus's other articles."""
        whole = self._space.learn(f"{self._name}.{name}.whole", values.sum)
        return whole - article_sums(values * self._counted, self._articles)

    def _elsewhere(self, name: str, values: np.ndarray) -> np.ndarray:
        """For each term of each text, the sum of a value over the corpus's other articles that hold the term."""
        own = np.repeat(values.astype(float) * self._counted, self._sizes)
        own[self._shared] = np.bincount(self._cells, own[self._shared])[self._cells]
        np.subtract(self._totals(name, values)[self._terms.indices], own, out=own)
        return np.maximum(own.astype(np.float32), 0)
