"""Making one corpus of the rows of several files: duplicates, ids and the spelling of levels."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from textstrata.core.corpus.arrays import (
    Column,
    filled,
    from_numpy,
    replaced,
    string,
    strings,
    to_numpy,
    values_at,
    whole,
)
from textstrata.core.corpus.scale import usual_spellings

TextsOf: TypeAlias = Callable[[int], pa.Table | pa.RecordBatch]
"""The titles and texts of the nth batch that was gathered."""

_COPYRIGHT = re.compile(r"(?is)(?<=[.!?] )(?:copyright\W*)?(?:©|\(c\) ?\d{4}|copyright \d{4}).*")
_NOT_IN_KEY = r"(©|\(c\) ?\d{4}|copyright).*|[^\pL\pN©(]+|\("
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())


@dataclass(frozen=True)
class Duplicates:
    """`dropped` maps a row to its twin in another file, which is kept; `repeated`, to its twin in the same file."""

    dropped: dict[int, int]
    repeated: dict[int, int]


def openings(titles: pa.Array, texts: pa.Array) -> pa.Array:
    """The first words of each record: enough to rule out nearly every pair without keeping whole texts at hand."""
    return pc.binary_join_element_wise(*(pc.utf8_slice_codeunits(each, 0, 72) for each in (titles, texts)), string(" "))


def find_duplicates(details: pa.Table, texts_of: TextsOf) -> Duplicates:
    """Records are the same if they have one DOI, or one title and text."""
    files, has_text = to_numpy(details["file"]), to_numpy(details["length"]) > 0
    if files[0] == files[-1]:
        keys = pc.binary_join_element_wise(details["opening"], details["length"].cast(pa.large_string()), string(" "))
    else:  # databases differ in case, spacing, punctuation and copyright lines
        keys = pc.replace_substring_regex(pc.utf8_lower(details["opening"]), _NOT_IN_KEY, "")
        keys = pc.utf8_slice_codeunits(keys, 0, 40)
    suspects = np.sort(np.fromiter(chain.from_iterable(_sharing(keys)), np.int64))
    same = defaultdict(list)
    for row, content in _contents(suspects, details["doi"], texts_of):
        same[hash(content)].append(row)
    dropped: dict[int, int] = {}
    repeated: dict[int, int] = {}
    for rows in _joined(list(_sharing(details["doi"])), [rows for rows in same.values() if len(rows) > 1]):
        best = next((row for row in rows if has_text[row]), rows[0])
        dropped |= {row: best for row in rows if files[row] != files[best]}
        first, *others = (row for row in rows if files[row] == files[best])
        repeated |= dict.fromkeys(others, first)
    return Duplicates(dropped, repeated)


def with_gaps_filled(column: pa.Array, dropped: dict[int, int]) -> tuple[pa.Array, list[int]]:
    """Give a kept record the value that only its dropped twin had. Also returns the twins that disagree."""
    changes: dict[int, str] = {}
    disagreeing = []
    for (row, kept), value, own in zip(
        dropped.items(), values_at(column, dropped), values_at(column, dropped.values()), strict=True
    ):
        if value and value != (own or changes.setdefault(kept, value)):
            disagreeing.append(row)
    return replaced(column, changes), disagreeing


def one_spelling(levels: Column) -> pa.Array:
    encoded = pc.dictionary_encode(whole(levels))
    names = encoded.dictionary.to_pylist()
    usual = usual_spellings(dict(zip(names, np.bincount(to_numpy(encoded.indices)).tolist(), strict=True)))
    return strings(usual[name] for name in names).take(encoded.indices)


def unique_ids(ids: pa.Array) -> tuple[pa.Array, int]:
    """A record without an id gets its number, and a repeated id gets a suffix. Also returns how many were repeated."""
    given = filled(ids)
    if not given.all():
        ids = pc.if_else(from_numpy(given), ids, from_numpy(np.arange(1, len(ids) + 1)).cast(pa.large_string()))
    clashes = list(_sharing(ids))
    if not clashes:
        return ids, 0
    taken, changes = set(ids.to_pylist()), {}
    for rows in clashes:
        name, suffix = ids[rows[0]].as_py(), 1
        for row in sorted(rows, key=lambda row: not given[row])[1:]:  # an id that was typed keeps its spelling
            while (new := f"{name}-{(suffix := suffix + 1)}") in taken:
                pass
            taken.add(new)
            changes[row] = new
    return replaced(ids, changes), int(given[list(changes)].sum())


def _contents(rows: np.ndarray, dois: pa.ChunkedArray, texts_of: TextsOf) -> Iterator[tuple[int, tuple[bytes, bytes]]]:
    """What identifies each of these rows, which ascend. One batch of texts is at hand at a time."""
    start = 0
    for number, chunk in enumerate(dois.chunks):
        low, high = np.searchsorted(rows, [start, start + len(chunk)])
        if high > low:
            within = from_numpy(rows[low:high] - start)
            cells = (column.take(within).to_pylist() for column in (*texts_of(number).columns, chunk))
            for row, title, text, doi in zip(rows[low:high].tolist(), *cells, strict=True):
                words = _letters(text[:-300] + _COPYRIGHT.sub("", text[-300:]))
                if words or title:
                    # A bare title such as "Editorial" does not make two papers with different DOIs the same.
                    yield row, (_letters(title), words or doi.encode())
        start += len(chunk)


def _sharing(keys: Column) -> Iterator[list[int]]:
    """The rows of each value, other than "", that occurs more than once."""
    present = filled(keys)
    if not present.any():
        return
    codes = to_numpy(pc.dictionary_encode(whole(keys)).indices)
    rows = np.flatnonzero((np.bincount(codes)[codes] > 1) & present)
    rows = rows[np.argsort(codes[rows], kind="stable")]
    if len(rows):
        yield from (each.tolist() for each in np.split(rows, np.flatnonzero(np.diff(codes[rows])) + 1))


def _joined(groups: list[list[int]], others: list[list[int]]) -> list[list[int]]:
    """Join the groups that share a row. Within either list, none do."""
    if not (groups and others):
        return groups or others
    from scipy.cluster.hierarchy import DisjointSet

    joined = DisjointSet(chain(*groups, *others))
    for first, *rest in groups + others:
        for row in rest:
            joined.merge(first, row)
    return [sorted(rows) for rows in joined.subsets()]


def _letters(text: str) -> bytes:
    if not text.isascii():
        text = re.sub(r"[^\x00-\x7f\w]", "", unicodedata.normalize("NFKC", text))
    return text.casefold().encode().translate(None, _ASCII_MARKS)
