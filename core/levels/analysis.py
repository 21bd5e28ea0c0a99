"""Everything about a corpus that does not depend on its labels. It is computed once and can be kept on disk."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.corpus.arrays import values_at
from textstrata.core.corpus.model import Corpus
from textstrata.core.errors import InputError, StorageError
from textstrata.core.levels.features import Feature, column_of
from textstrata.core.levels.labels import Labels
from textstrata.core.levels.languages import common_share, detect_language, language_code
from textstrata.core.levels.measurements import measure
from textstrata.core.levels.neighbours import Neighbours, nearest
from textstrata.core.levels.notes import corpus_notes
from textstrata.core.levels.space import Space
from textstrata.core.levels.versions import articles_of, group_texts, original_of
from textstrata.core.levels.views import COUPLED_VIEWS, Views, project, word_counts, word_vectors
from textstrata.core.progress import Progress, silent
from textstrata.core.storage import read_arrays, write_arrays

FORMAT = 8
STORED_K = 30
_STORED_VIEWS = (*COUPLED_VIEWS["refined"], *COUPLED_VIEWS["published"], "linguistic")
_LAYOUT = b" \t\r\n\"'" + "‘’“”".encode()
_SPARSE_PARTS = ("data", "indices", "indptr")


@dataclass(frozen=True, eq=False)
class Analysis:
    """`precedence` (n,) ranks the texts by a hash of their content. It breaks every tie, so row order cannot.

    `groups` (n,) numbers the articles: versions of one article share a number.
    """

    corpus: Corpus
    language: str
    detected: str | None
    features: tuple[Feature, ...]
    space: Space
    views: Views
    precedence: np.ndarray
    groups: np.ndarray
    _nearest: dict[str, Neighbours] = field(default_factory=dict)

    @property
    def difficulty(self) -> np.ndarray:
        """Difficulty without labels, as a z-score: sentence length, word length and word rarity in equal parts."""
        return self.views.difficulty

    @cached_property
    def order(self) -> np.ndarray:
        """The rows by precedence. Any first few are a random sample."""
        return np.argsort(self.precedence)

    @cached_property
    def articles(self) -> np.ndarray:
        return articles_of(self.groups)

    @cached_property
    def notes(self) -> tuple[str, ...]:
        return corpus_notes(self.views.lengths, self.foreign(self.views), self.language, self.detected)

    def feature(self, name: str) -> np.ndarray:
        """One named feature's raw value for every text."""
        return self.views.values[:, column_of(self.features, name)]

    def teachers(self, labels: Labels) -> np.ndarray:
        """The labelled rows that have words to learn from, by precedence."""
        return self.order[(labels.known & (self.views.lengths > 0))[self.order]]

    def foreign(self, views: Views) -> np.ndarray:
        """The texts with far too few of the language's common words to be written in it."""
        common = 1 - views.values[:, column_of(self.features, "under_5.5")]
        return (views.lengths >= 15) & (common < 0.35 * self.space.arrays["common share"])

    def neighbours(self, view: str, k: int) -> Neighbours:
        """Each text's k nearest in a view. Lists are searched once, to the largest k that a slider offers."""
        if k > STORED_K:
            return nearest(getattr(self.views, view), k, self.precedence)
        if view not in self._nearest:
            self._nearest[view] = nearest(getattr(self.views, view), STORED_K, self.precedence)
        return self._nearest[view].first(k)

    def view(self, texts: Sequence[str]) -> Views:
        """Measure other texts against this corpus. One that rewrites a text of the corpus joins that article."""
        measured = measure(texts, self.language)
        words = word_vectors(self.space, word_counts(self.space, measured))
        originals = original_of(words, self.views.words)
        among_new = articles_of(group_texts(words, texts, [""] * len(texts)))
        articles = np.where(originals >= 0, self.articles[originals], len(self.articles) + among_new)
        relatives = self.order[np.isin(self.articles, articles)[self.order]]
        if len(relatives):
            measured = measure([*texts, *values_at(self.corpus.table["text"], relatives)], self.language)
        together = np.unique(np.append(articles, self.articles[relatives]), return_inverse=True)[1]
        return project(self.space, measured, together, np.arange(len(together)) >= len(texts)).take(
            np.arange(len(texts))
        )


