import numba
import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from distress.models import HistogramForest
from distress.models.trees import growth, histogram_forest


@parametrize_with_checks(
    [HistogramForest(n_trees=10)],
    expected_failed_checks=lambda _: {
        "check_sample_weight_equivalence_on_dense_data": "A tree draws a weighted row whole."
    },
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize("scale", [1, 0.01])
def test_one_tree_is_scikit_learns_gini_tree_when_bins_lose_nothing(scale):
    rng = np.random.default_rng(0)
    X = rng.integers(12, size=(600, 4))
    y, weight = X[:, 0] - X[:, 1] + rng.normal(0, 3, 600) > 2, scale * rng.integers(1, 20, 600)
    ours = HistogramForest(n_trees=1, max_depth=3, randomise=False).fit(X, y, weight)
    exact = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X, y, weight)
    assert ours.predict_proba(X) == pytest.approx(exact.predict_proba(X), abs=1e-5)
    assert ours.feature_importances_ == pytest.approx(exact.feature_importances_, abs=1e-4)


def test_the_forest_ranks_as_well_as_scikit_learns():
    X, y = make_classification(3000, n_informative=6, weights=[0.8], flip_y=0.05, random_state=0)

    def mean_auc(kind):
        forests = (kind(max_depth=8, random_state=s).fit(X[:800], y[:800]) for s in range(3))
        return np.mean([roc_auc_score(y[800:], f.predict_proba(X[800:])[:, 1]) for f in forests])

    ours, exact = mean_auc(HistogramForest), mean_auc(RandomForestClassifier)
    assert ours == pytest.approx(exact, abs=0.01)


def test_odd_problems_stay_inside_the_arrays(monkeypatch):
    checked = numba.njit(boundscheck=True, error_model="numpy")(growth.grow.py_func)
    monkeypatch.setattr(histogram_forest, "grow", checked)
    rng = np.random.default_rng(0)
    for n, columns, depth, bins in rng.integers([2, 1, 1, 2], [40, 5, 80, 300], (200, 4)):
        X, y = rng.normal(size=(n, columns)).round(1), np.arange(n) % 2
        model = HistogramForest(n_trees=5, max_depth=depth, n_bins=bins, random_state=0)
        risk = model.fit(X, y, rng.lognormal(0, 9, n)).predict_proba(X)
        assert model.trees_.is_sound(columns) and np.isfinite(risk).all()
