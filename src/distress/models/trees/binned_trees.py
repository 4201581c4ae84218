"""What the models whose trees split on quantiles have in common."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from distress.errors import DistressError
from distress.models.binary import BinaryClassifier
from distress.models.weights import checked_weights

from .bins import MOST_BINS, Bins, single
from .growth import BIN, COLUMN, DEPTH, LEFT
from .tree_sum import TreeSum

# One training set, binned, by the number of bins.
Binned = dict[int, Bins]
# As `growth.grow` gives it.
Tree = tuple[np.ndarray, np.ndarray, np.ndarray]


class BinnedTrees(BinaryClassifier):
    """Trees that split on quantiles of the indicators. A subclass says how they grow."""

    n_trees: int
    max_depth: int
    n_bins: int

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Grow the trees. A row's weight counts in every split and leaf that it reaches."""
        return self.fit_sharing({}, X, y, sample_weight)

    def fit_sharing(
        self, binned: Binned, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> Self:
        """Fit, sharing `binned` with other models on the very same rows and weights.

        Binning takes as long as growing a dozen trees.
        """
        if min(self.n_trees, self.max_depth) < 1 or not 2 <= self.n_bins <= MOST_BINS:
            raise DistressError(
                f"n_trees and max_depth must be at least 1, and n_bins from 2 to {MOST_BINS:,}."
            )
        rows, failed = self._training_data(X, y)
        weight = checked_weights(sample_weight, failed)
        if not weight.all():
            rows, failed, weight = (each[weight > 0] for each in (rows, failed, weight))
        if self.n_bins not in binned:
            binned[self.n_bins] = Bins.of(rows, weight, self.n_bins)
        bins = binned[self.n_bins]
        tables, outputs, gains = zip(*self._grow(bins.codes, failed, weight), strict=True)
        sizes, nodes = np.array([len(table) for table in tables]), np.concatenate(tables)
        roots, column = sizes.cumsum() - sizes, nodes[:, COLUMN]
        inner = nodes[:, LEFT] > 0
        left = np.where(inner, nodes[:, LEFT] + roots.repeat(sizes), np.arange(len(nodes)))
        self.trees_ = TreeSum(
            roots,
            np.maximum.reduceat(nodes[:, DEPTH], roots),
            column.astype(np.uint32),
            bins.lowest[column, nodes[:, BIN]],
            np.column_stack([left, left + inner, left]).astype(np.uint32),
            np.concatenate(outputs),
        )
        credit = np.bincount(column, np.concatenate(gains), self.n_features_in_)
        self.feature_importances_ = credit / (credit.sum() or 1)
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The trees' score for each class."""
        rows = single(self._scoring_data(X))
        return self._by_class(self._share(self.trees_.output(rows)))

    def _grow(self, codes: np.ndarray, y: np.ndarray, weight: np.ndarray) -> Iterator[Tree]:
        raise NotImplementedError

    def _share(self, total: np.ndarray) -> np.ndarray:
        """The score for the sum of the trees' outputs."""
        raise NotImplementedError
