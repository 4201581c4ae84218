"""`compare` with intervals, against cross_val_predict and SciPy's bootstrap.

Under random folds `compare` needs no bootstrap. Our side runs one all the same, to do equal work.
"""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from unittest import mock

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.tree import DecisionTreeClassifier

from distress import compare
from distress.datasets import Dataset
from distress.evaluation import FirmBootstrap, Protocol

from .harness import Comparison

RESAMPLES = 1000
MODELS = {
    "Logit": LogisticRegression(solver="newton-cholesky"),
    "Linear": LinearDiscriminantAnalysis(),
    "Quadratic": QuadraticDiscriminantAnalysis(),
    "Bayes": GaussianNB(),
    "Tree": DecisionTreeClassifier(max_depth=4, max_features="sqrt"),
}


def ours(X: np.ndarray, y: np.ndarray) -> list[float]:
    data = Dataset("simulated", pd.DataFrame(X).add_prefix("x"), pd.Series(y))
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, DISTRESS_CACHE=cache):
        result = compare(MODELS, data, protocol=Protocol(clean=None), jobs=1)
    firms, widths = FirmBootstrap(y, seed=0, resamples=RESAMPLES), []
    for name in MODELS:
        result.score(name, "auc")
        scores = result.outputs(name).sort_values("row")["score"]
        found = firms.interval(firms.measure("auc", scores))
        widths.append(found.high - found.low)
    return widths


def peer(X: np.ndarray, y: np.ndarray) -> list[float]:
    def auc(failed: np.ndarray, healthy: np.ndarray, axis: int) -> np.ndarray:
        # Vectorised, and so faster than a loop over roc_auc_score.
        pairs = failed.shape[axis] * healthy.shape[axis]
        return stats.mannwhitneyu(failed, healthy, axis=axis).statistic / pairs

    folds, widths = StratifiedKFold(5, shuffle=True, random_state=0), []
    for model in MODELS.values():
        scores = cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
        options = {"n_resamples": RESAMPLES, "batch": 20, "method": "percentile", "rng": 0}
        found = stats.bootstrap((scores[y == 1], scores[y == 0]), auc, **options)
        widths.append(np.ptp(found.confidence_interval))
    return widths


def comparisons() -> Iterator[Comparison]:
    X, y = make_classification(100_000, 20, n_redundant=0, weights=[0.97], random_state=0)
    yield Comparison(
        work="compare with intervals: five cheap models on 100,000 rows",
        peer_name="cross_val_predict and scipy.stats.bootstrap",
        target=10,
        ours=partial(ours, X, y),
        peer=partial(peer, X, y),
        warm_up=partial(ours, X[:2000], y[:2000]),
        quality="width of each interval",
        tolerance=0.003,
    )
