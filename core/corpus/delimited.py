"""CSV and TSV. Arrow parses each regular block of a file; a block with ragged rows or stray quotes goes row by row."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from textstrata.core.corpus import limits
from textstrata.core.corpus.columns import HEADER_SEARCH_ROWS, find_header, roles_in
from textstrata.core.corpus.files import File, UnreadableError
from textstrata.core.corpus.sheets import Batch, Sheet, distinct_names, record_batches, row_batch

BLOCK_CHARACTERS = 1 << 22
HEAD_CHARACTERS = 1 << 17
DELIMITED = ("CSV", "TSV")
_LONGEST_LINE = 4 * limits.TEXT_CHARACTERS
_QUOTED = re.compile(r'(?s)\A *"(.*)" *\Z')
_BY_FIELD = re.compile(r'(?m)^"?TITLE"?([,;]).*\n"?(?:ORIGINAL TITLE|AUTHOR NAMES|SOURCE|ABSTRACT)"?\1')
csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_LINE))


@dataclass(frozen=True)
class Layout:
    """How a file is delimited, and where its data starts. `evenness` is the share of rows as wide as the header."""

    delimiter: str
    names: list[str]
    rows_above: int
    has_header: bool
    lines_before_data: int
    roles: set[str]
    evenness: float

    @property
    def is_unquoted(self) -> bool:
        """Web of Science writes a title's quotation marks bare, and never breaks a line within a record."""
        return self.delimiter == "\t" and {"PT", "TI"} <= set(self.names)


def find_layout(head: str) -> Layout:
    layouts = [_layout(head, delimiter) for delimiter in ",\t;|" if delimiter == "," or delimiter in head]
    best = max(layouts, key=lambda each: (len(each.roles), len(each.names) > 1, each.evenness, len(each.names)))
    limits.check(len(best.names), limits.COLUMNS, "A table has more than {} columns")
    # In a table of one column, commas and the like are part of the text.
    return replace(best, delimiter="\x1f") if len(best.names) == 1 else best


def read_delimited(file: File) -> Sheet:
    head = file.head(HEAD_CHARACTERS)
    if by_field := _BY_FIELD.search(head):
        return Sheet.of("Embase", record_batches(_field_rows(file, by_field[1])), unit="record")
    layout = find_layout(head)
    return Sheet.of(
        DELIMITED[layout.delimiter == "\t"],
        _batches(file, layout),
        first_row=layout.rows_above + layout.has_header + 1,
        notes=header_notes(layout.rows_above, layout.has_header),
    )


def header_notes(rows_above: int, has_header: bool) -> tuple[str, ...]:
    if rows_above:
        return (f"the table starts at row {rows_above + 1}; what is above it was left out",)
    return () if has_header else ("there is no header, so the columns are numbered",)


def _field_rows(file: File, delimiter: str) -> Iterator[dict[str, str]]:
    """Embase's other arrangement: a row for each field, with its name first, and each record starting at TITLE."""
    record: dict[str, str] = {}
    for name, *values in filter(any, csv.reader(io.StringIO(file.read_text()), delimiter=delimiter)):
        if name == "TITLE" and record:
            yield record
            record = {}
        if name == "TITLE" or (record and name.isupper()):
            record[name] = " ".join(filter(None, values))
    yield record


def _layout(head: str, delimiter: str) -> Layout:
    reader = csv.reader(io.StringIO(head), delimiter=delimiter, skipinitialspace=True)
    numbered = [(row, reader.line_num) for row in islice(reader, HEADER_SEARCH_ROWS)]
    rows, ends = [row for row, _ in numbered] or [[]], [0, *(end for _, end in numbered), 0]
    start, has_header = find_header(rows)
    header = rows[start] or [""]
    if has_header and _has_row_names(header, rows[start + 1 : -1] or rows[start + 1 :]):
        header = ["", *header]
    widths = Counter(len(row) for row in rows[start:] if row)
    evenness = (widths[len(header)] + widths[len(header) + 1] / 2) / max(widths.total(), 1)
    names = distinct_names(header if has_header else [""] * len(header))
    roles = roles_in(header) if has_header else set()
    return Layout(delimiter, names, start, has_header, ends[start + has_header], roles, evenness)


def _has_row_names(header: list[str], rows: list[list[str]]) -> bool:
    """R numbers the rows in a first column that has no header, not even a blank one."""
    numbered = all(len(row) == len(header) + 1 and row[0] == str(number) for number, row in enumerate(rows, 1))
    return numbered and any(row[-1] for row in rows) and bool(roles_in(header[:1]) & {"title", "text"})


def _batches(file: File, layout: Layout) -> Iterator[Batch]:
    with file.open_text() as stream:
        for _ in range(layout.lines_before_data):
            _line(stream)
        row = layout.rows_above + layout.has_header + 1
        while block := stream.read(BLOCK_CHARACTERS):
            data = _to_end_of_row(block, stream)
            limits.check(data.count(b"\n") * len(layout.names), limits.CELLS, "A few rows span more than {} cells")
            batch = _regular(data, layout) or _irregular(data.decode(), stream, layout, row)
            row += batch.table.num_rows
            yield batch


def _line(stream: IO[str]) -> str:
    line = stream.readline(_LONGEST_LINE + 1)
    limits.check(len(line), _LONGEST_LINE, "A line has more than {} characters")
    return line


