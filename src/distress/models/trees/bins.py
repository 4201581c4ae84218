"""A training set with each value replaced by the number of its quantile."""

from typing import NamedTuple, Self

import numpy as np

from distress.arithmetic import compiled

MOST_BINS = 2**16


class Bins(NamedTuple):
    """The binned rows.

    Attributes
    ----------
    codes : ndarray of shape (n_rows, n_columns)
        The bin of each value.
    lowest : ndarray of shape (n_columns, n_bins)
        The lowest value in each bin, in single precision.
    """

    codes: np.ndarray
    lowest: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, weight: np.ndarray, n_bins: int) -> Self:
        """A bin for each value of a column if there are enough, or else bins of like weight."""
        columns = np.add(single(rows).T, 0, order="C")  # which makes -0.0 into 0.0
        # Sorting keys is several times faster than `argsort`, and orders ties alike everywhere.
        keys = _keys(columns.view(np.int32))
        keys.sort()
        return cls(*_binned(columns, keys, weight, n_bins))


def single(rows: np.ndarray) -> np.ndarray:
    """The rows in single precision, with no overflow."""
    return np.clip(rows, -1e38, 1e38, out=np.empty_like(rows, np.float32))


@compiled
def _keys(bits: np.ndarray) -> np.ndarray:
    """Integers that sort as the floats with these bits do, with the row in their low half."""
    keys = np.empty(bits.shape, np.int64)
    for column in range(len(bits)):
        for row in range(bits.shape[1]):
            value = bits[column, row]
            keys[column, row] = (value ^ (value >> 31 & 0x7FFFFFFF)) << 32 | row
    return keys


@compiled
def _binned(
    columns: np.ndarray, keys: np.ndarray, weight: np.ndarray, n_bins: int
) -> tuple[np.ndarray, np.ndarray]:
    codes, total = np.empty(columns.shape[::-1], np.uint16), weight.sum()
    lowest = np.zeros((len(columns), n_bins), np.float32)
    for column, ordered in enumerate(keys):
        distinct = 1
        for place in range(1, len(ordered)):
            distinct += ordered[place] >> 32 != ordered[place - 1] >> 32
        code, below, full = -1, 0.0, 0.0
        for place, key in enumerate(ordered):
            row, is_new = key & 0xFFFFFFFF, place == 0 or key >> 32 != ordered[place - 1] >> 32
            if is_new and below * n_bins >= full and code < n_bins - 1:
                code += 1
                lowest[column, code] = columns[column, row]
                full = (below * n_bins // total + 1) * total * (distinct > n_bins)
            codes[row, column], below = code, below + weight[row]
    return codes, lowest
