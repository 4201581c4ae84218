"""Gini trees grown on binned indicators, several times faster than on exact ones."""

from collections.abc import Iterator
from math import isqrt

import numpy as np
from sklearn.utils import check_random_state

from .binned_trees import BinnedTrees, Tree
from .growth import Rules, grow

SHARE_DRAWN = 0.632


class HistogramForest(BinnedTrees):
    """A random forest, or a single tree, that splits only at quantiles of the indicators.

    For a 0/1 label, the split that most lowers squared error is the one that most lowers the Gini
    impurity, and a leaf's mean is its share of distressed firms. So these are the regression
    trees of :class:`HistogramBoosting`, with no penalty. Each tree draws 63.2% of the rows
    without replacement, as many distinct rows as a bootstrap sample holds.

    Parameters
    ----------
    n_trees : int, default=100
        The trees that are averaged.
    max_depth : int, default=8
        The most splits from the root of a tree to a leaf.
    n_bins : int, default=64
        A column is cut at no more than this many of its quantiles.
    randomise : bool, default=True
        Give each tree a sample of the rows, and each split the square root of the number of
        columns. If false, every tree is the same plain decision tree.
    random_state : int, optional
        Decides every random choice.

    Attributes
    ----------
    feature_importances_ : ndarray of shape (n_features,)
        Each column's share of the total fall in impurity.

    Examples
    --------
    >>> tree = HistogramForest(n_trees=1, randomise=False).fit([[0], [0], [1], [1]], [0, 1, 1, 1])
    >>> tree.predict_proba([[0], [1]])[:, 1]
    array([0.5, 1. ])
    """

    def __init__(
        self,
        *,
        n_trees: int = 100,
        max_depth: int = 8,
        n_bins: int = 64,
        randomise: bool = True,
        random_state: int | None = None,
    ) -> None:
        self.n_trees = n_trees
        self.max_depth = max_depth
        self.n_bins = n_bins
        self.randomise = randomise
        self.random_state = random_state

    def _grow(self, codes: np.ndarray, y: np.ndarray, weight: np.ndarray) -> Iterator[Tree]:
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        columns = isqrt(codes.shape[1]) if self.randomise else codes.shape[1]
        rules, slope = Rules(int(self.max_depth), int(self.n_bins), columns, 0.0, 0.0), -weight * y
        for _ in range(self.n_trees):
            drawn = rng.random(len(y), np.float32) < (SHARE_DRAWN if self.randomise else 1)
            rows = np.flatnonzero(drawn).astype(np.uint32)
            yield grow(codes, rows, slope, weight, rules, int(rng.integers(2**62)))

    def _share(self, total: np.ndarray) -> np.ndarray:
        return (total / len(self.trees_.roots)).clip(0, 1)
