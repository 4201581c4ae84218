"""Quantiles of every column at once."""

import numpy as np
from numpy.typing import ArrayLike


def column_quantiles(rows: np.ndarray, shares: ArrayLike) -> np.ndarray:
    """``np.nanquantile(rows, shares, axis=0)``, from one sort, which is several times faster.

    Examples
    --------
    >>> column_quantiles(np.array([[1, np.nan], [np.nan, np.nan], [5, np.nan]]), [0.25, 1])
    array([[ 2., nan],
           [ 5., nan]])
    """
    ordered = np.array(rows.T, order="C")
    ordered.sort()
    last = np.maximum((~np.isnan(ordered)).sum(axis=1) - 1, 0)
    part, whole = np.modf(np.multiply.outer(shares, last))
    column, place = np.arange(len(ordered)), whole.astype(int)
    low, high = ordered[column, place], ordered[column, np.minimum(place + 1, last)]
    return np.where(part < 0.5, low + (high - low) * part, high - (high - low) * (1 - part))
