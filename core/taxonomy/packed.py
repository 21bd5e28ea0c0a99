"""Many strings, or many rows of ids, in two flat arrays: quick to store, to map into memory and to give to a kernel."""

import mmap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from textstrata.core.corpus.arrays import string_bytes, strings

BASE = np.uint64(0x9E3779B97F4A7C15)


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(lengths, dtype=np.int64)])


def returnable(size: int) -> np.ndarray:
    """An int32 array whose memory goes back to the system when it is dropped. malloc would keep a shard's."""
    memory = mmap.mmap(-1, 4 * size + 4, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # huge pages are for Linux only
        memory.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(memory, np.int32, size)


def set_aside(values: np.ndarray) -> np.ndarray:
    """A returnable copy."""
    copy = returnable(len(values))
    copy[:] = values
    return copy


class Rows(NamedTuple):
    """Row i is values[offsets[i]:offsets[i + 1]]."""

    values: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[Any]) -> "Rows":
        values = np.concatenate([np.zeros(0, np.int32), *(np.asarray(row, np.int32) for row in rows)])
        return cls(values, offsets_of(np.array([len(row) for row in rows], np.int64)))

    @classmethod
    def stack(cls, parts: list["Rows"]) -> "Rows":
        """Join parts top to bottom. The list is emptied on the way, so that nothing is held twice."""
        offsets = offsets_of(np.concatenate([part.lengths for part in parts]))
        values, end = np.empty(offsets[-1], parts[0].values.dtype), offsets[-1]
        while parts:
            part = parts.pop().values
            values[end - len(part) : end] = part
            end -= len(part)
        return cls(values, offsets)

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def row(self, number: int) -> np.ndarray:
        return self.values[self.offsets[number] : self.offsets[number + 1]]

    def take(self, numbers: np.ndarray) -> "Rows":
        starts = self.offsets[numbers]
        lengths = self.offsets[numbers + 1] - starts
        offsets = offsets_of(lengths)
        return Rows(self.values[np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])], offsets)

    def matrix(self, width: int, ones: np.ndarray) -> csr_array:
        """The binary matrix with these columns set. It shares `values`, which therefore stays memory-mapped."""
        matrix = csr_array((len(self.offsets) - 1, width), dtype=ones.dtype)
        small = self.offsets[-1] < 2**31
        matrix.indptr = self.offsets.astype(np.int32) if small else self.offsets
        matrix.indices = self.values if small else self.values.astype(np.int64)
        matrix.data = ones
        return matrix


@dataclass(frozen=True, eq=False)
class Strings(Sequence[str]):
    """UTF-8 strings that are decoded only when asked for."""

    utf8: Rows

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Strings":
        utf8, offsets = string_bytes(strings(texts))
        return cls(Rows(utf8.copy(), offsets))

    def __len__(self) -> int:
        return len(self.utf8.offsets) - 1

    def __getitem__(self, number: Any) -> Any:
        if isinstance(number, slice):
            return [self[each] for each in range(len(self))[number]]
        return self.utf8.row(range(len(self))[number]).tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        content = self.utf8.values.tobytes()
        return (content[start:end].decode() for start, end in pairwise(self.utf8.offsets.tolist()))

    def fingerprints(self) -> tuple[np.ndarray, np.ndarray]:
        """A 64-bit key and a scale for each string, such that key(a + b) = key(a) * scale(b) + key(b).

        A phrase's key thus follows from its words' keys, and every shard arrives at the same one without asking.
        """
        content, offsets = self.utf8
        lengths = self.utf8.lengths
        powers = np.cumprod(np.concatenate([np.ones(1, np.uint64), np.full(lengths.max(initial=0), BASE)]))
        terms = content * powers[np.repeat(offsets[1:], lengths) - np.arange(len(content))]
        sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(terms)])
        return np.diff(sums[offsets]), powers[lengths]
