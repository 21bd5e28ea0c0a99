"""Everything about a corpus that does not depend on its labels. It is computed once and can be kept on disk."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.corpus.model import Corpus
from textstrata.core.errors import InputError, StorageError
from textstrata.core.levels.features import Feature
from textstrata.core.levels.languages import detect_language, language_code
from textstrata.core.levels.measurements import measure
from textstrata.core.levels.neighbours import Neighbours, nearest
from textstrata.core.levels.versions import find_versions
from textstrata.core.levels.views import Space, Views
from textstrata.core.progress import Progress, silent
from textstrata.core.storage import read_arrays, write_arrays

FORMAT = 1
SEARCHED_VIEWS = ("sur", "lex", "syn", "linguistic")
_STORED_K = 30


@dataclass(frozen=True, eq=False)
class Analysis:
    """`precedence` (n,) ranks the texts by a hash of their content. It breaks every tie, so row order cannot.

    `groups` (n,) numbers the articles: versions of one article share a number.
    """

    corpus: Corpus
    language: str
    features: tuple[Feature, ...]
    notes: tuple[str, ...]
    space: Space
    views: Views
    precedence: np.ndarray
    groups: np.ndarray
    nearest: Mapping[str, Neighbours]

    def feature(self, name: str) -> np.ndarray:
        """One named feature's raw value for every text."""
        return self.views.values[:, [feature.name for feature in self.features].index(name)]

    @cached_property
    def difficulty(self) -> np.ndarray:
        return self.difficulty_of(self.views)

    def difficulty_of(self, views: Views) -> np.ndarray:
        """Difficulty without labels: the mean z-score of sentence length, word length and word rarity."""
        names = [feature.name for feature in self.features]
        chosen = [names.index(name) for name in ("sentence_length", "distinct_letters", "distinct_rarity")]
        return views.standard[:, chosen].astype(float).mean(axis=1)

    def neighbours(self, view: str, k: int) -> Neighbours:
        stored = self.nearest[view]
        if stored.rows.shape[1] >= min(k, len(self.precedence) - 1):
            return stored.first(k)
        return nearest(getattr(self.views, view), k, self.precedence)

    def view(self, texts: Sequence[str]) -> Views:
        """Measure other texts against this corpus."""
        return self.space.project(measure(texts, self.language))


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
    with suppress(StorageError):  # a full disk costs only the next start's time
        _save(analysis, folder)
    return analysis


def _compute(corpus: Corpus, chosen: str | None, progress: Progress) -> Analysis:
    progress(0, "Reading the texts")
    texts = corpus.column("text")
    keys = [
        (hashlib.sha256(text.encode()).digest(), name) for text, name in zip(texts, corpus.column("id"), strict=True)
    ]
    order = sorted(range(len(texts)), key=keys.__getitem__)
    precedence = np.argsort(order)
    detected = detect_language([texts[row] for row in order[:200]])
    language = chosen or detected or "en"
    measured = measure(texts, language)
    progress(0.4, "Coupling words")
    space = Space.fit(measured)
    views = space.project(measured)
    lists = {}
    for done, view in enumerate(SEARCHED_VIEWS):
        progress(0.6 + 0.3 * done / len(SEARCHED_VIEWS), "Finding similar texts")
        lists[view] = nearest(getattr(views, view), _STORED_K, precedence)
    progress(0.9, "Looking for versions of one article")
    groups = find_versions(views.words, corpus.column("group"), precedence)
    progress(1, "Done")
    return Analysis(corpus, language, measured.features, (), space, views, precedence, groups, lists)


def _save(analysis: Analysis, folder: Path) -> None:
    arrays = {"precedence": analysis.precedence, "groups": analysis.groups}
    parts = {"space": analysis.space, "views": analysis.views, **analysis.nearest}
    for prefix, part in parts.items():
        for name, value in ((each.name, getattr(part, each.name)) for each in fields(part)):  # type: ignore[arg-type]
            if isinstance(value, csr_array):
                arrays |= {f"{prefix}.{name}.{each}": getattr(value, each) for each in ("data", "indices", "indptr")}
                arrays[f"{prefix}.{name}.shape"] = np.array(value.shape)
            else:
                arrays[f"{prefix}.{name}"] = value
    details = {
        "digest": analysis.corpus.digest,
        "language": analysis.language,
        "features": [asdict(feature) for feature in analysis.features],
        "notes": analysis.notes,
    }
    write_arrays(folder, arrays, details, version=FORMAT)


def _open(corpus: Corpus, folder: Path) -> Analysis:
    arrays, details = read_arrays(folder, version=FORMAT)
    if details["digest"] != corpus.digest:
        raise StorageError(f"{folder} belongs to another corpus.")

    def stored(name: str) -> Any:
        if name in arrays:
            return arrays[name]
        data, indices, indptr, shape = (arrays[f"{name}.{each}"] for each in ("data", "indices", "indptr", "shape"))
        return csr_array((data, indices, indptr), shape=tuple(shape))

    def part(kind: Any, prefix: str) -> Any:
        return kind(*(stored(f"{prefix}.{each.name}") for each in fields(kind)))

    return Analysis(
        corpus,
        details["language"],
        tuple(Feature(**feature) for feature in details["features"]),
        tuple(details["notes"]),
        part(Space, "space"),
        part(Views, "views"),
        arrays["precedence"],
        arrays["groups"],
        {view: part(Neighbours, view) for view in SEARCHED_VIEWS},
    )
