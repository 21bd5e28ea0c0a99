"""Compiled building blocks for counting: a hash table on 64-bit keys, and operations on rows of ids."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numba import njit

from textstrata.core.prefetch import prefetch
from textstrata.core.taxonomy.packed import BASE, Rows

kernel = njit(cache=True, nogil=True)
inner = njit(cache=True, nogil=True, _nrt=False)  # type: ignore[call-overload]
"""For hot functions that allocate nothing. Counting references to their arrays would cost more than their work."""

MERGE_AT = 2_000_000


class Table(NamedTuple):
    """Open addressing. A slot whose value is -1 is free."""

    keys: np.ndarray
    values: np.ndarray


@kernel
def empty_table(entries: int) -> Table:
    size = 16
    while size < 2 * entries:
        size *= 2
    return Table(np.zeros(size, np.uint64), np.full(size, -1, np.int32))


@inner
def _home(keys: np.ndarray, key: np.uint64) -> np.uint64:
    return (((key ^ (key >> np.uint64(29))) * BASE) >> np.uint64(32)) & np.uint64(len(keys) - 1)


@inner
def expect(keys: np.ndarray, values: np.ndarray, key: np.uint64) -> None:
    """Say that the key will soon be looked up. In a large table, waiting for memory is most of a lookup."""
    prefetch(keys, _home(keys, key))
    prefetch(values, _home(keys, key))


@inner
def slot_of(keys: np.ndarray, values: np.ndarray, key: np.uint64) -> np.uint64:
    """Where the key is, or where it would go."""
    mask, slot = np.uint64(len(keys) - 1), _home(keys, key)
    while values[slot] >= 0 and keys[slot] != key:
        slot = (slot + np.uint64(1)) & mask
    return slot


@kernel
def table_of(keys: np.ndarray, room: int) -> Table:
    """Map each key to its position, leaving room for that many entries in all."""
    table = empty_table(room)
    for position, key in enumerate(keys):
        slot = slot_of(table.keys, table.values, key)
        table.keys[slot], table.values[slot] = key, position
    return table


@kernel
def look_up(table: Table, keys: np.ndarray) -> np.ndarray:
    found = np.empty(len(keys), np.int32)
    for position, key in enumerate(keys):
        found[position] = table.values[slot_of(table.keys, table.values, key)]
    return found


def positions(keys: np.ndarray, among: np.ndarray) -> np.ndarray:
    """Each key's position among the others, or -1."""
    return look_up(table_of(among, len(among)), keys)


@kernel
def sum_by_key(keys: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each distinct key first occurs, in order, and the sum of its counts."""
    known, values = empty_table(len(keys))
    first, sums, size = np.empty(len(keys), np.int64), np.zeros(len(keys), np.int64), 0
    for position, key in enumerate(keys):
        expect(known, values, keys[min(position + 16, len(keys) - 1)])
        slot = slot_of(known, values, key)
        if values[slot] < 0:
            known[slot], values[slot], first[size] = key, size, position
            size += 1
        sums[values[slot]] += counts[position]
    return first[:size], sums[:size].copy()


class Tally(NamedTuple):
    """Counts by key, each with a row that says what the key stands for."""

    keys: np.ndarray
    counts: np.ndarray
    examples: Rows

    def take(self, numbers: np.ndarray) -> "Tally":
        return Tally(self.keys[numbers], self.counts[numbers], take(self.examples, numbers))


def merge(partial_counts: Iterable[Tally]) -> Tally:
    """Add up the shards' counts as they arrive. Memory follows the number of distinct keys, not of shards."""

    def added(parts: list[Tally]) -> Tally:
        keys = np.concatenate([part.keys for part in parts])
        first, sums = sum_by_key(keys, np.concatenate([part.counts for part in parts]))
        return Tally(keys[first], sums, take(Rows.stack([part.examples for part in parts]), first))

    waiting: list[Tally] = []
    for part in partial_counts:
        waiting.append(part)
        if sum(len(each.keys) for each in waiting[1:]) > max(MERGE_AT, len(waiting[0].keys)):
            waiting = [added(waiting)]
    return added(waiting)


@kernel
def take(rows: Rows, numbers: np.ndarray) -> Rows:
    offsets = np.zeros(len(numbers) + 1, np.int64)
    for place, number in enumerate(numbers):
        offsets[place + 1] = offsets[place] + rows.offsets[number + 1] - rows.offsets[number]
    values = np.empty(offsets[-1], rows.values.dtype)
    for place, number in enumerate(numbers):
        for step in range(offsets[place + 1] - offsets[place]):
            values[offsets[place] + step] = rows.values[rows.offsets[number] + step]
    return Rows(values, offsets)


@kernel
def column_counts(rows: Rows, width: int) -> np.ndarray:
    counts = np.zeros(width, np.int64)
    for column in rows.values:
        counts[column] += 1
    return counts


@kernel
def _transposed(rows: Rows, width: int, values: np.ndarray) -> Rows:
    offsets = np.zeros(width + 1, np.int64)
    for column, count in enumerate(column_counts(rows, width)):
        offsets[column + 1] = offsets[column] + count
    filled = offsets.copy()
    for row in range(len(rows.offsets) - 1):
        for column in rows.values[rows.offsets[row] : rows.offsets[row + 1]]:
            values[filled[column]] = row
            filled[column] += 1
    return Rows(values, offsets)


def transposed(rows: Rows, width: int) -> Rows:
    # Large arrays come from NumPy, which asks for huge pages. Scattered reads and writes then cost less.
    return _transposed(rows, width, np.empty(len(rows.values), np.int32))


@kernel
def _renumbered(rows: Rows, new_ids: np.ndarray, width: int, values: np.ndarray) -> Rows:
    offsets = np.zeros(len(rows.offsets), np.int64)
    last_row, size = np.full(width + 1, -1, np.int32), 0
    for row in range(len(rows.offsets) - 1):
        last_row[0] = row
        for old in rows.values[rows.offsets[row] : rows.offsets[row + 1]]:
            new = new_ids[old]
            values[size] = new
            size += last_row[new + 1] != row
            last_row[new + 1] = row
        offsets[row + 1] = size
    return Rows(values[:size], offsets)


def renumbered(rows: Rows, new_ids: np.ndarray, width: int) -> Rows:
    """Replace each id with its new one, dropping -1 and repeats within a row."""
    return _renumbered(rows, new_ids, width, np.empty(len(rows.values) + 1, np.int32))
