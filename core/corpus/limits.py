"""How much can be read. Each limit is far above real use, and is checked before the work that it bounds."""

from textstrata.core.errors import InputError

STREAMED_FILE_BYTES = 100 * 10**9  # CSV, TSV, JSON Lines and Parquet, which are read a block at a time
WHOLE_FILE_BYTES = 10**9  # every other format
UNPACKED_BYTES = 4 * 10**9  # what an upload, a zip or a small compressed file may unpack to
PACKING_RATIO = 100  # real text packs to a tenth of its size at best
FREELY_UNPACKED_BYTES = 200 * 10**6  # up to here the ratio is not checked
FILES = 200_000
RECORDS = 50_000_000
RECORDS_IN_MEMORY = 5_000_000
COLUMNS = 5_000
CELLS = 50_000_000  # in one sheet of a workbook, or one block of a CSV file
SKIPPED_ROWS = 1_000_000
TEXT_CHARACTERS = 5_000_000


class LimitError(InputError):
    """Input past a stated limit. Unlike an unreadable file in a folder, it is never just skipped."""


def check(amount: int, limit: int, what: str) -> None:
    """`what` has a place for the limit, as in "a.csv has more than {} records"."""
    if amount > limit:
        raise LimitError(f"{what.replace('{}', f'{limit:,}')}, which is the limit.")


def unpacked_allowance(packed: int, *, streamed: bool = False) -> int:
    """How many bytes a compressed file of this size may unpack to."""
    return min(max(FREELY_UNPACKED_BYTES, PACKING_RATIO * packed), STREAMED_FILE_BYTES if streamed else UNPACKED_BYTES)
