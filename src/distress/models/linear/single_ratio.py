"""The simplest model of distress: one ratio, and one line to cross."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import roc_curve

from distress.errors import DistressError
from distress.features.ranks import separation
from distress.models.binary import BinaryClassifier


class SingleRatio(BinaryClassifier):
    """Flag a firm by one indicator alone. Its side of the line is learned from the training rows.

    Parameters
    ----------
    column : str or int, optional
        By default, the one with the best AUC on the training rows.
    cut : float, optional
        By default, the line that gives the best balanced accuracy on them.

    Attributes
    ----------
    column_ : int
    cut_ : float
    sign_ : int
        1 if high values point to ``classes_[1]``, and -1 if low ones do.

    Examples
    --------
    >>> X = pd.DataFrame({"age": [3, 9, 4, 8], "profit": [-0.2, -0.1, 0.1, 0.3]})
    >>> model = SingleRatio().fit(X, [1, 1, 0, 0])
    >>> X.columns[model.column_], model.cut_
    ('profit', 0.0)
    """

    def __init__(self, column: str | int | None = None, *, cut: float | None = None) -> None:
        self.column = column
        self.cut = cut

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Choose the indicator, its direction and the line."""
        rows, second = self._training_data(X, y)
        # Ranking the rarer class alone is enough, since the other's ranks make up the rest.
        rarer = int(2 * second.sum() < len(second))
        gaps = separation(rows, second == rarer) * (2 * rarer - 1)
        self.column_ = self._position(int(np.argmax(np.abs(gaps))))
        self.sign_ = 1 if gaps[self.column_] >= 0 else -1
        values = self.sign_ * rows[:, self.column_]
        alarms, hits, lines = roc_curve(second, values, drop_intermediate=False)
        best = 1 + int(np.argmax((hits - alarms)[1:]))
        learned = self.sign_ * float(np.mean(lines[best : best + 2])) + 0.0
        self.cut_ = learned if self.cut is None else self.cut
        self.scale_ = float(np.median(np.abs(rows[:, self.column_] - self.cut_))) or 1.0
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Each row's distance from the line, in units of the training rows' median distance."""
        values = self._scoring_data(X)[:, self.column_]
        return self.sign_ * (values - self.cut_) / self.scale_

    def _position(self, best: int) -> int:
        names = list(getattr(self, "feature_names_in_", ()))
        if self.column is None or self.column in names:
            return best if self.column is None else names.index(self.column)
        if isinstance(self.column, str) or not 0 <= self.column < self.n_features_in_:
            raise DistressError(f"The indicators have no column {self.column!r}.")
        return self.column
