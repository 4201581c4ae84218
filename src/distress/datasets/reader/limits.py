"""The largest table that the reader takes on."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa

from distress.errors import DistressError

MOST_ROWS = 2_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 60_000_000
MOST_BYTES = 3_000_000_000
SMALLER = "Save it with fewer columns, or with a sample of the healthy firms and --failure-rate."


def check_size(*, rows: int = 0, columns: int = 0, unpacked_bytes: int = 0) -> None:
    """Refuse a table as soon as any of its measures is known to be too large."""
    measures = (
        (rows, MOST_ROWS, "rows"),
        (columns, MOST_COLUMNS, "columns"),
        (rows * columns, MOST_CELLS, "cells"),
        (unpacked_bytes, MOST_BYTES, "bytes"),
    )
    for size, limit, unit in measures:
        if size > limit:
            raise DistressError(f"The table is past the limit of {limit:,} {unit}. {SMALLER}")


@contextmanager
def within_memory() -> Iterator[None]:
    """Explain a table that is within the limits, but too large for this machine."""
    try:
        yield
    except MemoryError:
        raise DistressError(f"There is not enough memory for the table. {SMALLER}") from None
    finally:
        # The cells' text took several times the room of the figures, and Arrow would keep it.
        pa.default_memory_pool().release_unused()


def rows_allowed(columns: int) -> int:
    """The most rows that a table of this width may have."""
    return min(MOST_ROWS, MOST_CELLS // max(columns, 1))
