"""Versions of one article: the same content, rewritten for different readers."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy.sparse import csr_array, triu

from textstrata.core.levels.space import with_data

MOST_VERSIONS = 32
"""A larger group is a series or a source, not one article."""

_SIZES, _COSINES = (15, 45), (0.9, 0.45)
"""The TF-IDF cosine that makes two texts versions falls as the smaller one's different words grow in number."""

_RARE = 40
_CHUNK = 2048


def group_texts(words: csr_array, texts: Sequence[Hashable], given: Sequence[str]) -> np.ndarray:
    """Number the articles in order of appearance. Texts with a `given` group keep it; the others are compared.

    The most alike are joined first, and never into more than MOST_VERSIONS, so a common theme cannot chain up.
    """
    leaders: dict[Hashable, int] = {}
    blank = np.diff(words.indptr) == 0
    keys = [name or (row if blank[row] else (text,)) for row, (name, text) in enumerate(zip(given, texts, strict=True))]
    group = [leaders.setdefault(key, row) for row, key in enumerate(keys)]
    members: dict[int, list[int]] = {}
    for row, leader in enumerate(group):
        members.setdefault(leader, []).append(row)
    free = np.array([row for row in leaders.values() if not given[row]], dtype=np.intp)
    for first, second in free[_alike_pairs(words[free])].tolist():
        kept, joined = sorted((group[first], group[second]))
        if kept != joined and len(members[kept]) + len(members[joined]) <= MOST_VERSIONS:
            for row in members[joined]:
                group[row] = kept
            members[kept] += members.pop(joined)
    return np.unique(group, return_inverse=True)[1]


def articles_of(groups: np.ndarray) -> np.ndarray:
    """The groups that can be versions of one article. Each text of a larger one stands alone."""
    large = np.bincount(groups)[groups] > MOST_VERSIONS
    return np.unique(np.where(large, len(groups) + np.arange(len(groups)), groups), return_inverse=True)[1]


def article_sums(values: np.ndarray, articles: np.ndarray) -> np.ndarray:
    """For each text, the sum of `values` over the versions of its article."""
    members = csr_array((np.ones(len(articles), dtype=values.dtype), (articles, np.arange(len(articles)))))
    return (members @ values)[articles]


def offsets_in_article(values: np.ndarray, articles: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """How each text differs from its article's mean. Where the corpus has two versions or more, they alone set it."""
    sets_mean = (counted | (np.bincount(articles, counted)[articles] < 2)).astype(values.dtype)[:, None]
    return values - article_sums(values * sets_mean, articles) / article_sums(sets_mean, articles)


def original_of(new: csr_array, corpus: csr_array) -> np.ndarray:
    """For each new text, the row of a corpus text that it is a version of, or -1."""
    originals, by_word = np.full(new.shape[0], -1), corpus.T.tocsr()
    for start in range(0, new.shape[0], 64):
        cosines = (new[start : start + 64] @ by_word).toarray()
        originals[start : start + 64] = cosines.argmax(axis=1)
    return np.where(_likeness(new, corpus[originals]) > 0, originals, -1)


def _alike_pairs(words: csr_array) -> np.ndarray:
    """(pairs, 2), most alike first. Versions share rare words, so only texts that do are compared in full."""
    holders = np.bincount(words.indices, minlength=words.shape[1])
    rare = with_data(words, words.data * (holders <= _RARE)[words.indices]).copy()
    rare.eliminate_zeros()
    by_word = rare.T.tocsr()
    found, cosines = [np.zeros((0, 2), dtype=np.intp)], [np.zeros(0)]
    for start in range(0, words.shape[0], _CHUNK):
        rows, columns = triu(rare[start : start + _CHUNK] @ by_word > 0.06, start + 1).coords
        for first in range(0, len(rows), 8 * _CHUNK):
            pairs = np.column_stack([start + rows, columns])[first : first + 8 * _CHUNK]
            likeness = _likeness(words[pairs[:, 0]], words[pairs[:, 1]])
            found.append(pairs[likeness > 0])
            cosines.append(likeness[likeness > 0])
    return np.vstack(found)[np.argsort(-np.concatenate(cosines), kind="stable")]


def _likeness(first: csr_array, second: csr_array) -> np.ndarray:
    """Row by row, the cosine if it is high enough for versions, else 0. Short texts are often alike by chance."""
    cosines = first.multiply(second).sum(axis=1)
    sizes = np.minimum(np.diff(first.indptr), np.diff(second.indptr))
    return cosines * (cosines >= np.interp(sizes, _SIZES, _COSINES))
