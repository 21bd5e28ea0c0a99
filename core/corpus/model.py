"""The corpus: what every reader produces and both methods consume."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from textstrata.core.corpus.arrays import from_numpy, string_bytes, strings

SCHEMA = pa.schema(
    [(name, pa.large_string()) for name in ("id", "title", "text", "level", "group")] + [("year", pa.int32())]
)


class Digest:
    """Hashes a corpus piece by piece. The result does not depend on how its rows or columns were split up."""

    def __init__(self) -> None:
        self._hashes = {name: (hashlib.sha256(), hashlib.sha256()) for name in SCHEMA.names}

    def update(self, table: pa.Table) -> None:
        for name, column in zip(table.column_names, table.columns, strict=True):
            contents, lengths = self._hashes[name]
            for chunk in column.cast(pa.large_string()).chunks if name == "year" else column.chunks:
                data, offsets = string_bytes(chunk)
                contents.update(data.data)
                lengths.update(np.diff(offsets).astype("<i8").data)

    def result(self) -> str:
        parts = b"".join(part.digest() for pair in self._hashes.values() for part in pair)
        return hashlib.sha256(parts).hexdigest()[:32]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Documents in a fixed order.

    Ids are unique. A missing string is empty and a missing year is null. `group` joins versions of one article.
    """

    table: pa.Table
    name: str = "corpus"
    credit: str = ""
    synthetic: bool = False
    # Tied to the table it was worked out from, so that `dataclasses.replace` cannot carry it over to another.
    stored_digest: tuple[pa.Table, str] | None = field(default=None, repr=False)

    @classmethod
    def from_records(cls, records: Iterable[Mapping[str, Any]], **details: Any) -> "Corpus":
        """Build a corpus from mappings with any of the keys id, title, text, level, group and year."""
        rows = [{"id": number, **record} for number, record in enumerate(records, 1)]
        columns = [
            strings("" if row.get(name) is None else str(row[name]) for row in rows) for name in SCHEMA.names[:-1]
        ]
        years = np.array([row.get("year") or 0 for row in rows], np.int32)
        return cls(pa.Table.from_arrays([*columns, year_column(years)], schema=SCHEMA), **details)

    def __len__(self) -> int:
        return self.table.num_rows

    def column(self, name: str) -> list[Any]:
        return self.table[name].to_pylist()

    def record(self, row: int) -> dict[str, Any]:
        return self.table.slice(row, 1).to_pylist()[0]

    @cached_property
    def digest(self) -> str:
        """Identifies the content, for caches."""
        if self.stored_digest and self.stored_digest[0] is self.table:
            return self.stored_digest[1]
        digest = Digest()
        digest.update(self.table.select(SCHEMA.names))
        return digest.result()


def year_column(years: np.ndarray) -> pa.Array:
    """Years as the corpus holds them: 0 becomes null."""
    buffers = [from_numpy(years != 0).buffers()[1], from_numpy(years.astype(np.int32)).buffers()[1]]
    return pa.Array.from_buffers(pa.int32(), len(years), buffers)
