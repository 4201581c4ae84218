"""What the selectors that choose their columns in `fit` have in common."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from distress.errors import DistressError

from .validation import checked


class Selector(SelectorMixin, BaseEstimator):
    """A transformer that keeps the columns marked in its `support_`."""

    support_: np.ndarray

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_

    def _varying(self, rows: np.ndarray) -> np.ndarray:
        """The positions of the columns that are not constant."""
        varying = np.flatnonzero(np.ptp(rows, axis=0) > 0)
        if not len(varying):
            raise DistressError("Every indicator is constant. Supply one that varies.")
        return varying


class SupervisedSelector(Selector):
    """A selector that compares classes."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags

    def _classes(self, X: ArrayLike, y: ArrayLike) -> list[np.ndarray]:
        """The validated rows of each class."""
        rows, labels = checked(self, X, y, ensure_min_samples=3)
        classes = [rows[labels == label] for label in np.unique(labels)]
        if not 1 < len(classes) < len(rows):
            raise DistressError("y holds one class, or one per row. Give labels such as 0 and 1.")
        return classes
