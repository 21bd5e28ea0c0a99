"""Writing tables in the formats that users ask for."""

import csv
import io
import json
import re
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from textstrata.core.errors import InputError

EXTENSIONS = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".parquet")
XLSX_CELL_CHARACTERS = 32_767
XLSX_ROWS = 1_048_575

# A text that itself starts like a guarded one gets one more apostrophe, so that reading can always take one off.
FORMULA_START = r"'*[\t\n\r ]*[=+\-@]"
_FORMULA = re.compile(FORMULA_START)


def table_bytes(table: pa.Table, extension: str, *, guard: bool = True) -> bytes:
    """A table as a file. With `guard`, a CSV or TSV is made safe and legible for spreadsheets; without, it is raw."""
    match extension.lower():
        case ".csv":
            return _delimited(table, ",", guard)
        case ".tsv":
            return _delimited(table, "\t", guard)
        case ".xlsx":
            return _workbook(table)
        case ".json":
            return ("[\n" + ",\n".join(_json_rows(table)) + "\n]\n").encode()
        case ".jsonl":
            return "".join(row + "\n" for row in _json_rows(table)).encode()
        case ".parquet":
            import pyarrow.parquet as pq

            sink = io.BytesIO()
            pq.write_table(table, sink, compression="zstd")
            return sink.getvalue()
    raise InputError(f"A table cannot be written as {extension!r}. Use one of {', '.join(EXTENSIONS)}.")


def _rows(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    for batch in table.to_batches(8192):
        yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)


def _delimited(table: pa.Table, delimiter: str, guard: bool) -> bytes:
    def cell(value: Any) -> Any:
        if isinstance(value, bool):
            return "true" if value else "false"
        return "'" + value if guard and isinstance(value, str) and _FORMULA.match(value) else value

    sink = io.StringIO()
    writer = csv.writer(sink, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(cell, table.column_names))
    writer.writerows(map(cell, row) for row in _rows(table))
    text = sink.getvalue()
    # Excel reads UTF-8 only after a byte order mark.
    return text.encode("utf-8-sig" if guard and not text.isascii() else "utf-8")


def _json_rows(table: pa.Table) -> Iterator[str]:
    for row in _rows(table):
        values = (None if value != value else value for value in row)  # JSON has no NaN
        yield json.dumps(dict(zip(table.column_names, values, strict=True)), ensure_ascii=False, default=str)


def _workbook(table: pa.Table) -> bytes:
    import xlsxwriter

    if table.num_rows > XLSX_ROWS:
        raise InputError(f"An xlsx sheet holds {XLSX_ROWS:,} rows, not {table.num_rows:,}. Use .csv or .parquet.")
    sink = io.BytesIO()
    with xlsxwriter.Workbook(sink, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold = book.add_format({"bold": True})
        for column, name in enumerate(table.column_names):
            sheet.write_string(0, column, name, bold)
            sheet.set_column(column, column, 50 if name in ("title", "text") else 14)
        for number, row in enumerate(_rows(table), 1):
            for column, value in enumerate(row):
                if isinstance(value, int | float) and value == value:
                    sheet.write(number, column, value)
                elif isinstance(value, str) and len(value) > XLSX_CELL_CHARACTERS:
                    raise InputError(
                        f"Row {number} has a {table.column_names[column]} of {len(value):,} characters, and an xlsx "
                        f"cell holds {XLSX_CELL_CHARACTERS:,}. Use .csv or .parquet."
                    )
                elif value and value == value:
                    sheet.write_string(number, column, str(value))  # a string cell is never run as a formula
    return sink.getvalue()
