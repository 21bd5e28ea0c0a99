"""The one shape that every format is read into: named columns of strings, a batch of rows at a time."""

import datetime
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

import pyarrow as pa

from textstrata.core.corpus import limits
from textstrata.core.corpus.arrays import strings
from textstrata.core.corpus.files import UnreadableError

BATCH_ROWS = 2048
SAMPLE_ROWS = 64


@dataclass(frozen=True)
class Batch:
    """Consecutive rows. `problems` says, by position, why a row is to be skipped; `remarks` are about rows kept."""

    table: pa.Table
    problems: Mapping[int, str] = field(default_factory=dict)
    remarks: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Sheet:
    """A table in a file. `batches` is told the columns that are wanted, and may bring more.

    Rows are counted from `first_row`, in the `unit` that the user would look for: row, line or record.
    """

    format: str
    sample: pa.Table
    batches: Callable[[Collection[str]], Iterator[Batch]]
    unit: str = "row"
    first_row: int = 1
    tab: str = ""
    notes: tuple[str, ...] = ()
    rows: int | None = None

    @classmethod
    def of(cls, format: str, batches: Iterator[Batch], **details: object) -> "Sheet":
        """A sheet that can be read once, with its first rows as the sample."""
        first = next(batches, None)
        if first is None:
            raise UnreadableError("it has no records")
        return cls(format, first.table.slice(0, SAMPLE_ROWS), lambda _: chain([first], batches), **details)  # type: ignore[arg-type]


def row_batch(names: Sequence[str], rows: Sequence[Sequence[str]], **flags: Mapping[int, str]) -> Batch:
    """Rows of the header's width, as a batch."""
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return Batch(pa.Table.from_arrays([strings(column) for column in columns], list(names)), **flags)


def record_batches(records: Iterable[Mapping[str, str] | str]) -> Iterator[Batch]:
    """Batches of mappings, which need not all have the same keys. A string says why a record could not be read."""
    stream = iter(records)
    names: dict[str, object] = {}
    while chunk := list(islice(stream, BATCH_ROWS)):
        mappings = [{} if isinstance(record, str) else record for record in chunk]
        for mapping in mappings:
            names.update(mapping)
        limits.check(len(names), limits.COLUMNS, "A file has more than {} different fields")
        if not names:
            raise UnreadableError(next((each for each in chunk if isinstance(each, str)), "it has no records"))
        table = pa.Table.from_arrays(
            [strings([mapping.get(name, "") for mapping in mappings]) for name in names], distinct_names(names)
        )
        yield Batch(table, {at: record for at, record in enumerate(chunk) if isinstance(record, str)})


def distinct_names(header: Iterable[str]) -> list[str]:
    """Column names with none blank and none repeated."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(cell.replace("\ufeff", "").encode(errors="replace").decode().split()) or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def cell_text(value: object) -> str:
    """A typed cell as it was shown: a spreadsheet holds the whole number 7 as 7.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return "" if value != value else f"{value:.0f}" if value.is_integer() else f"{value:.15g}"
    if isinstance(value, datetime.date):
        return value.isoformat()
    return "" if value is None else str(value)
