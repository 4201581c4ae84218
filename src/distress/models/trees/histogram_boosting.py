"""XGBoost's model, grown several times faster on tables of the book's size."""

from collections.abc import Iterator

import numpy as np

from distress.arithmetic import exp, log

from .binned_trees import BinnedTrees, Tree
from .growth import Rules, add_leaves, grow, logistic_loss

# The library's defaults.
LEARNING_RATE, RIDGE, LEAST_CURVATURE = 0.3, 1.0, 1.0


class HistogramBoosting(BinnedTrees):
    """The model of ``xgboost.XGBClassifier``, with the library's defaults for all else.

    Given the same bins, the two agree to rounding. Ours are cut at exact quantiles, where the
    library's are approximate, and can be shared with a forest.

    Parameters
    ----------
    n_trees : int, default=50
        The rounds of boosting.
    max_depth : int, default=4
        The most splits from the root of a tree to a leaf.
    n_bins : int, default=64
        A column is cut at no more than this many of its quantiles.

    Attributes
    ----------
    feature_importances_ : ndarray of shape (n_features,)
        Each column's share of the total gain.

    Examples
    --------
    >>> HistogramBoosting().fit([[0], [1]] * 10, [0, 1] * 10).predict([[0], [1]])
    array([0, 1])
    """

    def __init__(self, *, n_trees: int = 50, max_depth: int = 4, n_bins: int = 64) -> None:
        self.n_trees = n_trees
        self.max_depth = max_depth
        self.n_bins = n_bins

    def _grow(self, codes: np.ndarray, y: np.ndarray, weight: np.ndarray) -> Iterator[Tree]:
        rules = Rules(int(self.max_depth), int(self.n_bins), codes.shape[1], RIDGE, LEAST_CURVATURE)
        self._start = float(log(weight[y == 1].sum() / weight[y == 0].sum()))
        log_odds = np.full(len(y), self._start)
        for _ in range(self.n_trees):
            rows = np.arange(len(y), dtype=np.uint32)
            nodes, outputs, gains = grow(codes, rows, *logistic_loss(log_odds, y, weight), rules, 0)
            outputs *= LEARNING_RATE
            add_leaves(log_odds, rows, nodes, outputs)
            yield nodes, outputs, gains

    def _share(self, total: np.ndarray) -> np.ndarray:
        return 1 / (1 + exp(-self._start - total))
