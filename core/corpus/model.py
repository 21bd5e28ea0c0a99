"""The corpus: what every reader produces and both methods consume."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa

SCHEMA = pa.schema(
    [(name, pa.large_string()) for name in ("id", "title", "text", "level", "group")] + [("year", pa.int32())]
)


@dataclass(frozen=True, eq=False)
class Corpus:
    """Documents in a fixed order.

    Ids are unique. A missing string is empty and a missing year is null. `group` joins versions of one article.
    """

    table: pa.Table
    name: str = "corpus"
    credit: str = ""
    synthetic: bool = False

    @classmethod
    def from_records(cls, records: Iterable[Mapping[str, Any]], **details: Any) -> "Corpus":
        """Build a corpus from mappings with any of the keys id, title, text, level, group and year."""
        rows = [
            {name: "" if record.get(name) is None else str(record[name]) for name in SCHEMA.names[:-1]}
            | {"id": str(record.get("id", number)), "year": record.get("year")}
            for number, record in enumerate(records, 1)
        ]
        return cls(pa.Table.from_pylist(rows, SCHEMA), **details)

    def __len__(self) -> int:
        return self.table.num_rows

    def column(self, name: str) -> list[Any]:
        return self.table[name].to_pylist()

    def record(self, row: int) -> dict[str, Any]:
        return self.table.slice(row, 1).to_pylist()[0]

    @cached_property
    def digest(self) -> str:
        """Identifies the content, for caches."""
        content = hashlib.sha256()
        for name in SCHEMA.names:
            content.update(repr(self.column(name)).encode())
        return content.hexdigest()[:32]
