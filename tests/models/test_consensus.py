import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from distress.errors import DistressError
from distress.features import preparation
from distress.models import ConsensusClassifier, HistogramForest, ResampledBagging

X, y = make_classification(400, 6, weights=[0.85], class_sep=0.5, random_state=1)
PAIR = LogisticRegression(), HistogramForest(n_trees=5)


@parametrize_with_checks(
    [ConsensusClassifier(*PAIR, rule=rule, pos_label=1) for rule in ("ME-C", "ME-R")],
    expected_failed_checks=lambda _: {
        "check_classifiers_classes": "The labels 'one' and 'two' do not say which is distress."
    },
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("rule", "logic"), [("ME-C", np.logical_and), ("ME-R", np.logical_or)])
def test_the_default_is_the_papers_pair_under_a_logical_rule(rule, logic):
    forest, boosted = (
        ResampledBagging(name, random_state=3).fit(X, y).predict(X)
        for name in ("forest", "xgboost")
    )
    assert (forest > boosted).any()
    assert (forest < boosted).any()
    flagged = ConsensusClassifier(rule=rule, random_state=3).fit(X, y).predict(X)
    assert np.array_equal(flagged, logic(forest, boosted))


def test_a_grid_search_over_a_pipeline_reaches_the_rule_and_the_members():
    pipeline = make_pipeline(preparation(), ConsensusClassifier(*PAIR, random_state=0))
    grid = {"rule": ["ME-C", "ME-R"], "first__class_weight": [None, "balanced"]}
    grid = {f"consensusclassifier__{name}": values for name, values in grid.items()}
    search = GridSearchCV(pipeline, grid, scoring="recall", cv=2).fit(X, y)
    assert set(search.best_params_.values()) == {"ME-R", "balanced"}


@pytest.mark.parametrize(("rule", "cut"), [("ME-C", 0.3), ("ME-R", 0.1)])
def test_each_member_decides_by_its_own_threshold(rule, cut):
    pair = (FixedThresholdClassifier(LogisticRegression(), threshold=t) for t in (0.1, 0.3))
    risk = LogisticRegression().fit(X, y).predict_proba(X)[:, 1]
    assert np.array_equal(ConsensusClassifier(*pair, rule=rule).fit(X, y).predict(X), risk >= cut)


def test_members_get_the_gaps_and_the_names():
    frame = pd.DataFrame(X, columns=list("abcdef"))
    frame.loc[::9, "a"] = np.nan
    member = make_pipeline(make_column_transformer((preparation(), ["a", "b"])), PAIR[0])
    both = ConsensusClassifier(member, member).fit(frame, y)
    assert both.predict_proba(frame) == pytest.approx(member.fit(frame, y).predict_proba(frame))
    bagged = ResampledBagging(member, sampler="none", random_state=0).fit(frame, y)
    assert bagged.predict_proba(frame) == pytest.approx(member.predict_proba(frame), abs=0.1)
    with pytest.raises(DistressError, match="SMOTE"):
        bagged.set_params(sampler="smote").fit(frame, y)


def test_nested_parameters_reach_the_default_members():
    model = ConsensusClassifier().set_params(
        first__n_bags=2, second__n_bags=1, second__estimator__n_trees=3
    )
    forest, boosted = model.fit(X, y).estimators_
    assert [type(each) for each in forest.estimators_] == [HistogramForest] * 2
    assert [len(each.trees_.roots) for each in boosted.estimators_] == [3]


def test_a_members_pos_label_must_be_the_ensembles():
    member = FixedThresholdClassifier(LogisticRegression(), threshold=0.2, pos_label=0)
    with pytest.raises(DistressError, match="pos_label"):
        ConsensusClassifier(member, member).fit(X, 1 - y)
    flagged = ConsensusClassifier(member, member, pos_label=0).fit(X, 1 - y).predict(X) == 0
    assert np.array_equal(flagged, LogisticRegression().fit(X, y).predict_proba(X)[:, 1] >= 0.2)


def test_unknown_rule():
    with pytest.raises(DistressError, match="ME-C or ME-R"):
        ConsensusClassifier(rule="majority").fit(X, y)
