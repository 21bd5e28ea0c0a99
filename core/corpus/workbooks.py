"""Spreadsheets: xlsx, and xls and ods, which the same library reads."""

import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO

import numpy as np
import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum, SheetVisibleEnum

from textstrata.core.corpus import limits
from textstrata.core.corpus.arrays import filled, strings
from textstrata.core.corpus.columns import HEADER_SEARCH_ROWS, choose_columns, find_header
from textstrata.core.corpus.delimited import header_notes
from textstrata.core.corpus.files import File, UnreadableError, checked_zip
from textstrata.core.corpus.sheets import BATCH_ROWS, Batch, Sheet, cell_text, distinct_names, row_batch

TAB_COLUMN = "sheet name"
LONGEST_SHARED_CELL = 40
Merges = list[tuple[tuple[int, int], tuple[int, int]]]


def read_workbook(file: File) -> tuple[list[Sheet], list[str]]:
    """The sheets that hold records, and the names of those that hold something else."""
    content = file.read()
    if content.startswith(b"PK"):
        _check_extent(content, file.name)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    tabs = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    hidden = {each.name for each in tabs if each.visible != SheetVisibleEnum.Visible}
    sheets = [sheet for each in tabs if (sheet := _sheet(*_opened(book, each.name)))]
    if not sheets:
        raise UnreadableError("it has no records")
    chosen = {sheet.tab: choose_columns(sheet.sample, {})[0] for sheet in sheets}

    def promise(sheet: Sheet) -> tuple[bool, bool, int, int]:
        roles = chosen[sheet.tab].keys()
        return sheet.tab not in hidden, bool(roles & {"text", "title", "file"}), len(roles), sheet.rows or 0

    def main_column(sheet: Sheet) -> str:
        return (chosen[sheet.tab].get("text") or chosen[sheet.tab].get("title", "")).casefold()

    # A workbook may go on over several sheets; its notes and its key to the columns have other headers.
    main = max(sheets, key=promise)
    alike = [each for each in sheets if each.tab not in hidden and main_column(each) == main_column(main) != ""]
    used = alike or [main]
    taken = {name for each in used for name in (*chosen[each.tab], *each.sample.column_names)}
    if len(used) > 1 and taken.isdisjoint(("level", "doi", TAB_COLUMN)):
        note = f"if each sheet is a level, choose “{TAB_COLUMN}” as the level column"
        used = [*map(_with_tab_column, [replace(used[0], notes=(*used[0].notes, note)), *used[1:]])]
    return used, [sheet.tab for sheet in sheets if sheet.tab not in {each.tab for each in used}]


def _opened(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, Merges]:
    try:
        tab = book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # ods
        return book.get_sheet_by_name(name, load_merged_cells=False), []
    return tab, tab.merged_cell_ranges


def _sheet(tab: CalamineSheet, merges: Merges) -> Sheet | None:
    if not tab.height:
        return None
    limits.check(tab.width, limits.COLUMNS, f"The sheet {tab.name} has more than {{}} columns")
    rows: Iterator[list[str]] = ([cell_text(cell) for cell in row] for row in tab.iter_rows())
    head = list(islice(rows, HEADER_SEARCH_ROWS))
    start, has_header = find_header(head)
    names = distinct_names(head[start] if has_header else [""] * len(head[start]))
    if len(head) == start + has_header:
        return None
    rows = chain(head[start + has_header :], rows)
    if merges and tab.start:
        rows = _filled_down(rows, merges, start + has_header, tab.start[1])

    def batches() -> Iterator[Batch]:
        while chunk := list(islice(rows, BATCH_ROWS)):
            yield row_batch(names, chunk)

    notes = header_notes(start, has_header)
    return Sheet.of("Excel", batches(), first_row=start + has_header + 1, tab=tab.name, notes=notes, rows=tab.height)


def _filled_down(rows: Iterator[list[str]], merges: Merges, first_row: int, first_column: int) -> Iterator[list[str]]:
    """A short cell that is merged down several records, such as a level, belongs to each of them."""
    starting = defaultdict(list)
    for (top, left), (bottom, _) in merges:
        starting[top].append((left - first_column, bottom))
    carried: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(rows, first_row):
        carried = {column: each for column, each in carried.items() if each[1] >= number}
        for column, (cell, _) in carried.items() if any(row) else ():
            row[column] = row[column] or cell
        for column, bottom in starting.get(number, ()):
            if 0 <= column < len(row) and len(row[column]) <= LONGEST_SHARED_CELL:
                carried[column] = row[column], bottom
        yield row


def _with_tab_column(sheet: Sheet) -> Sheet:
    """Teachers keep a sheet for each level, but sheets may as well be weeks or classes: so it is only offered."""

    def named(table: pa.Table) -> pa.Table:
        is_used = np.any([filled(column) for column in table.columns], axis=0)
        return table.append_column(TAB_COLUMN, strings(sheet.tab if each else "" for each in is_used))

    def batches(wanted: Collection[str]) -> Iterator[Batch]:
        for batch in sheet.batches(wanted):
            yield replace(batch, table=named(batch.table))

    return replace(sheet, sample=named(sheet.sample), batches=batches)


def _check_extent(content: bytes, name: str) -> None:
    """The library sets aside memory for every cell up to the furthest one in use, and aborts if it cannot."""
    with checked_zip(io.BytesIO(content), name, len(content)) as archive:
        for member in archive.namelist():
            if member == "content.xml" or re.fullmatch(r"(?i)xl/worksheets/[^/]+\.xml", member):
                with archive.open(member) as stream:
                    cells = _ods_extent(stream.read()) if member == "content.xml" else _xlsx_extent(stream)
                limits.check(cells, limits.CELLS, f"{name} has a sheet that spans more than {{}} cells")


def _xlsx_extent(sheet: IO[bytes]) -> int:
    rows = columns = 0
    while block := sheet.read(1 << 24):
        cells = re.findall(rb""" r=["']([A-Z]{1,3})(\d{1,7})["'][^<>/]*>""", block)
        rows = max([rows, *(int(row) for _, row in cells)])
        columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
    return rows * columns


def _ods_extent(content: bytes) -> int:
    """Of all sheets together, which are loaded at once. One element can stand for any number of rows or cells."""
    cells = 0
    for sheet in re.split(rb"<table:table\s", content):
        row = column = rows = columns = 0
        for tag in re.finditer(rb"<table:(?:covered-)?table-(row|cell)(?:\s[^<>]*)?/?>", sheet):
            count = int(found[1]) if (found := re.search(rb"""-repeated=["'](\d+)""", tag[0])) else 1
            row, column = (row + count, 0) if tag[1] == b"row" else (row, column + count)
            if b"value" in tag[0]:
                rows, columns = row, max(columns, column)
        cells += rows * columns
    return cells


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
