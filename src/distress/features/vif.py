"""Dropping indicators that the others can reproduce."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from distress.errors import DistressError

from .selector import Selector
from .validation import checked

# Makes the inflation of an exact copy huge, not infinite.
RIDGE = 1e-10


class VIFFilter(Selector):
    """Drop the column with the largest variance inflation factor until none exceeds a limit.

    A column's tolerance is 1 - R² in its regression on the other columns, and its variance
    inflation factor (VIF) is one over that. Constant columns are dropped too, and of two equal
    columns the later one. The collinearity test of Sun and others (2020).

    Parameters
    ----------
    limit : float, default=10
        The largest VIF allowed, which is a tolerance of 0.1.

    Attributes
    ----------
    vif_ : ndarray of shape (n_features,)
        Each column's VIF among the kept columns, or at the moment when it was dropped.
    support_ : ndarray of shape (n_features,)
        True for the kept columns.

    Examples
    --------
    >>> X = pd.DataFrame({"short": [1, 2, 3, 4, 6], "long": [4, 1, 5, 2, 3]})
    >>> list(VIFFilter().fit(X.assign(debt=X.short + X.long)).get_feature_names_out())
    ['short', 'long']
    """

    def __init__(self, *, limit: float = 10) -> None:
        self.limit = limit

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Choose the columns. The labels play no part."""
        if not self.limit >= 1:
            raise DistressError(f"limit must be at least 1, the least VIF, not {self.limit}.")
        rows = checked(self, X, ensure_min_samples=2)
        kept = self._varying(rows)
        correlation = np.atleast_2d(np.corrcoef(rows[:, kept].T)) + RIDGE * np.eye(len(kept))
        self.vif_ = np.full(rows.shape[1], np.inf)
        while True:
            self.vif_[kept] = vif = np.linalg.inv(correlation).diagonal()
            if vif.max() <= self.limit:
                break
            others = np.arange(len(kept)) != np.flatnonzero(vif > vif.max() * (1 - 1e-4))[-1]
            kept, correlation = kept[others], correlation[others][:, others]
        self.support_ = np.isin(np.arange(rows.shape[1]), kept)
        return self
