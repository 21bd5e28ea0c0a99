"""The views in which texts are compared. A `Space` is fitted to a corpus once, and then places any text in them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.levels.coupling import VIEWS, coupling_factor, word_distributions
from textstrata.core.levels.features import PUBLISHED_FAMILIES, Feature
from textstrata.core.levels.measurements import Measurements


@dataclass(frozen=True)
class Views:
    """A row for each text. `values` holds the raw features, and `standard` the same as clipped z-scores."""

    values: np.ndarray
    standard: np.ndarray
    linguistic: np.ndarray
    sur: np.ndarray
    lex: np.ndarray
    syn: np.ndarray
    words: csr_array

    @property
    def lengths(self) -> np.ndarray:
        """Words in each text."""
        return self.values[:, 0]


@dataclass(frozen=True)
class Space:
    """`spellings` is the vocabulary as UTF-8, a word a line. `sur`, `lex` and `syn` are its coupling factors."""

    spellings: np.ndarray
    idf: np.ndarray
    centre: np.ndarray
    spread: np.ndarray
    sur: np.ndarray
    lex: np.ndarray
    syn: np.ndarray

    @classmethod
    def fit(cls, measured: Measurements) -> "Space":
        texts_with = np.bincount(measured.counts.indices, minlength=measured.counts.shape[1])
        used = np.flatnonzero(texts_with)
        distributions = word_distributions(measured.sentence_scores, measured.sentence_words)[:, used]
        scaled = _scaled(measured.features, measured.values)
        written = scaled[measured.values[:, 0] > 0] if len(used) else scaled
        spread = written.std(axis=0)
        return cls(
            np.frombuffer("\n".join(measured.lexicon.words[index] for index in used).encode(), dtype=np.uint8),
            1 + np.log((1 + len(scaled)) / (1 + texts_with[used])),
            written.mean(axis=0),
            np.where(spread > 1e-9, spread, 1),
            **{view: coupling_factor(distributions[list(scores)]) for view, scores in VIEWS.items()},
        )

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.spellings.tobytes().decode().split("\n")) if word}

    def project(self, measured: Measurements) -> Views:
        columns = np.array([self.vocabulary.get(word, -1) for word in measured.lexicon.words], dtype=np.int32)
        shared = measured.counts[:, columns >= 0]
        counts = csr_array(
            (shared.data, columns[columns >= 0][shared.indices], shared.indptr), shape=(shared.shape[0], len(self.idf))
        )
        tfidf = with_data(counts, counts.data * self.idf[counts.indices])
        standard = (_scaled(measured.features, measured.values) - self.centre) / self.spread
        published = [feature.family in PUBLISHED_FAMILIES for feature in measured.features]
        return Views(
            measured.values,
            standard.clip(-4, 4).astype(np.float32),
            standard[:, published].astype(np.float32),
            *((tfidf @ factor).astype(np.float32) for factor in (self.sur, self.lex, self.syn)),
            unit_rows(with_data(counts, (1 + np.log(counts.data)) * self.idf[counts.indices])),
        )


def with_data(matrix: csr_array, data: np.ndarray) -> csr_array:
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_rows(matrix: csr_array) -> csr_array:
    norms = np.sqrt(with_data(matrix, matrix.data**2).sum(axis=1))
    return with_data(matrix, (matrix.data / np.repeat(norms, np.diff(matrix.indptr))).astype(np.float32))


def _scaled(features: tuple[Feature, ...], values: np.ndarray) -> np.ndarray:
    """Counts and shares are skewed; their logarithms and roots are nearer to normal."""
    scales = {"count": np.log1p, "share": np.sqrt, "number": np.asarray}
    return np.column_stack([scales[feature.unit](column) for feature, column in zip(features, values.T, strict=True)])
