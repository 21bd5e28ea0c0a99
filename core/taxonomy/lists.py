"""Reading a user's own term list, and their hierarchy of parent and child pairs."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack

from textstrata.core.corpus import limits
from textstrata.core.corpus.arrays import strings
from textstrata.core.corpus.cleaning import unguarded
from textstrata.core.corpus.columns import HEADER_SEARCH_ROWS, header_key
from textstrata.core.corpus.delimited import HEAD_CHARACTERS, find_layout
from textstrata.core.corpus.files import File, Source, UnreadableError, list_files
from textstrata.core.corpus.formats import failures_named, format_of, sheets_in
from textstrata.core.errors import InputError
from textstrata.core.taxonomy.curation import tidy_name

MOST_TERMS = 5_000
MOST_PAIRS = 50_000
LARGEST_FILE = 20 * 10**6
_INVISIBLE = str.maketrans("", "", "\0\ufeff")
_PARENT = ("parent", "broader", "broaderterm", "bt", "parenttopic", "parentterm", "parentname", "hypernym", "source")
_CHILD = ("child", "narrower", "narrowerterm", "nt", "childtopic", "childterm", "childname", "subtopic", "hyponym")
_TERM = ("term", "terms", "topic", "topics", "keyword", "keywords", "concept", "preflabel", "label", "name", "target")
_LISTED = ("phrase", "phrases", "keyphrase", "keyphrases", "stopphrase", "stopphrases", "stopwords", "text")
_BULLET = r"(?:[-*+•–]|\d{1,4}[.)])"
_ITEM = re.compile(rf"""^(?:{_BULLET}\s+)?(["']?)(.*?)\1[,;]?$""")


def distinct_terms(terms: Iterable[str]) -> tuple[str, ...]:
    """Each term once, in order, without blanks."""
    found = tuple(dict.fromkeys(name for term in terms if (name := tidy_name(term))))
    limits.check(len(found), MOST_TERMS, "The list has more than {} terms")
    return found


def typed_terms(lines: Iterable[str]) -> tuple[str, ...]:
    """The terms of a list as people write one: with bullets, numbers and headings, or all on one line."""
    items = [line.strip() for line in lines if line.strip() and not re.match(r"\s*#+ ", line)]
    if len(items) == 1:
        items = re.split(";" if ";" in items[0] else ",", items[0])
    return distinct_terms(_ITEM.sub(r"\2", item.strip()) for item in items)


def hierarchy_terms(hierarchy: Sequence[tuple[str, str]]) -> tuple[str, tuple[str, ...]]:
    """The name of its root ("" if it has several) and its other terms."""
    children = {child.casefold(): child for _, child in hierarchy}
    tops = list({parent.casefold(): parent for parent, _ in hierarchy if parent.casefold() not in children}.values())
    if len(tops) == 1:
        return tops[0], distinct_terms(children.values())
    return "", distinct_terms([*tops, *children.values()])


def read_terms(source: Source) -> tuple[str, ...]:
    """A term a line. From a table, the column headed "term" or the like, or else its only row or first names."""
    with ExitStack() as closing:
        file = _only_file(source, closing)
        rows = _rows(file, by_line=file.extension not in (".csv", ".tsv", ".tab"))
    if file.extension in ("", ".txt", ".text", ".md") and not any(len(row) > 1 for row in rows):
        terms = typed_terms(row[0] for row in rows)
    else:
        start, columns = _header(rows, _CHILD + _TERM + _LISTED)
        if columns:
            terms = distinct_terms(row[columns[0]] for row in rows[start:])
        else:
            names = [[cell for cell in row if cell and not cell.isdecimal()] or [max(row)] for row in rows]
            terms = distinct_terms(names[0] if len(names) == 1 else (row[0] for row in names))
    if not terms:
        raise InputError(f"{file.name}: it has no terms.")
    return terms


def read_hierarchy(source: Source) -> tuple[tuple[str, str], ...]:
    """(parent, child) names. A row with a blank parent is a top-level topic."""
    with ExitStack() as closing:
        file = _only_file(source, closing)
        rows = _rows(file, by_line=False)
    for headers in ((_PARENT, _CHILD + _TERM), (_TERM, _CHILD), (("parents", "category"), ("children", "subcategory"))):
        start, columns = _header(rows, *headers)
        if columns:
            break
    else:
        columns = _unheaded_columns(file, rows)
    cells = [(tidy_name(row[columns[0]]), tidy_name(row[columns[1]])) for row in rows[start:]]
    parents = {parent for parent, child in cells if child}
    # The root's own row, with no parent, must not make it a topic to be found.
    pairs = tuple(dict.fromkeys(pair for pair in cells if pair[1] and (pair[0] or pair[1] not in parents)))
    limits.check(len(pairs), MOST_PAIRS, f"{file.name} has more than {{}} pairs")
    if not any(parent and parent != child for parent, child in pairs):
        raise InputError(f"{file.name}: it has no parent and child pairs.")
    if all(name.isdecimal() for pair in pairs for name in pair[:1] if name):
        raise InputError(f"{file.name}: its parents are numbers. Give each parent by its name.")
    return pairs


def _only_file(source: Source, closing: ExitStack) -> File:
    files = list_files([source], closing)
    if len(files) != 1:
        raise InputError(f"Give one file, not {len(files)}.")
    return files[0]


def _rows(file: File, *, by_line: bool) -> list[list[str]]:
    """Every row that is not blank, header included, at one width."""
    with failures_named(file):
        with file.open() as stream:
            limits.check(len(stream.read(LARGEST_FILE + 1)), LARGEST_FILE, "It has more than {} bytes")
        format = "thesaurus (RDF)" if file.extension in (".ttl", ".rdf", ".owl") else format_of(file)
        if format in ("Excel", "Parquet", "JSON"):
            sheet = sheets_in(file, format)[0]
            names = sheet.sample.column_names
            rows = [["" if name == f"column {at}" else name for at, name in enumerate(names, 1)]]
            for batch in sheet.batches(names):
                rows += [[row.get(name) or "" for name in names] for row in batch.table.to_pylist()]
        elif format not in ("CSV", "Text", "Markdown"):
            raise UnreadableError(f"it is a {format} file; save the list as text, CSV or xlsx")
        elif by_line:
            # Word puts a tab after a bullet; any other tab separates columns.
            lines = re.sub(rf"(?m)^[ \t]*{_BULLET}\t", "", file.read_text()).split("\n")
            rows = [line.strip().split("\t") for line in lines]
        else:
            rows = _delimited(file.read_text())
    rows = [[cell.translate(_INVISIBLE).strip() for cell in row] for row in rows]
    rows = [row for row in rows if any(row) and not row[0].startswith("```")]
    width = max(map(len, rows), default=0)
    return [row + [""] * (width - len(row)) for row in rows]


def _delimited(text: str) -> list[list[str]]:
    """The corpus reader would take a first row of data for a header, so only its choice of delimiter is used."""
    text = text.partition("\n")[2] if text.lower().startswith("sep=") else text
    layout = find_layout(text[:HEAD_CHARACTERS])
    rows = list(csv.reader(io.StringIO(text), delimiter=layout.delimiter, skipinitialspace=True, strict=True))
    if len(layout.names) == 1:  # a comma is then part of the term
        rows = [[f"{layout.delimiter} ".join(filter(None, row))] for row in rows]
    cells = iter(unguarded(strings(cell for row in rows for cell in row)).to_pylist())
    return [[next(cells) for _ in row] for row in rows]


def _header(rows: list[list[str]], *wanted: tuple[str, ...]) -> tuple[int, list[int]]:
    """The first row of data, and a column for each group of headers; or (0, []) if no row has them all."""
    for at, row in enumerate(rows[:HEADER_SEARCH_ROWS]):
        keys = [header_key(cell) for cell in row]
        columns = [keys.index(found[0]) for names in wanted if (found := [name for name in names if name in keys])]
        if len(columns) == len(wanted):
            return at + 1, columns
        if len(wanted) == 1 and all(row):  # further down, "topic" is just a term
            break
    return 0, []


def _unheaded_columns(file: File, rows: list[list[str]]) -> list[int]:
    """Two columns whose first row is data, as its names recur. Parents repeat more than children do."""
    columns = [at for at, cells in enumerate(zip(*rows, strict=True)) if any(cells)]
    names = {cell for row in rows[1:] for cell in row if cell}
    if len(columns) != 2 or names.isdisjoint(rows[0]):
        raise InputError(f"{file.name}: it needs two columns of names, headed “parent” and “child”.")
    return sorted(columns, key=lambda column: len({row[column] for row in rows}))
