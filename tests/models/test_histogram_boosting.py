import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.utils.estimator_checks import parametrize_with_checks
from xgboost import XGBClassifier

from distress.models import HistogramBoosting, HistogramForest
from distress.models.trees.bins import Bins

X, y = make_classification(2000, 6, n_redundant=0, flip_y=0.2, weights=[0.8], random_state=0)
WEIGHT = np.random.default_rng(0).integers(1, 4, len(y))


@parametrize_with_checks([HistogramBoosting(n_trees=10)])
def test_follows_scikit_learn(estimator, check):
    check(estimator)


@pytest.mark.parametrize("depth", [1, 4, 6])
def test_is_xgboosts_own_model_where_bins_lose_nothing(depth):
    coarse = (4 * X).round()
    peer = XGBClassifier(n_estimators=50, max_depth=depth, max_bin=64, importance_type="total_gain")
    ours = HistogramBoosting(max_depth=depth).fit(coarse, y, WEIGHT)
    peer.fit(coarse, y, sample_weight=WEIGHT)
    assert ours.predict_proba(coarse) == pytest.approx(peer.predict_proba(coarse), abs=1e-5)
    assert ours.feature_importances_ == pytest.approx(peer.feature_importances_, abs=1e-5)


def test_bins_hold_equal_weight_and_keep_ties_together():
    rows = np.array([[-3, -2, -1, -0.0, 0.0, 5, 6, 1e300]]).T
    bins = Bins.of(rows, np.array([3.0, 1, 2, 2, 1, 1, 1, 1]), 4)
    assert bins.codes.ravel().tolist() == [0, 1, 1, 2, 2, 3, 3, 3]
    assert bins.lowest.tolist() == [[-3, -2, 0, 5]]


def test_shared_bins_change_no_model():
    binned = {}
    for model in HistogramForest(random_state=0), HistogramBoosting(), HistogramBoosting(n_bins=4):
        shared = model.fit_sharing(binned, X, y, WEIGHT).predict_proba(X)
        assert (shared == model.fit(X, y, WEIGHT).predict_proba(X)).all()
    assert sorted(binned) == [4, 64]
