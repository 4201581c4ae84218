"""Ranks in place of ratios, whose wild values mislead a linear model."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from distress.arithmetic import compiled

from .validation import checked


class Ranks(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replace each value by the share of training rows below it, ties counting half.

    Attributes
    ----------
    sorted_ : ndarray of shape (n_features, n_samples)

    Examples
    --------
    >>> Ranks().fit([[1], [2], [2], [900]]).transform([[0], [2], [50]]).ravel()
    array([0.  , 0.5 , 0.75])
    """

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Keep each column's values in order."""
        self.sorted_ = np.array(checked(self, X).T, order="C")
        self.sorted_.sort()
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The rank of each value, from 0 to 1."""
        check_is_fitted(self)
        rows = checked(self, X, reset=False)
        return mid_ranks(rows, self.sorted_, np.full(*self.sorted_.shape))


def mid_ranks(rows: np.ndarray, known: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """For column j, the share of the sorted ``known[j, : counts[j]]`` below each value.

    Ties count half, and a gap ranks 0.5.
    """
    return _ranks(np.array(rows.T, order="C"), known, counts).T


def separation(rows: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """For each column, a whole number in proportion to its AUC for the chosen rows, less 0.5."""
    ranks = Ranks().fit(rows).transform(rows[chosen])
    return np.rint((2 * ranks - 1) * len(rows)).sum(axis=0)


@compiled
def _ranks(columns: np.ndarray, values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Overwrites `columns` with their ranks."""
    below, ends = np.empty(256, np.uint64), np.empty(values.shape[1], np.int64)
    for j in range(len(columns)):
        known, count = values[j], counts[j]
        for k in range(count - 1, -1, -1):  # where each run of ties ends
            ends[k] = ends[k + 1] if k + 1 < count and known[k + 1] == known[k] else k + 1
        for start in range(0, columns.shape[1], len(below)):
            # Many searches in step keep the processor busy while each waits for memory.
            new, left = columns[j, start : start + len(below)], count
            below[:] = 0
            while left > 1:
                half = np.uint64(left // 2)
                for i in range(len(new)):
                    below[i] += half * np.uint64(known[below[i] + half] < new[i])
                left -= left // 2
            for i in range(len(new)):
                if not count or np.isnan(new[i]):
                    new[i] = 0.5
                    continue
                less = np.int64(below[i]) + (known[below[i]] < new[i])
                up_to = ends[less] if less < count and known[less] == new[i] else less
                new[i] = (less + up_to) / (2 * count)
    return columns
