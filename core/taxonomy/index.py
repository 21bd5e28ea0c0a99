"""The topic index: built once for a corpus, stored as flat arrays, and reopened memory-mapped.

Only building imports the compiled kernels, so that opening and querying start at once.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import cached_property, reduce
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
import pyarrow as pa

from textstrata.core.corpus.model import SCHEMA, Corpus
from textstrata.core.errors import InputError, StorageError
from textstrata.core.progress import Progress, silent
from textstrata.core.storage import read_arrays, write_arrays
from textstrata.core.taxonomy.mining.workers import open_workers
from textstrata.core.taxonomy.packed import Rows, Strings
from textstrata.core.taxonomy.topics import TopicSet, word_ids

FORMAT = 1
SHARD_SIZE = 8192


@dataclass(frozen=True, eq=False)
class TopicIndex:
    corpus: Corpus
    words_of: Rows
    documents_of: Rows
    published: TopicSet
    refined: TopicSet

    @property
    def vocabulary(self) -> Strings:
        """The normalised words, sorted."""
        return self.refined.vocabulary

    @cached_property
    def word_frequency(self) -> np.ndarray:
        """In how many documents each word stands."""
        return self.documents_of.lengths

    def word_ids(self, text: str) -> tuple[int, ...]:
        return word_ids(self.vocabulary, text)

    def documents_with_words(self, text: str) -> np.ndarray:
        """The rows that hold all of the text's words, anywhere."""
        words = set(self.word_ids(text))
        if not words or -1 in words:
            return np.zeros(0, np.int32)
        lists = sorted((self.documents_of.row(word) for word in words), key=len)
        return reduce(lambda rows, others: rows[np.isin(rows, others, kind="table")], lists)

    def topics(self, method: str) -> TopicSet:
        if method not in ("refined", "published"):
            raise InputError(f"The method must be refined or published, not {method!r}.")
        return self.refined if method == "refined" else self.published

    def given_topics(self, terms: Sequence[str]) -> TopicSet:
        """Exactly these terms as topics, in this order and spelling."""
        from textstrata.core.taxonomy.mining.given import given_topics

        return given_topics(self.corpus.table, self.refined, terms, SHARD_SIZE)


def build_index(
    corpus: Corpus,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
    stored_at: Path | None = None,
    shard_size: int | None = None,
) -> TopicIndex:
    """Index on `jobs` cores (default: all), or on the Dask cluster at `scheduler`. The result is the same.

    `stored_at`, the folder from which the corpus was opened, lets its text pass through memory a shard at a time.
    """
    from textstrata.core.taxonomy.mining.steps import mine_corpus

    shard_size = shard_size or SHARD_SIZE * (2 if len(corpus) > 40 * SHARD_SIZE else 1)
    with open_workers(jobs, scheduler) as workers:
        index = TopicIndex(corpus, *mine_corpus(corpus.table, stored_at, shard_size, workers, progress))
    progress(1.0, "Indexed")
    return index


def load_kernels() -> None:
    """Load what building needs, which takes about a second. Worth calling on a thread while a file is being read."""
    build_index(Corpus(pa.Table.from_batches([], SCHEMA)), jobs=1)


def _parts(kind: type) -> dict[str, type]:
    hints = get_type_hints(kind)
    names = [field.name for field in fields(kind)] if is_dataclass(kind) else list(hints)
    return {name: hints[name] for name in names if name != "corpus"}


def arrays_of(value: Any, path: str = "") -> dict[str, np.ndarray]:
    """Every array of an index, under a dotted name."""
    if isinstance(value, np.ndarray):
        return {path[1:]: value}
    nested = (arrays_of(getattr(value, name), f"{path}.{name}") for name in _parts(type(value)))
    return {name: array for arrays in nested for name, array in arrays.items()}


def _restore(kind: type, arrays: Mapping[str, np.ndarray], path: str = "", **given: Any) -> Any:
    if kind is np.ndarray:
        return arrays[path[1:]]
    return kind(**given, **{name: _restore(part, arrays, f"{path}.{name}") for name, part in _parts(kind).items()})


def _description(corpus: Corpus, arrays: Mapping[str, np.ndarray]) -> dict[str, Any]:
    return {"corpus": corpus.digest, "bytes": {name: array.nbytes for name, array in arrays.items()}}


def save_index(index: TopicIndex, folder: Path) -> None:
    arrays = arrays_of(index)
    write_arrays(folder, arrays, _description(index.corpus, arrays), version=FORMAT)


def open_index(corpus: Corpus, folder: Path) -> TopicIndex:
    """Open a saved index, or raise StorageError if it is damaged or belongs to another corpus."""
    arrays, details = read_arrays(folder, version=FORMAT)
    if details != _description(corpus, arrays):
        raise StorageError(f"{folder} is damaged, or is the index of another corpus.")
    try:
        return _restore(TopicIndex, arrays, corpus=corpus)
    except KeyError as error:
        raise StorageError(f"{folder} is damaged: it lacks {error}.") from error


def index_for(corpus: Corpus, cache: Path | None, progress: Progress = silent) -> TopicIndex:
    """Open the index in `cache`. If it is missing, stale or damaged, build it and store it there."""
    if cache is None:
        return build_index(corpus, progress=progress)
    with suppress(StorageError):
        return open_index(corpus, cache)
    index = build_index(corpus, progress=progress)
    with suppress(StorageError):  # a read-only or full disk costs only the time to build it again
        save_index(index, cache)
    return index
