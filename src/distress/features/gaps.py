"""Filling gaps in such a way that a model cannot read the label from where they were."""

from contextlib import suppress
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from distress.errors import DistressError
from distress.labels import distressed_position

from .panel_keys import KEYS_WANTED, Key, checked_years, firm_ids, year_and_firm
from .quantiles import column_quantiles
from .validation import checked

MOST_DONORS = 10_000


class GapFiller(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Fill gaps with the median, unless where they are gives the label away.

    A tree finds a filled-in constant as easily as a gap, so filling alone hides nothing. A column
    is a *telltale* if its gaps are clearly, and materially, more common among the distressed
    training rows. Every row then gets that column's median: no model can read its gaps, at the
    price of losing its values too. If they are more common among the healthy rows, as a first
    year's growth often is, the column keeps its values and each gap gets another firm's.

    Given `year`, and `firm` if known, gaps that the calendar explains are not counted: those of a
    year that lacks the column, and of firms too new to have it. The number and order of the
    columns stay the same.

    Parameters
    ----------
    min_difference : float, default=0.05
        How far a class's share of gaps must exceed that of the other rows. The gaps of a column
        that falls short have, alone, an AUC below ``0.5 + min_difference / 2``.
    significance : float, default=0.01
        The level of Fisher's exact test, shared among the classes and the columns with gaps. At
        zero, no column is blanked and no labels are needed.

    Attributes
    ----------
    medians_ : ndarray of shape (n_features,)
        Zero for a column with no values.
    telltale_ : ndarray of shape (n_features,)
        True for the columns that are blanked.
    donors_ : dict of int to ndarray
        For each column whose gaps get other firms' values, those values. Which one a row gets
        depends on its own figures alone.

    Examples
    --------
    The first column is missing for half of the distressed firms, and for no healthy one.

    >>> X, y = np.arange(200.0).reshape(100, 2), np.arange(100) < 20
    >>> X[:10, 0] = X[50, 1] = np.nan
    >>> GapFiller().fit(X, y).telltale_
    array([ True, False])
    """

    __metadata_request__fit = KEYS_WANTED

    def __init__(self, *, min_difference: float = 0.05, significance: float = 0.01) -> None:
        self.min_difference = min_difference
        self.significance = significance

    def fit(
        self, X: ArrayLike, y: ArrayLike | None = None, *, year: Key = None, firm: Key = None
    ) -> Self:
        """Learn the medians and find the telltale columns."""
        if not (0 <= self.min_difference <= 1 and 0 <= self.significance <= 1):
            raise DistressError("min_difference and significance must lie between 0 and 1.")
        rows = checked(self, X, ensure_all_finite="allow-nan")
        gaps = np.isnan(rows)
        self.medians_ = np.nan_to_num(column_quantiles(rows, 0.5))
        self.telltale_ = np.zeros(rows.shape[1], dtype=bool)
        self.donors_: dict[int, np.ndarray] = {}
        gappy = gaps.any(axis=0)
        if gappy.any() and self.significance > 0:
            if y is None:
                raise DistressError("Gaps can give the label away: pass the labels y to fit.")
            check_consistent_length(rows, y)
            classes, labels = np.unique(np.ravel(y), return_inverse=True)
            counted = ~_structural(gaps[:, gappy], labels, *year_and_firm(X, year, firm))
            lacking = np.zeros((len(classes), rows.shape[1]), dtype=bool)
            lacking[:, gappy] = self._give_away(gaps[:, gappy], counted, labels)
            healthy = _healthy(classes)
            self.telltale_ = lacking[~healthy].any(axis=0)
            for column in np.flatnonzero(lacking[healthy].any(axis=0) & ~self.telltale_):
                known = np.sort(rows[~gaps[:, column], column])
                self.donors_[int(column)] = known[:: len(known) // MOST_DONORS + 1]
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Fill every gap, and put the median all down the telltale columns."""
        check_is_fitted(self)
        rows = checked(self, X, ensure_all_finite="allow-nan", reset=False)
        filled = np.where(np.isnan(rows) | self.telltale_, self.medians_, rows)
        if self.donors_:
            # The last bits of a computed ratio can differ between processors.
            rounded = pd.DataFrame(np.frexp(filled)[0].round(4) + 0.0)
            lot = pd.util.hash_pandas_object(rounded, index=False).to_numpy()
            for column, donors in self.donors_.items():
                gap = np.isnan(rows[:, column])
                draws = pd.util.hash_array(lot[gap] + np.uint64(column))
                filled[gap, column] = donors[draws % np.uint64(len(donors))]
        return filled

    def _give_away(self, gaps: np.ndarray, counted: np.ndarray, y: np.ndarray) -> np.ndarray:
        """For each class and column, whether the class has clearly more than its share of gaps."""
        inside, size = _by_group(gaps & counted, y), _by_group(counted, y)
        total, rows = inside.sum(axis=0), size.sum(axis=0)
        excess = inside / size - (total - inside) / np.maximum(rows - size, 1)
        p_value = stats.hypergeom.sf(inside - 1, rows, total, size)
        clear = p_value < self.significance / p_value.size
        return clear & (excess >= self.min_difference)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _healthy(classes: np.ndarray) -> np.ndarray:
    """Which class is the healthy one: neither, if the labels do not say."""
    if len(classes) == 2:
        with suppress(DistressError):
            return np.arange(2) != distressed_position(classes.tolist())
    return np.zeros(len(classes), dtype=bool)


def _structural(gaps: np.ndarray, y: np.ndarray, year: Key, firm: Key) -> np.ndarray:
    """The cells of each year, and each age in the file, at which next to no row has the column."""
    found = np.zeros_like(gaps)
    if year is None:
        return found
    groups = [years := checked_years(year, len(y))]
    if firm is not None:
        firms = pd.factorize(firm_ids(firm, len(y)))[0]
        order = np.lexsort([years, firms])
        # A firm is new again after a year without accounts.
        is_new = np.append(True, (np.diff(firms[order]) != 0) | (np.diff(years[order]) > 1))
        groups.append(age := np.empty(len(y)))
        age[order] = years[order] - years[order[is_new]][is_new.cumsum() - 1]
    for group in groups:
        codes = pd.factorize(group)[0]
        sizes = np.bincount(codes)[:, None]
        found |= ((_by_group(gaps, codes) / sizes >= 0.98) & (sizes >= 10))[codes]
    # If they are most of a class, it was collected in another way, and that is a leak.
    return found & ((_by_group(found, y) / np.bincount(y)[:, None]).max(axis=0) < 0.5)


def _by_group(marked: np.ndarray, group: np.ndarray) -> np.ndarray:
    """The number of marked cells in each group of rows (down) and column (across)."""
    groups = group.max() + 1
    return np.transpose([np.bincount(group[rows], minlength=groups) for rows in marked.T])
