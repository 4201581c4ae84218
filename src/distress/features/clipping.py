"""Taming the extreme values that ratios take when a denominator nears zero."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .quantiles import column_quantiles
from .validation import checked


class Clipper(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Clip each column at quantiles learned from the training rows (winsorising).

    Gaps stay gaps. Infinities do not count towards the bounds, and are clipped to them.

    Parameters
    ----------
    tail : float, default=0.01
        The share of training rows clipped at each end.

    Attributes
    ----------
    low_, high_ : ndarray of shape (n_features,)
        The bounds.

    Examples
    --------
    >>> Clipper(tail=0.25).fit_transform([[1], [2], [3], [4], [500]]).ravel()
    array([2., 2., 3., 4., 4.])
    """

    def __init__(self, *, tail: float = 0.01) -> None:
        self.tail = tail

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn the bounds."""
        if not 0 <= self.tail < 0.5:
            raise ValueError(f"tail must be at least 0 and below 0.5, not {self.tail}.")
        rows = checked(self, X, ensure_all_finite=False)
        finite = np.where(np.isinf(rows), np.nan, rows)
        self.low_, self.high_ = column_quantiles(finite, [self.tail, 1 - self.tail])
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        """Pull values beyond the bounds back to them."""
        check_is_fitted(self)
        rows = checked(self, X, ensure_all_finite=False, reset=False)
        return rows.clip(self.low_, self.high_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
