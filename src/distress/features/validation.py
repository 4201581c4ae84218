"""scikit-learn's check of an estimator's inputs, which can cost as much as a small fit."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import validate_data


def checked(estimator: Any, X: Any, *y: Any, **checks: Any) -> Any:
    """``validate_data`` in double precision. A plain table of floats is passed at a glance."""
    names = X.columns.tolist() if type(X) is pd.DataFrame else None
    rows = X if names is None else np.asarray(X)
    if not (_is_plain(rows, checks) and all(_are_labels(each, len(rows)) for each in y)):
        return validate_data(estimator, X, *y, **{"dtype": np.float64, **checks})
    known = getattr(estimator, "feature_names_in_", None)
    if not checks.get("reset", True):
        same = names == (None if known is None else known.tolist())
        fits = same and rows.shape[1] == getattr(estimator, "n_features_in_", None)
    elif fits := known is None and _are_names(names or []):
        estimator.n_features_in_ = rows.shape[1]
        if names:
            estimator.feature_names_in_ = np.array(names, dtype=object)
    if not fits:
        return validate_data(estimator, X, *y, **{"dtype": np.float64, **checks})
    return (rows, np.asarray(y[0])) if y else rows


def _is_plain(rows: Any, checks: dict[str, Any]) -> bool:
    if type(rows) is not np.ndarray or rows.dtype != np.float64 or rows.ndim != 2:
        return False
    if not rows.size or len(rows) < checks.get("ensure_min_samples", 1):
        return False
    finite = checks.get("ensure_all_finite", True)
    return not finite or bool(np.isfinite(rows).all() if finite is True else ~np.isinf(rows).any())


def _are_labels(y: Any, n_rows: int) -> bool:
    is_array = type(y) in (np.ndarray, pd.Series) and isinstance(y.dtype, np.dtype)
    return is_array and y.shape == (n_rows,) and y.dtype.kind in "bi"


def _are_names(names: list[Any]) -> bool:
    return len({name for name in names if type(name) is str}) == len(names)