def _to_end_of_row(block: str, stream: IO[str]) -> bytes:
    """Read on until the quotes pair up. If a stray one keeps them from it, `_regular` turns the block down."""
    parts = [block.encode(), _line(stream).encode()]
    quotes = sum(int(np.count_nonzero(np.frombuffer(part, np.uint8) == ord('"'))) for part in parts)
    while quotes % 2 and len(parts) < 500 and (line := _line(stream)):
        parts.append(line.encode())
        quotes += line.count('"')
    return b"".join(parts)


def _regular(data: bytes, layout: Layout) -> Batch | None:
    """A block whose rows all fit the header and whose quotes all enclose whole fields."""
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == ord('"'))
    beside = np.concatenate([codes.take(quotes[::2] - 1, mode="clip"), codes.take(quotes[1::2] + 1, mode="clip")])
    if len(quotes) % 2 or layout.is_unquoted or not np.isin(beside, list(f'"\n{layout.delimiter}'.encode())).all():
        return None
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(column_names=layout.names, block_size=len(data) + 1, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=layout.delimiter, newlines_in_values=True, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(layout.names, pa.large_string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return Batch(table)


def _irregular(block: str, stream: IO[str], layout: Layout, first_row: int) -> Batch:
    width, rows, problems, remarks = len(layout.names), [], {}, {}
    whole_rows = 0
    for at, (fields, is_ended) in enumerate(_rows(deque(io.StringIO(block)), stream, layout, first_row)):
        if fields is None:
            problems[at] = "its quotation marks do not pair up"
            fields = []
        elif any(field.strip() for field in fields[width:]):
            remarks[at] = "there are more fields than headers, and the extra ones were left out"
        elif len(fields) < width and any(fields):
            if not is_ended and whole_rows == at > 0 and (1 < len(fields) < width - 1):
                raise UnreadableError(f"it seems to have been cut off: row {first_row + at} ends early")
            if len(fields) == 1 and width > 2:
                problems[at] = f"it has 1 field where the header has {width}: “{fields[0][:60]}”"
            elif whole_rows == at > 0:
                remarks[at] = "there are fewer fields than headers"
        whole_rows += len(fields) >= width or not any(fields)
        rows.append(fields[:width] + [""] * (width - len(fields)))
    return row_batch(layout.names, rows, problems=problems, remarks=remarks)


def _rows(lines: deque[str], stream: IO[str], layout: Layout, row: int) -> Iterator[tuple[list[str] | None, bool]]:
    """The fields of each row that starts in `lines` (None if they cannot be told apart), and whether its line ends."""
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := lines.popleft() if lines else _line(stream):
            taken.append(line)
            yield line

    while lines:
        taken.clear()
        fields: list[str] | None
        try:
            if layout.is_unquoted:
                fields = [_unquoted(field) for field in next(feed()).rstrip("\n").split("\t")]
            else:
                fields = next(csv.reader(feed(), delimiter=layout.delimiter, skipinitialspace=True, strict=True))
                if any(fields[len(layout.names) :]) and len(taken) == 1:
                    fields = _loose_fields(taken[0], layout) or fields
        except csv.Error as error:
            if "field limit" in str(error):
                limits.check(
                    _LONGEST_LINE, limits.TEXT_CHARACTERS, f"Row {row} has a cell of more than {{}} characters"
                )
            is_stray = layout.delimiter == "\t" and taken[0].endswith("\n") and _loose_fields(taken[0], layout)
            if "end of data" in str(error) and not is_stray:
                raise UnreadableError(f"row {row} opens a quote that never closes; it may have been cut off") from None
            lines.extendleft(reversed(taken[1:]))
            taken[1:] = [lines.popleft() for _ in range(_continuation(taken[0], lines, layout))]
            fields = _loose_fields("".join(taken), layout)
        yield fields, taken[-1].endswith("\n")
        row += 1


def _continuation(first: str, lines: deque[str], layout: Layout) -> int:
    """How many more lines belong to a badly quoted row: up to its closing quote, unless a whole row comes first."""
    text, width = first, len(layout.names)
    for count, line in enumerate(islice(chain(lines, [""]), 200)):
        fields = _split(text, layout.delimiter, in_prose=True)
        if len(fields) == width and all(each.rstrip().endswith('"') for each in fields if each.startswith('"')):
            return count
        if len(_split(line, layout.delimiter, in_prose=True)) >= width > 1 or (
            count and text.count('"') > 8 + 2 * width
        ):
            break
        text += line
    return 0


def _loose_fields(text: str, layout: Layout) -> list[str] | None:
    """Split a row whose quotes were not doubled, or whose text was not quoted, if some reading fits the header."""
    width = len(layout.names)
    readings = [_split(text, layout.delimiter, in_prose=in_prose) for in_prose in (True, False)]
    for fields in [*readings, text.rstrip("\n").split(layout.delimiter)]:
        if len(fields) >= width and not any(fields[width:]):
            return [_QUOTED.sub(lambda inner: re.sub(r'["\\]"', '"', inner[1]), each) for each in fields]
    return None


def _split(text: str, delimiter: str, *, in_prose: bool) -> list[str]:
    """A quoted field ends at the first quote before a delimiter. `in_prose`, a comma and a space delimit nothing."""
    if text.count('"') > 500:  # the search is quadratic in their number
        return []
    end = re.escape(delimiter) + ("(?! )" if in_prose else "")
    return re.findall(rf'(?s)( *".*?" *(?={end})|.*?){end}', text.rstrip("\n") + delimiter)


def _unquoted(field: str) -> str:
    """Undo the quoting of a spreadsheet that saved the file again."""
    inner = field[1:-1]
    is_quoted = len(field) > 1 and field[0] == field[-1] == '"' and '"' not in inner.replace('""', "")
    return inner.replace('""', '"') if is_quoted else field
