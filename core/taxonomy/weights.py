"""The edge weight of GraBTax, section 3.2: w = (1 + λ1·[either ranks first for the other] + λ2·Jaccard) · count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.taxonomy.association import cooccurrence, first_ranked
from textstrata.core.taxonomy.packed import Rows, offsets_of
from textstrata.core.taxonomy.topics import TopicSet
from textstrata.core.taxonomy.words import normalise

HUGE = 1e12  # a larger λ would change nothing, until it overflowed

wording_of = lru_cache(1 << 14)(normalise)


def incidence(sets: Iterable[Iterable[str]]) -> tuple[csr_array, list[str]]:
    """A binary matrix with a row for each set, and the names of its columns."""
    columns: dict[str, int] = {}
    held = [sorted({columns.setdefault(name, len(columns)) for name in names}) for names in sets]
    rows = Rows(np.fromiter(chain.from_iterable(held), np.int32), offsets_of(np.array([len(row) for row in held])))
    return rows.matrix(max(len(columns), 1), np.ones(len(rows.values), np.float32)), list(columns)


@dataclass(frozen=True, eq=False)
class Subgraph:
    """The association graph among some topics. Matrices go by position in `ids`."""

    topics: TopicSet
    ids: np.ndarray
    labels: Sequence[str]
    counts: csr_array

    @classmethod
    def of(cls, topics: TopicSet, ids: np.ndarray) -> "Subgraph":
        return cls(topics, ids, [topics.labels[each] for each in ids.tolist()], cooccurrence(topics, ids))

    def __len__(self) -> int:
        return len(self.ids)

    def among(self, positions: np.ndarray) -> "Subgraph":
        labels = [self.labels[each] for each in positions]
        return Subgraph(self.topics, self.ids[positions], labels, self.counts[positions][:, positions])

    @cached_property
    def wordings(self) -> list[tuple[str, ...]]:
        return [wording_of(label) for label in self.labels]

    @cached_property
    def word_ids(self) -> dict[str, int]:
        """The index's ids for the words of the labels."""
        pairs = zip(self.wordings, map(self.topics.words, self.ids.tolist()), strict=True)
        return {word: at for words, ids in pairs if len(words) == len(ids) for word, at in zip(words, ids, strict=True)}

    @cached_property
    def frequency(self) -> np.ndarray:
        return self.topics.frequency[self.ids]

    @cached_property
    def companions(self) -> csr_array:
        """True where either of two topics ranks first for the other."""
        first = first_ranked(self.topics, self.ids, self.counts)
        return csr_array(first + first.T)

    @cached_property
    def jaccard(self) -> csr_array:
        """Shared words over all words, for each two labels."""
        words, _ = incidence(self.wordings)
        sizes, shared = words.sum(axis=1), (words @ words.T).tocoo()
        shared.data = shared.data.astype(float) / (sizes[shared.row] + sizes[shared.col] - shared.data)
        return shared.tocsr()

    def bonus(self, lambda1: float, lambda2: float) -> csr_array:
        """What the two λ terms add to the factor 1."""
        return min(float(lambda1), HUGE) * self.companions + min(float(lambda2), HUGE) * self.jaccard

    def weights(self, lambda1: float, lambda2: float) -> csr_array:
        return csr_array(self.counts + self.counts.multiply(self.bonus(lambda1, lambda2)))
