"""Parquet, a batch at a time and only the columns that are wanted."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from textstrata.core.corpus import limits
from textstrata.core.corpus.arrays import string
from textstrata.core.corpus.files import File, UnreadableError
from textstrata.core.corpus.sheets import SAMPLE_ROWS, Batch, Sheet

_BATCH_BYTES = 1 << 22


def read_parquet(file: File) -> Sheet:
    with _opened(file) as parquet:
        rows = parquet.metadata.num_rows
        limits.check(rows, limits.RECORDS, f"{file.name} has more than {{}} records")
        limits.check(parquet.metadata.num_columns, limits.COLUMNS, f"{file.name} has more than {{}} columns")
        names = [field.name for field in parquet.schema_arrow if _is_readable(field.type)]
        first = next(parquet.iter_batches(SAMPLE_ROWS, columns=names, use_threads=False), None)
    if first is None:
        raise UnreadableError("it has no records")
    sample = _as_strings(first)

    def batches(wanted: Collection[str]) -> Iterator[Batch]:
        size = min(max(_BATCH_BYTES * sample.num_rows // max(sample.select(list(wanted)).nbytes, 1), 1), 16_384)
        unpacked, allowance = 0, limits.unpacked_allowance(file.size, streamed=file.on_disk)
        with _opened(file) as parquet:
            for batch in parquet.iter_batches(size, columns=list(wanted), use_threads=False):
                unpacked += batch.nbytes
                limits.check(unpacked, allowance, f"{file.name} unpacks to more than {{}} bytes")
                yield Batch(_as_strings(batch))

    return Sheet("Parquet", sample, batches, rows=rows)


@contextmanager
def _opened(file: File) -> Iterator[pq.ParquetFile]:
    in_place = file.on_disk and not file.is_gzipped
    with file.open() if in_place else pa.BufferReader(file.read()) as source:
        yield pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)


def _is_readable(kind: pa.DataType) -> bool:
    is_list = pa.types.is_list(kind) or pa.types.is_large_list(kind)
    return kind.value_type in (pa.string(), pa.large_string()) if is_list else not pa.types.is_nested(kind)


def _as_strings(batch: pa.RecordBatch) -> pa.Table:
    return pa.Table.from_arrays([_string_column(column) for column in batch.columns], batch.schema.names)


def _string_column(column: pa.Array) -> pa.Array:
    try:
        if pa.types.is_nested(column.type):
            column = pc.binary_join(column.cast(pa.large_list(pa.large_string())), string(" "))
        column = column.cast(pa.large_string())
        column.validate(full=True)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        if pa.types.is_large_string(column.type):
            raise
        column = pa.nulls(len(column), pa.large_string())  # pictures and the like
    return pc.coalesce(column, string("")) if column.null_count else column
