"""Estimates with their 95% intervals."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import scipy  # loads `stats` only when it is used, which saves a rebuild a second
from numpy.typing import ArrayLike

TAIL = 0.025


@dataclass(frozen=True)
class Interval:
    """An estimate and the ends of its 95% interval.

    Parameters
    ----------
    estimate, low, high : float
        The ends are NaN where the data are too few.
    """

    estimate: float
    low: float
    high: float

    @classmethod
    def of(cls, row: Any) -> Self:
        """The interval in a row of a tidy table, given as a Series or a named tuple."""
        return cls(row.estimate, row.low, row.high)

    def columns(self) -> dict[str, float]:
        """The three numbers as columns of a tidy table."""
        return {"estimate": self.estimate, "low": self.low, "high": self.high}

    def corrected(self, claims: int) -> Self:
        """The interval widened so that so many hold together 95% of the time (Bonferroni)."""
        if claims == 1:
            return self
        df = getattr(self, "df", np.inf)
        scale = float(scipy.stats.t.isf(TAIL / claims, df) / scipy.stats.t.isf(TAIL, df))
        low, high = (self.estimate + scale * (end - self.estimate) for end in (self.low, self.high))
        return replace(self, low=low, high=high)

    def as_share(self) -> Self:
        """The interval cut to the range from 0 to 1, for a measure that cannot leave it."""
        return replace(self, low=max(self.low, 0.0), high=min(self.high, 1.0))


@dataclass(frozen=True)
class Measured(Interval):
    """An interval that knows its degrees of freedom, protocol, data set and kind of firms."""

    df: float = field(repr=False)
    protocol: str = field(repr=False)
    dataset: str = field(repr=False)
    kind: str = field(repr=False)


UNKNOWN = Interval(np.nan, np.nan, np.nan)


def _defined(values: ArrayLike) -> np.ndarray:
    numbers = np.asarray(values, dtype=float).ravel()
    return numbers[np.isfinite(numbers)]


def corrected_t(values: ArrayLike, test_to_train: float, repeats: float = 1) -> Interval:
    """Nadeau and Bengio's interval for the mean of one value per random split.

    Splits of one data set overlap, so the usual variance of the mean, s²/J, is far too small.
    The correction adds s² times `test_to_train`, the ratio of test rows to training rows.
    If the values are `repeats` cross-validations, J counts the folds of one: counting them all
    makes the interval too narrow for unstable learners.

    Parameters
    ----------
    values : array
        One for each split.
    """
    scores = _defined(values)
    if len(scores) < 2:
        return UNKNOWN
    error = np.sqrt((repeats / len(scores) + test_to_train) * scores.var(ddof=1))
    mean, margin = scores.mean(), scipy.stats.t.isf(TAIL, len(scores) - 1) * error
    return Interval(float(mean), float(mean - margin), float(mean + margin))


def central_range(reruns: ArrayLike) -> Interval:
    """The mean of reruns, and the range that one more would fall in 95% of the time.

    With fewer than 39 reruns, even their whole range holds less than that.

    Parameters
    ----------
    reruns : array
        One value for each rerun.
    """
    values = _defined(reruns)
    if len(values) < 2:
        return UNKNOWN
    low, high = np.quantile(values, [TAIL, 1 - TAIL], method="weibull")
    return Interval(float(values.mean()), float(low), float(high))


def wilson(hits: int, trials: int) -> Interval:
    """Wilson's interval for a proportion.

    Parameters
    ----------
    hits, trials : int
        The share is one over the other.
    """
    low, high = scipy.stats.binomtest(hits, trials).proportion_ci(1 - 2 * TAIL, method="wilson")
    return Interval(hits / trials, float(low), float(high))
