"""Intervals that cover the luck of which firms are in the test set."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from .intervals import TAIL, UNKNOWN, Interval
from .metrics import measure_resamples

AT_ONCE = 64  # resamples, whose counts are written side by side


class FirmBootstrap:
    """Resample whole firms from a set of out-of-sample predictions.

    Every call uses the same resamples, so the difference of two results is a paired difference.

    Parameters
    ----------
    y : array of shape (n_rows,)
        1 for distressed.
    firm : array of shape (n_rows,), optional
        Rows of one firm are drawn together. By default each row is a firm.
    seed : int
        Decides every random choice.
    resamples : int, default=1000
        How often the firms are drawn anew.

    Examples
    --------
    >>> y = np.arange(200) % 2
    >>> firms = FirmBootstrap(y, seed=0)
    >>> gain = firms.measure("accuracy", y) - firms.measure("accuracy", np.zeros(200))
    >>> firms.interval(gain).estimate
    0.5
    """

    def __init__(
        self, y: ArrayLike, firm: ArrayLike | None = None, *, seed: int, resamples: int = 1000
    ) -> None:
        self.y = np.asarray(y, dtype=bool)
        self.firm = np.arange(len(self.y)) if firm is None else pd.factorize(np.asarray(firm))[0]
        firms, rng = self.firm.max() + 1, np.random.default_rng(seed)
        self.counts = np.ones((firms, resamples + 1), dtype=np.uint8)
        for start in range(1, resamples + 1, AT_ONCE):
            block = self.counts[:, start : start + AT_ONCE]
            drawn = (rng.integers(firms, size=firms) for _ in block.T)
            block[:] = np.transpose([np.bincount(d, minlength=firms).astype("u1") for d in drawn])

    def measure(
        self, name: str, output: ArrayLike, *, rows: ArrayLike | None = None, share: float = 0.05
    ) -> np.ndarray:
        """A :func:`measure` on the sample itself (first) and on each resample.

        If `rows` picks some rows, such as one year's, `output` holds values for those alone.
        """
        chosen = slice(None) if rows is None else np.asarray(rows)
        y, firm = self.y[chosen], self.firm[chosen]
        return measure_resamples(name, y, output, self.counts, firm, share)

    def interval(self, values: np.ndarray) -> Interval:
        """The interval of a result of :meth:`measure`, or of any arithmetic on such results.

        Plain percentiles are too narrow when failures are few, so the tails are pushed out as
        Student's t would be for the number of firms in the rarer class.
        """
        resampled = values[1:][np.isfinite(values[1:])]
        if self._tail is None or len(resampled) < 2:
            return UNKNOWN
        low, high = np.quantile(resampled, [self._tail, 1 - self._tail])
        return Interval(float(values[0]), float(low), float(high))

    @cached_property
    def _tail(self) -> float | None:
        rarer = min(len(np.unique(self.firm[side])) for side in (self.y, ~self.y))
        if rarer < 2:
            return None
        return stats.norm.sf(np.sqrt(rarer / (rarer - 1)) * stats.t.isf(TAIL, rarer - 1))
