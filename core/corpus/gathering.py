"""Taking in the rows of one file after another, with an account of everything that is left out."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textstrata.core.corpus import cleaning, limits
from textstrata.core.corpus.arrays import (
    Column,
    filled,
    from_numpy,
    replaced,
    string,
    string_bytes,
    strings,
    to_numpy,
    whole,
)
from textstrata.core.corpus.columns import ColumnError, choose_columns, listing, roles_in
from textstrata.core.corpus.delimited import DELIMITED
from textstrata.core.corpus.files import UnreadableError
from textstrata.core.corpus.json_records import from_inverted_index
from textstrata.core.corpus.merging import openings
from textstrata.core.corpus.report import FileReport, Skipped, counted
from textstrata.core.corpus.sheets import Batch, Sheet
from textstrata.core.corpus.stored import TEXTS

_ROLES = ("id", "title", "text", "level", "group", "year", "doi")
_HEADERS_SOUGHT = 50  # among each batch's rows with a very short text
_SUMMARY = r"(?i)^\W*((grand |sub)?totals?|sum|average|mean|count|end of \w+|exported \w+|generated \w+)(\s|:|$)"


class Gathering:
    """Titles and texts go straight to `keep`, which may write them to disk. Only the short columns stay here."""

    def __init__(self, keep: Callable[[pa.Table], None], most_records: int) -> None:
        self._keep, self._most_records = keep, most_records
        self.details: list[pa.Table] = []
        self.sources: list[tuple[str, str]] = []  # the name and the unit of rows of each number in the file column
        self.reports: list[FileReport] = []
        self.skipped: list[Skipped] = []
        self.notes: list[str] = []
        self.count = 0
        self.has_words = False

    def add_sheet(self, name: str, sheet: Sheet, wishes: Mapping[str, str], tick: Callable[[int], None]) -> None:
        chosen, guesses = choose_columns(sheet.sample, wishes)
        columns = sheet.sample.column_names
        if len(columns) == 1 and len(roles_in(re.split("[,;]", columns[0]))) > 1:
            raise UnreadableError("each row has all its fields in one cell; split them with Data ▸ Text to Columns")
        if not chosen.keys() & {"text", "title"}:
            raise ColumnError(
                f"{name}: no column is clearly the text or the title. Its columns are {listing(columns)}. "
                "Choose the text column (--text-column).",
                name,
                columns,
            )
        self.sources.append((name, sheet.unit))
        before, row, remarks = self.count, sheet.first_row, defaultdict(list)
        for batch in sheet.batches({name for role, name in chosen.items() if role in _ROLES}):
            if batch.table.num_columns > len(columns):  # in JSON, a field may first appear far down
                chosen = choose_columns(batch.table.drop_columns(columns), wishes)[0] | chosen
                columns = batch.table.column_names
            batch = _with_ranges(batch, chosen["level"]) if "level" in chosen else batch
            self._add_batch(batch, sheet, chosen, row)
            for at, remark in batch.remarks.items():
                remarks[remark].append(row + at)
            row += batch.table.num_rows
            tick(row - sheet.first_row)
        notes = [*sheet.notes, *guesses]
        notes += [f"in {_some(sheet.unit, rows)}, {remark}" for remark, rows in remarks.items()]
        if garbled := _garbled(sheet.sample):
            notes.append(f"“{garbled}” suggests that its letters were garbled before it was saved; export it again")
        if "text" not in chosen and wishes.get("text") != "":
            notes.append(f"there is no text or abstract column, so only the titles in “{chosen['title']}” were read")
        self.notes += [f"{name}: {note}." for note in notes]
        self.reports.append(FileReport(name, sheet.format, self.count - before, tuple(columns), chosen))

    def add_documents(self, names: Sequence[str], table: pa.Table) -> None:
        """Documents, each of which is a file of its own. The table's columns are named after their roles."""
        numbers = np.arange(len(self.sources), len(self.sources) + len(names))
        self.sources += [(name, "") for name in names]
        cells = _cells(table, {name: name for name in table.column_names})
        self._add(cells, numbers, np.zeros(len(names), int))

    def _add_batch(self, batch: Batch, sheet: Sheet, chosen: Mapping[str, str], first_row: int) -> None:
        table, (name, unit) = batch.table, self.sources[-1]
        cells = _cells(table, chosen)
        if sheet.format in DELIMITED:
            cells = {role: cleaning.unguarded(column) for role, column in cells.items()}
            _check_one_header(table, cells["text"], first_row)
        if chosen.get("text") == "abstract_inverted_index":
            cells["text"] = strings(map(from_inverted_index, cells["text"].to_pylist()))
        problems = dict(batch.problems)
        headers = [to_numpy(pc.equal(cells[role], string(chosen[role]))) for role in _ROLES if role in chosen]
        if len(headers) > 1:
            problems |= dict.fromkeys(np.flatnonzero(reduce(np.logical_and, headers)).tolist(), "it repeats the header")
        keep = _any_filled([cells["title"], cells["text"]])
        if not keep.all():
            # A row with an id, or in a table without ids a level, is a record with a missing text. A total is not.
            marks = cells["id" if "id" in chosen else "level"]
            keep |= _any_filled([marks]) & ~to_numpy(pc.match_substring_regex(marks, _SUMMARY))
            is_blank = ~_any_filled(table.columns) & (unit == "row" and sheet.format != "Parquet")
            problems = dict.fromkeys(np.flatnonzero(~is_blank & ~keep).tolist(), "it has no title or text") | problems
        keep[list(problems)] = False
        limits.check(len(self.skipped) + len(problems), limits.SKIPPED_ROWS, "More than {} rows cannot be used")
        self.skipped += [Skipped(name, f"{unit} {first_row + at}", problems[at]) for at in sorted(problems)]
        if not keep.all():
            cells = {role: column.filter(from_numpy(keep)) for role, column in cells.items()}
        rows = first_row + np.flatnonzero(keep)
        if len(rows):
            self._add(cells, np.full(len(rows), len(self.sources) - 1), rows)

    def _add(self, cells: Mapping[str, pa.Array], files: np.ndarray, rows: np.ndarray) -> None:
        for column in cells.values():
            for at in np.flatnonzero(np.diff(string_bytes(column)[1]) > limits.TEXT_CHARACTERS)[:1]:
                where = self.where(files[at], rows[at])
                limits.check(len(column[at].as_py()), limits.TEXT_CHARACTERS, f"{where} has more than {{}} characters")
        self.count += len(rows)
        limits.check(self.count, self._most_records, "There are more than {} records")
        titles, texts = cleaning.clean_titles(cells["title"]), cleaning.clean_texts(cells["text"])
        self.has_words |= bool(filled(titles).any() or filled(texts).any())
        self._keep(pa.Table.from_arrays([titles, texts], schema=TEXTS))
        details = {role: cleaning.trimmed(cells[role]) for role in ("id", "level", "group")}
        details |= {"year": from_numpy(cleaning.years(cells["year"])), "doi": cleaning.dois(cells["doi"])}
        details |= {"opening": openings(titles, texts), "file": from_numpy(files), "row": from_numpy(rows)}
        details["length"] = pc.binary_length(texts)
        self.details.append(pa.Table.from_arrays(list(details.values()), list(details)))

    def place(self, file: int, row: int) -> tuple[str, str]:
        """A record's file, and its row in that file."""
        name, unit = self.sources[file]
        return name, f"{unit} {row}" if unit else ""

    def where(self, file: int, row: int) -> str:
        return ", ".join(filter(None, self.place(file, row)))


