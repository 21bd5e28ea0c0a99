"""What was read, and what was not."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import pyarrow.compute as pc

from textstrata.core.corpus.arrays import filled
from textstrata.core.corpus.model import Corpus
from textstrata.core.corpus.scale import natural_order

CHOOSABLE = ("text", "title", "level")


@dataclass(frozen=True)
class FileReport:
    """One table or export, or all the documents together. `chosen` maps a role, such as "text", to a column."""

    name: str
    format: str
    records: int
    columns: tuple[str, ...]
    chosen: Mapping[str, str]

    def __str__(self) -> str:
        roles = [f"{role} from “{self.chosen[role]}”" for role in CHOOSABLE if role in self.chosen]
        return f"{self.name} ({self.format}): {', '.join([counted(self.records, 'record'), *roles])}."


@dataclass(frozen=True)
class Skipped:
    """A row, record or whole file that is not in the corpus. `place` is like "row 7", and empty for a file."""

    file: str
    place: str
    reason: str
    is_duplicate: bool = False

    def __str__(self) -> str:
        return f"{', '.join(filter(None, (self.file, self.place)))} was skipped: {self.reason}."


@dataclass(frozen=True)
class Reading:
    """A corpus with the account of how it was read.

    `duplicates` were also in another file, and are among the `skipped`. `repeats` recur within one file, and are kept.
    """

    corpus: Corpus
    notes: tuple[str, ...] = ()
    files: tuple[FileReport, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    duplicates: int = 0
    repeats: int = 0


def missing_texts(corpus: Corpus) -> int:
    return len(corpus) - int(filled(corpus.table["text"]).sum())


def level_counts(corpus: Corpus) -> tuple[dict[str, int], bool]:
    """How many records have each level, and whether that is in a natural order rather than by size."""
    counts = Counter({each["values"]: each["counts"] for each in pc.value_counts(corpus.table["level"]).to_pylist()})
    del counts[""]
    order = natural_order(counts)
    return {name: counts[name] for name in order or dict(counts.most_common())}, order is not None


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
