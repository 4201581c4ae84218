import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from distress import datasets
from distress.features import Clipper
from distress.models import EnsembleSVM
from distress.models.svm.ensemble_svm import KERNELS, Member

TEXTBOOK = datasets.load("textbook")
X, Y = TEXTBOOK.X.to_numpy(), TEXTBOOK.y.to_numpy()


@parametrize_with_checks([EnsembleSVM(cv=2, n_members=3, random_state=0)])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.real_data
def test_decisions_agree_with_e1071():
    file = Path(os.environ["DISTRESS_DATA"]).parent / "expected" / "e1071_pietruszkiewicz.csv"
    if not file.exists():
        pytest.skip("e1071's outputs are not beside the data")
    expected, data = pd.read_csv(file), datasets.load("pietruszkiewicz")
    model = EnsembleSVM(cv=PredefinedSplit(expected["fold"]), tol=1e-6).fit(data.X, data.y)
    theirs = expected[["linear", "polynomial", "radial"]]
    np.testing.assert_allclose(model.held_out_decisions_, theirs, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("C", [0.1, 1, 30])
@pytest.mark.parametrize("kernel", KERNELS)
def test_a_member_agrees_with_libsvm(kernel, C):
    standard = zscore(X, ddof=1)
    libsvm = SVC(kernel=kernel, C=C, gamma="auto", tol=1e-7).fit(standard, Y)
    ours = Member(X, Y, kernel, C, tol=1e-7).decision_function(X)
    np.testing.assert_allclose(ours, libsvm.decision_function(standard), rtol=1e-3, atol=1e-3)


def test_the_most_accurate_members_decide_by_majority():
    model = EnsembleSVM(random_state=0).fit(X, Y)
    accuracy = model.ranking_["accuracy"]
    assert accuracy[model.members_].min() >= accuracy.drop(model.members_).max()
    votes = sum(model.candidates_[i].decision_function(X) > 0 for i in model.members_)
    assert {3, 4} & set(votes)
    np.testing.assert_array_equal(model.predict(X), votes >= 4)


def test_groups_stop_a_firm_from_testing_its_own_copy():
    rng = np.random.default_rng(0)
    firm = np.repeat(np.arange(100), 2)
    noise, labels = rng.normal(size=(100, 30))[firm], rng.integers(2, size=100)[firm]
    model = EnsembleSVM(kernels=["rbf"], random_state=0)
    assert model.fit(noise, labels).ranking_["accuracy"].mean() > 0.8
    assert model.fit(noise, labels, firm).ranking_["accuracy"].mean() < 0.62


def test_grid_search_over_a_pipeline():
    pipeline = make_pipeline(Clipper(), EnsembleSVM(random_state=0))
    search = GridSearchCV(pipeline, {"ensemblesvm__C": [1e-4, 1]}, cv=2).fit(TEXTBOOK.X, Y)
    assert search.best_params_ == {"ensemblesvm__C": 1}


def test_a_firm_stays_in_one_fold_under_any_spelling():
    rng = np.random.default_rng(0)
    firm = np.tile(np.arange(30), 2)
    X, y = rng.normal(size=(60, 2)), firm % 2
    plain, mixed = (
        EnsembleSVM(cv=3, random_state=0).fit(X, y, groups).held_out_decisions_
        for groups in (firm, [*firm[:30], *(f"{each:04}" for each in firm[30:])])
    )
    assert np.array_equal(plain, mixed)


def test_the_posterior_changes_the_ranking_and_not_the_flags():
    vote, posterior = (
        EnsembleSVM(probability=each, random_state=0).fit(X, Y) for each in ("vote", "posterior")
    )
    np.testing.assert_array_equal(posterior.predict(X), vote.predict_proba(X)[:, 1] > 0.5)
    members = [EnsembleSVM(n_members=1, skip=k, probability="posterior") for k in range(7)]
    vote.fit_together([each.set_params(random_state=0) for each in members], X, Y)
    mean = np.mean([each.predict_proba(X) for each in members], axis=0)
    np.testing.assert_allclose(posterior.predict_proba(X), mean)


def test_models_fitted_together_equal_those_fitted_alone():
    changes = [{}, {"n_members": 1}, {"kernels": ["rbf"]}, {"C": 3}, {"cv": 3}, {"random_state": 1}]
    together, alone = (
        [EnsembleSVM(random_state=0).set_params(**change) for change in changes] for _ in range(2)
    )
    together[0].fit_together(together, X, Y)
    assert together[0].candidates_[-1] is together[2].candidates_[-1]
    for shared, own in zip(together, alone, strict=True):
        np.testing.assert_array_equal(shared.predict_proba(X), own.fit(X, Y).predict_proba(X))
