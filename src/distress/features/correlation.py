"""Dropping indicators that repeat what another one says."""

from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from distress.errors import DistressError

from .ranks import separation
from .selector import Selector
from .validation import checked


class CorrelationFilter(Selector):
    """Keep a column unless it is constant, or correlated with a column that was kept before it.

    The filter of Zhang, Liu and Jiang (2021), who do not say which of two columns gives way.

    Parameters
    ----------
    threshold : float, default=0.5
        The largest absolute Pearson correlation allowed between two kept columns.
    prefer : {"first", "strongest"}, default="first"
        Visit the columns from left to right, or starting with those whose AUC for the rarest
        class lies furthest from one half.

    Attributes
    ----------
    support_ : ndarray of shape (n_features,)
        True for the kept columns.

    Examples
    --------
    >>> X = pd.DataFrame({"debt": [1, 2, 3, 4], "equity": [9, 8, 7, 5], "cash": [1, 3, 3, 1]})
    >>> list(CorrelationFilter().fit(X).get_feature_names_out())
    ['debt', 'cash']
    """

    def __init__(
        self, *, threshold: float = 0.5, prefer: Literal["first", "strongest"] = "first"
    ) -> None:
        self.threshold = threshold
        self.prefer = prefer

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Choose the columns. Only ``prefer="strongest"`` needs the labels."""
        if not 0 <= self.threshold <= 1 or self.prefer not in ("first", "strongest"):
            raise DistressError("threshold must lie in [0, 1], and prefer be first or strongest.")
        if self.prefer == "first":
            rows = checked(self, X, ensure_min_samples=2)
            order = np.arange(rows.shape[1])
        else:
            rows, labels = checked(self, X, y, ensure_min_samples=2)
            classes, sizes = np.unique(labels, return_counts=True)
            apart = np.abs(separation(rows, labels == classes[sizes.argmin()]))
            order = np.argsort(-apart, kind="stable")
        varying = order[np.isin(order, self._varying(rows))]
        close = np.abs(np.atleast_2d(np.corrcoef(rows[:, varying].T))) > self.threshold
        kept: list[int] = []
        for candidate in range(len(varying)):
            if not close[candidate, kept].any():
                kept.append(candidate)
        self.support_ = np.isin(np.arange(rows.shape[1]), varying[kept])
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.prefer == "strongest"
        return tags
