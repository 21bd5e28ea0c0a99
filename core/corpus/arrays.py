"""Moving columns between Arrow, NumPy and Python.

`pyarrow.array`, `pyarrow.scalar` and `to_numpy` all import pandas, which takes longer than reading most files.
"""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
import pyarrow as pa

Column: TypeAlias = pa.Array | pa.ChunkedArray


def strings(values: Iterable[str]) -> pa.Array:
    encoded = [value.encode("utf-8", "replace") for value in values]
    offsets = np.zeros(len(encoded) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, encoded), np.int64, len(encoded)), out=offsets[1:])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers)


def string(value: str) -> pa.Scalar:
    return strings([value])[0]


def from_numpy(values: np.ndarray) -> pa.Array:
    """Numbers or booleans, as Arrow."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else np.ascontiguousarray(values)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(data)])


def to_numpy(column: Column) -> np.ndarray:
    """Numbers or booleans without nulls, as NumPy."""
    if column.type == pa.bool_():
        return to_numpy(column.cast(pa.uint8())).astype(bool)
    return np.from_dlpack(whole(column)) if len(column) else np.zeros(0, np.int64)


def whole(column: Column) -> pa.Array:
    """A column in one piece."""
    if isinstance(column, pa.Array):
        return column
    return column.chunk(0) if column.num_chunks == 1 else pa.concat_arrays([pa.nulls(0, column.type), *column.chunks])


def string_bytes(array: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The UTF-8 bytes of a large_string array, uncopied, and the n + 1 offsets of its values in them."""
    if not len(array):
        return np.zeros(0, np.uint8), np.zeros(1, np.int64)
    _, offsets, data = array.buffers()
    bounds = np.frombuffer(offsets, np.int64, len(array) + 1, 8 * array.offset)
    return np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]], bounds - bounds[0]


def filled(column: Column) -> np.ndarray:
    """Which values of a large_string column are not empty."""
    chunks = [column] if isinstance(column, pa.Array) else column.chunks
    return np.concatenate([np.zeros(0, bool), *(np.diff(string_bytes(chunk)[1]) > 0 for chunk in chunks)])


def values_at(column: Column, rows: Iterable[int]) -> list[str]:
    """A few values. Arrow's `take` would first copy a chunked column into one piece."""
    return [column[int(row)].as_py() for row in rows]


def replaced(array: pa.Array, changes: Mapping[int, str]) -> pa.Array:
    """A copy of a string array with new values at some rows."""
    if not changes:
        return array
    rows = sorted(changes)
    new, starts = strings(changes[row] for row in rows), [0, *(row + 1 for row in rows)]
    pieces = [piece for at, row in enumerate(rows) for piece in (array[starts[at] : row], new[at : at + 1])]
    return pa.concat_arrays([*pieces, array[starts[-1] :]])
