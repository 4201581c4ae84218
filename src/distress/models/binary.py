"""What every two-class model in the book has in common."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from distress.errors import DistressError
from distress.features.validation import checked
from distress.labels import distressed_position

Predict = TypeVar("Predict", bound=Callable[..., np.ndarray])


def by_threshold(predict: Predict) -> Predict:
    """Mark a `predict` that only cuts the score, so a comparison need not score the rows twice.

    A margin is cut at zero, and a probability at the model's ``threshold_`` or else one half.
    """
    vars(predict)["by_threshold"] = True
    return predict


class BinaryClassifier(ClassifierMixin, BaseEstimator):
    """A classifier of two classes. As in scikit-learn, its scores follow the sorted `classes_`.

    A subclass supplies `fit`, and either `decision_function` or `predict_proba`. One that treats
    the classes differently takes a `pos_label`, and refuses labels that leave it in doubt.
    """

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    @by_threshold
    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class of each row."""
        if hasattr(self, "decision_function"):
            return self._labels(self._signed(self.decision_function(X)) > 0)
        risk = self.predict_proba(X)[:, self._positive]
        return self._labels(risk > getattr(self, "threshold_", 0.5))

    def _positive_position(self) -> int:
        """The place in `classes_` of the class that the model learns as 1."""
        if self._needs_pos_label():
            return distressed_position(self.classes_.tolist(), self.get_params()["pos_label"])
        # A margin only changes its sign with the classes. Ties and random starts do not.
        if not hasattr(self, "decision_function"):
            with suppress(DistressError):
                return distressed_position(self.classes_.tolist())
        return 1

    def _needs_pos_label(self) -> bool:
        return hasattr(self, "pos_label")

    @property
    def _distressed(self) -> Any:
        return self.classes_[self._positive]

    def _labels(self, flagged: np.ndarray) -> np.ndarray:
        """The caller's labels for the 0 and 1 that the model learned."""
        return self.classes_[np.where(flagged, self._positive, 1 - self._positive)]

    def _by_class(self, risk: np.ndarray) -> np.ndarray:
        """The probability of the model's 1 and its complement, in the order of `classes_`."""
        return np.column_stack([1 - risk, risk] if self._positive else [risk, 1 - risk])

    def _signed(self, margin: np.ndarray) -> np.ndarray:
        """A margin for the model's 1 as one for the second of `classes_`, and the reverse."""
        return margin if self._positive else -margin

    def _training_data(
        self, X: ArrayLike, y: ArrayLike, **checks: Any
    ) -> tuple[np.ndarray, np.ndarray]:
        """Validate the rows, set `classes_`, and code the labels as 0 and 1. `checks` relax it."""
        rows, labels = checked(self, X, y, **checks)
        if labels.dtype.kind not in "bi":
            check_classification_targets(labels)
        self.classes_ = np.unique(labels)
        if len(self.classes_) > 2:
            raise ValueError("Only binary classification is supported: y has over two classes.")
        if len(self.classes_) < 2:
            raise ValueError("y holds one class; a model needs distressed and healthy rows.")
        self._positive = self._positive_position()
        return rows, (labels == self._distressed).astype(np.intp)

    def _scoring_data(self, X: ArrayLike, **checks: Any) -> np.ndarray:
        """Validate the rows that a fitted model is asked about."""
        check_is_fitted(self)
        return checked(self, X, reset=False, **checks)