def _with_ranges(batch: Batch, column: str) -> Batch:
    table = batch.table
    if column not in table.column_names or not (ranges := cleaning.ranges_from_dates(whole(table[column]))):
        return batch
    table = table.set_column(table.column_names.index(column), column, replaced(whole(table[column]), ranges))
    remark = "the level is a date, and was read as the range that spreadsheets turn into it, such as 2-3 for 3 February"
    return Batch(table, batch.problems, dict.fromkeys(ranges, remark) | dict(batch.remarks))


def _check_one_header(table: pa.Table, texts: pa.Array, first_row: int) -> None:
    """Files that were joined end to end can be read as one only if their columns agree."""
    lengths = np.diff(string_bytes(texts)[1])
    rows = np.flatnonzero((lengths > 0) & (lengths < 30))[:_HEADERS_SOUGHT]
    for at, row in zip(rows, table.take(from_numpy(rows)).to_pylist(), strict=True):
        if len(roles_in(row.values())) > 2 and any(roles_in([name]) != roles_in([cell]) for name, cell in row.items()):
            raise UnreadableError(f"row {first_row + at} starts a table with other columns; give each as its own file")


def _garbled(sample: pa.Table) -> str:
    """The first sign of UTF-8 that a spreadsheet opened as Windows-1252, or ""."""
    cells = (cell or "" for column in sample.columns for cell in column.to_pylist())
    return next((found[0] for cell in cells if (found := re.search("â€[™œ“”]|Ã[©¨¼¶¤±³]", cell))), "")


def _cells(table: pa.Table, chosen: Mapping[str, str]) -> dict[str, pa.Array]:
    blank = pa.repeat(string(""), table.num_rows)
    return {role: whole(table[chosen[role]]) if role in chosen else blank for role in _ROLES}


def _any_filled(columns: Sequence[Column]) -> np.ndarray:
    return reduce(np.logical_or, (filled(cleaning.trimmed(whole(column))) for column in columns))


def _some(unit: str, rows: list[int]) -> str:
    if len(rows) == 1:
        return f"{unit} {rows[0]}"
    return f"{counted(len(rows), unit)} ({', '.join(map(str, rows[:10]))}{', …' if len(rows) > 10 else ''})"
