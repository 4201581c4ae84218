"""The values of a group of firms, against which others are ranked."""

from typing import NamedTuple, Self

import numpy as np

from .ranks import mid_ranks

MOST_VALUES = 1000


class Peers(NamedTuple):
    """Each indicator's values in order, thinned evenly to at most a thousand.

    Attributes
    ----------
    values : ndarray of shape (n_features, n_values)
        Each line is sorted on its own, so a column is no firm. Lines end in NaN where short.
    """

    values: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray) -> Self:
        """The peers that these rows make."""
        values = np.full((rows.shape[1], min(len(rows), MOST_VALUES)), np.nan)
        for line, column in zip(values, rows.T, strict=True):
            known = np.sort(column[~np.isnan(column)])
            kept = min(len(known), MOST_VALUES)
            line[:kept] = known[(2 * np.arange(kept) + 1) * len(known) // (2 * kept or 1)]
        return cls(values)

    @property
    def counts(self) -> np.ndarray:
        """The number of values of each indicator."""
        return (~np.isnan(self.values)).sum(axis=1)

    def ranks(self, rows: np.ndarray) -> np.ndarray:
        """The share of peers below each value, ties counting half. A gap ranks 0.5."""
        return mid_ranks(rows, self.values, self.counts).astype(np.float32)