def analyse(
    corpus: Corpus, *, language: str | None = None, cache: Path | None = None, progress: Progress = silent
) -> Analysis:
    """Analyse a corpus, or reopen its analysis from the `cache` folder. With no `language`, it is detected."""
    if not len(corpus):
        raise InputError(f"{corpus.name} holds no texts.")
    code = language_code(language) if language else None
    if cache is None:
        return _compute(corpus, code, progress)
    folder = cache / (code or "detected")
    with suppress(StorageError, KeyError, TypeError, ValueError):
        return _open(corpus, folder)
    analysis = _compute(corpus, code, progress)
    for done, view in enumerate(_STORED_VIEWS):
        progress(0.7 + 0.3 * done / len(_STORED_VIEWS), "Finding similar texts")
        analysis.neighbours(view, STORED_K)
    with suppress(StorageError):  # a full disk costs only the next start's time
        _save(analysis, folder)
    return analysis


def _compute(corpus: Corpus, chosen: str | None, progress: Progress) -> Analysis:
    progress(0, "Reading the texts")
    texts, given = corpus.column("text"), corpus.column("group")
    # Layout and typography are left out of the hash, so that they cannot change which texts are sampled.
    digests = [hashlib.sha256(text.encode().translate(None, _LAYOUT)).digest() for text in texts]
    order = [row for *_, row in sorted(zip(digests, texts, corpus.column("id"), range(len(texts)), strict=True))]
    texts, precedence = [texts[row] for row in order], np.argsort(order)
    detected = detect_language(texts[:200])
    language = chosen or detected or "en"
    measured, space = measure(texts, language), Space()
    space.learn("common share", lambda: np.array(common_share(language, 5.5)))
    progress(0.35, "Looking for versions of one article")
    words = word_vectors(space, word_counts(space, measured))
    groups = group_texts(words, texts, [given[row] for row in order])
    del texts, words
    progress(0.4, "Coupling words")
    features, views = measured.features, project(space, measured, articles_of(groups), np.ones(len(order), dtype=bool))
    del measured
    return Analysis(corpus, language, detected, features, space, views.take(precedence), precedence, groups[precedence])


def _save(analysis: Analysis, folder: Path) -> None:
    views = {each.name: getattr(analysis.views, each.name) for each in fields(Views)}
    words = views.pop("words")
    arrays = {"precedence": analysis.precedence, "groups": analysis.groups}
    arrays |= {f"words-{part}": getattr(words, part) for part in _SPARSE_PARTS}
    arrays |= {f"view-{name}": array for name, array in views.items()}
    arrays |= {f"space-{name}": array for name, array in analysis.space.arrays.items()}
    for view in _STORED_VIEWS:
        lists = analysis.neighbours(view, STORED_K)
        arrays |= {f"rows-{view}": lists.rows, f"distances-{view}": lists.distances}
    details = {
        "digest": analysis.corpus.digest,
        "language": analysis.language,
        "detected": analysis.detected,
        "features": [asdict(feature) for feature in analysis.features],
        "shape": words.shape,
    }
    write_arrays(folder, arrays, details, version=FORMAT)


def _open(corpus: Corpus, folder: Path) -> Analysis:
    arrays, details = read_arrays(folder, version=FORMAT)
    if details["digest"] != corpus.digest:
        raise StorageError(f"{folder} belongs to another corpus.")

    def named(prefix: str) -> dict[str, np.ndarray]:
        return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}

    words = csr_array(tuple(arrays[f"words-{part}"] for part in _SPARSE_PARTS), shape=tuple(details["shape"]))
    return Analysis(
        corpus,
        details["language"],
        details["detected"],
        tuple(Feature(**feature) for feature in details["features"]),
        Space(named("space-")),
        Views(words=words, **named("view-")),
        arrays["precedence"],
        arrays["groups"],
        {view: Neighbours(arrays[f"rows-{view}"], arrays[f"distances-{view}"]) for view in _STORED_VIEWS},
    )
