from dataclasses import FrozenInstanceError, replace

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss, roc_auc_score
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from distress import compare, datasets
from distress.errors import DistressError
from distress.evaluation import (
    Balanced,
    Claim,
    Combined,
    EachYear,
    Entry,
    Folds,
    Forward,
    Holdout,
    Matched,
    NoSplit,
    OnEarlierYears,
    OnTestRows,
    OnValidationRows,
    Protocol,
    corrected_t,
    predictions,
    walk,
)

PLAIN = Protocol(clean=None, tune=None, halvings=1, resamples=100)
LOGIT = {"Logit": LogisticRegression()}
SEEN = []


@pytest.fixture(scope="module")
def panel():
    data = datasets.simulate_panel(firms=150, years=8, imbalance=6, seed=1)
    X = np.random.default_rng(0).normal(size=(len(data), 4)) + np.outer(data.y, [1, 0.7, 0.4, 0])
    return replace(data, X=pd.DataFrame(X, columns=[*"abcd"]), horizon=2)


@pytest.fixture(scope="module")
def undated(panel):
    return replace(panel, year=None)


def run(models, data, **steps):
    return compare(models, data, protocol=PLAIN.replace(**steps), jobs=1)


def numbered(data):
    SEEN.clear()
    return replace(data, X=data.X.assign(row=np.arange(len(data), dtype=float)))


class Spy(TransformerMixin, BaseEstimator):
    """Notes the rows that it learns from and is asked about, as a model or as a cleaning."""

    def __init__(self, sign=1):
        self.sign = sign

    def fit(self, X, y, year=None, firm=None):
        self.rows_ = X["row"].to_numpy(int)
        SEEN.append({"train": self.rows_, "year": year, "firm": firm})
        return self

    def transform(self, X):
        return X

    def get_feature_names_out(self, names=None):
        return [*"abcd", "row"]

    def predict(self, X, year=None):
        SEEN.append({"train": self.rows_, "test": X["row"].to_numpy(int), "test_year": year})
        return (self.sign * X.iloc[:, 0] > 0).to_numpy(int)


def scorings():
    return [each for each in SEEN if "test" in each]


def test_folds_agree_with_a_loop_over_scikit_learn(undated):
    models = LOGIT | {"SVM": LinearSVC()}
    found, aucs = run(models, undated, repeats=2), {name: [] for name in models}
    for (name, _, _), rows in found.predictions.groupby(["model", "repeat", "split"]):
        test, train = (
            undated.take(rows["row"]),
            undated.take(~np.isin(range(len(undated)), rows["row"])),
        )
        scores = models[name].fit(train.X, train.y).decision_function(test.X)
        aucs[name].append(roc_auc_score(test.y, scores))
        assert list(rows["flagged"]) == list(scores > 0)
    expected = corrected_t(np.subtract(aucs["Logit"], aucs["SVM"]), 1 / 4, repeats=2)
    assert found.lead("Logit", "SVM", "auc").columns() == pytest.approx(
        expected.columns(), abs=1e-6
    )
    assert list(found.scores) == ["model", "measure", "estimate", "low", "high"]
    assert (found.predictions.groupby(["model", "repeat", "row"]).size() == 1).all()
    assert len(found.predictions) == 4 * len(undated)


def test_splits_by_time_are_measured_together(panel):
    found = run(LOGIT, panel)
    rows = found.predictions
    assert rows["split"].nunique() > 1
    assert found.score("Logit").estimate == pytest.approx(
        roc_auc_score(rows.distressed, rows.score)
    )
    assert found.score("Logit", "brier").estimate == pytest.approx(
        brier_score_loss(rows.distressed, rows.score)
    )
    year = rows["year"].max()
    one_year = found.interval(found.measure("auc", "Logit", rows=panel.year == year))
    last = rows[rows["year"] == year]
    assert one_year.estimate == pytest.approx(roc_auc_score(last.distressed, last.score))


@pytest.mark.parametrize("split", [Folds(3), Holdout(0.3)])
def test_no_firm_crosses_a_random_split_or_its_tuning(undated, split):
    data = numbered(undated)
    run({"Spy": Entry(Spy(), {"sign": [1, -1]})}, data, split=split, tune=OnValidationRows())
    firm = data.firm.to_numpy()
    assert scorings() and all(not set(firm[s["train"]]) & set(firm[s["test"]]) for s in scorings())


@pytest.mark.parametrize("steps", [{}, {"train_sample": Matched(2), "repeats": 2}])
@pytest.mark.parametrize("split", [Forward(2), EachYear(3)])
def test_only_known_outcomes_train_and_models_get_their_years_and_firms(panel, split, steps):
    data, year = numbered(panel), panel.year.to_numpy()
    model = Entry(make_pipeline(Spy(), Spy()), {"spy-2__sign": [1, -1]})
    run({"Spy": model}, data, split=split, tune=OnEarlierYears(), clean=Spy(), **steps)
    for seen in SEEN:
        if "test" in seen:
            assert year[seen["train"]].max() + 2 <= year[seen["test"]].min()
            assert list(seen["test_year"]) == list(year[seen["test"]])
        else:
            assert list(seen["year"]) == list(year[seen["train"]])
            assert list(seen["firm"]) == list(panel.firm.to_numpy()[seen["train"]])


@pytest.mark.parametrize("tune", [OnEarlierYears(), OnValidationRows(calibrate=True)])
def test_outcomes_of_the_test_years_change_no_prediction(panel, tune):
    late = panel.year > panel.year.max() - 2
    flipped = replace(panel, y=panel.y.where(~late, 1 - panel.y))
    model = {"Near": Entry(KNeighborsClassifier(), {"n_neighbors": [1, 5, 25]})}
    first, second = (
        run(model, data, split=EachYear(2), tune=tune, clean=Protocol().clean).predictions
        for data in (panel, flipped)
    )
    pd.testing.assert_frame_equal(*(each.drop(columns="distressed") for each in (first, second)))


def test_a_published_protocol_can_leak(undated):
    data = numbered(undated)
    found = run(LOGIT, data, split=Holdout(), clean=Spy(), clean_on="all", by_firm=False)
    assert all(len(seen["train"]) == len(data) and seen["firm"] is None for seen in SEEN)
    assert set(found.predictions["firm"]) & set(data.firm.drop(found.predictions["row"]))
    nearest = run({"Near": KNeighborsClassifier(1)}, undated, split=NoSplit())
    assert nearest.score("Near", "accuracy").estimate == 1


def test_tuning_on_the_test_rows_keeps_the_best_of_the_candidates(undated):
    sizes = [1, 5, 25]
    models = {str(k): KNeighborsClassifier(k) for k in sizes}
    models["Tuned"] = Entry(KNeighborsClassifier(), {"n_neighbors": sizes}, by="brier")
    found = run(models, undated, tune=OnTestRows())
    each = np.array([found.each("brier", str(k)) for k in sizes])
    assert found.each("brier", "Tuned") == pytest.approx(each.min(axis=0))
    chosen = found.tuning("Tuned").query("chosen")
    assert list(chosen["n_neighbors"]) == [sizes[i] for i in each.argmin(axis=0)]
    assert chosen["value"].to_numpy() == pytest.approx(each.min(axis=0))


def test_without_tuning_or_enough_failures_the_first_candidate_stays(undated):
    models = {"One": KNeighborsClassifier(1)}
    models["Tuned"] = Entry(KNeighborsClassifier(), {"n_neighbors": [1, 25]})
    for tune in (None, OnValidationRows(fewest_failures=10_000)):
        assert run(models, undated, tune=tune).lead("Tuned", "One").estimate == 0
    assert run(models, undated, tune=OnValidationRows()).lead("Tuned", "One").estimate > 0


def test_calibration_undoes_a_balanced_sample(undated):
    models = {"Balanced": Entry(LogisticRegression(), sample=Balanced())}
    found = run(models, undated, tune=OnValidationRows(calibrate=True))
    rows = found.predictions
    assert rows["score"].mean() > 2 * undated.y.mean()
    assert rows["probability"].mean() == pytest.approx(undated.y.mean(), abs=0.03)
    assert list(found.fits("Balanced")["rows"]) == list(2 * found.splits["train_failures"])


def test_combined_models_flag_as_and_and_or(panel):
    models = LOGIT | {"Near": KNeighborsClassifier(3)}
    models |= {"Both": Combined(np.minimum, "Logit", "Near")}
    found = run(models | {"Either": Combined(np.maximum, "Logit", "Near")}, panel)
    flags = {name: found.outputs(name)["flagged"] for name in found.models}
    assert flags["Both"].equals(flags["Logit"] & flags["Near"])
    assert flags["Either"].equals(flags["Logit"] | flags["Near"])


def test_any_kind_of_classifier_runs_under_the_default_protocol(undated):
    data = replace(undated, X=undated.X.mask(np.arange(undated.X.size).reshape(-1, 4) % 17 == 0))
    by_name = make_column_transformer(("passthrough", [data.X.columns[1]]))
    models = {
        "Search": GridSearchCV(make_pipeline(LogisticRegression()), {"logisticregression__C": [1]}),
        "By name": make_pipeline(by_name, LogisticRegression()),
        "Sampled": make_sampling_pipeline(RandomUnderSampler(), LogisticRegression()),
        "Cautious": FixedThresholdClassifier(LogisticRegression(), threshold=0.05),
    }
    found = compare(models | LOGIT, data, jobs=1)
    assert found.lead("Search", "Logit").estimate == pytest.approx(0)
    cautious = found.outputs("Cautious")
    assert cautious["flagged"].equals(cautious["score"] >= 0.05)


def test_results_follow_the_seed_alone(undated, tmp_path, monkeypatch):
    def scores(models, seed=0, jobs=1):
        monkeypatch.setenv("DISTRESS_CACHE", str(tmp_path / f"{len(models)}-{seed}-{jobs}"))
        return compare(models, undated, protocol=PLAIN, seed=seed, jobs=jobs).outputs("Trees")

    monkeypatch.setattr("distress.execution.parallel.PATIENCE", 0)
    trees = {"Trees": ExtraTreesClassifier(3)}
    assert scores(trees).equals(scores(LOGIT | trees, jobs=2))
    assert not scores(trees).equals(scores(trees, seed=1))
    twins = run({str(i): ExtraTreesClassifier(3, random_state=i) for i in (1, 2)}, undated)
    assert not twins.outputs("1").equals(twins.outputs("2"))


def test_repeats_redraw_the_sample_unless_told_not_to(panel):
    def differ(redraw):
        steps = {"sample": Matched(2), "split": EachYear(2), "repeats": 2, "redraw": redraw}
        rows = run({"Trees": ExtraTreesClassifier(3)}, panel, **steps).predictions
        first, second = (each for _, each in rows.groupby("repeat"))
        return [list(first[column]) != list(second[column]) for column in ("row", "score")]

    assert (differ(True), differ(False)) == ([True, True], [False, True])


def test_only_new_or_changeable_models_are_fitted_again(undated, monkeypatch):
    data, fitted, fit_task = numbered(undated), set(), predictions.fit_task
    models = {"Near": KNeighborsClassifier(), "Spy": Spy()}
    first = run(models, data)
    monkeypatch.setattr(
        predictions, "fit_task", lambda *task: fitted.update(task[1]) or fit_task(*task)
    )
    again = run(models | {"Other": KNeighborsClassifier(3)}, data, name="mine")
    assert fitted == {"Spy", "Other"}
    assert again.outputs("Near").equals(first.outputs("Near"))


def test_halves_part_the_training_firms_and_widen_the_interval(panel):
    data, firm = numbered(panel), panel.firm.to_numpy()
    run({"Spy": Spy()}, data, split=EachYear(1))
    whole, *halves = sorted((seen["train"] for seen in scorings()), key=len, reverse=True)
    assert sorted(np.concatenate(halves)) == list(whole)
    assert not set(firm[halves[0]]) & set(firm[halves[1]])

    near = {"Near": KNeighborsClassifier(1)}
    narrow, wide = (run(near, panel, halvings=n).score("Near") for n in (0, 4))
    assert wide.low < narrow.low < narrow.estimate == wide.estimate < narrow.high < wide.high


def test_a_walk_adds_up_its_steps(undated):
    steps = {"Start": {}, "Folds": {"split": Folds(3)}, "Twice": {"repeats": 2}}
    start = PLAIN.replace(split=Holdout())
    found = walk(LOGIT, undated, protocol=start, steps=steps, jobs=1)
    assert [len(each.splits) for each in found.values()] == [1, 3, 6]
    assert found["Twice"].protocol == start.after(steps) != start
    with pytest.raises(FrozenInstanceError):
        start.repeats = 2


def test_a_lead_carries_its_source_to_the_verdict(undated):
    claim = Claim(id="a.b", statement="", place="", statistic="", section="", same_market="x")
    data, models = (
        replace(undated, kind="real", name="x"),
        LOGIT | {"Near": KNeighborsClassifier(1)},
    )
    found = claim.judge(run(models, data, name="published").lead("Logit", "Near"))
    assert (found.protocol, found.dataset, found.evidence) == ("published", "x", "same market")


class Broken(Spy):
    def fit(self, X, y):
        raise KeyError("no\nsuch thing")


class Blank(LogisticRegression):
    def predict_proba(self, X):
        return np.full((len(X), 2), np.nan)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: run({"Mine": Broken()}, d), "'Mine' failed. KeyError"),
        (lambda d: run({"Mine": Blank()}, d), "'Mine' failed.*finite"),
        (lambda d: run({"Mine": LogisticRegression}, d), "'Mine' is not a"),
        (lambda d: run({"Mine": Entry(LogisticRegression(), {"D": [1]})}, d), "'Mine'.*'D'"),
        (lambda d: run([LogisticRegression()], d), "by name"),
        (lambda d: run(LOGIT, d.X), "Dataset"),
        (lambda d: run(LOGIT, d, splits=3), "no step 'splits'"),
        (lambda d: run(LOGIT, d, split=3), "splitter"),
        (lambda d: run(LOGIT, d, split=Folds(1)), "folds"),
        (lambda d: run(LOGIT, d, split=Holdout(30)), "share"),
        (lambda d: run(LOGIT, d, sample=Balanced(0)), "healthy_per_failure"),
        (lambda d: run(LOGIT, d, split=EachYear()), "needs years"),
        (lambda d: run(LOGIT, d).lead("Logit", "Other"), "no model 'Other'"),
        (lambda d: run(LOGIT, d).score("Logit", "auroc"), "Unknown measure"),
    ],
)
def test_a_mistake_gets_one_line(undated, call, message):
    with pytest.raises(DistressError, match=message) as raised:
        call(undated)
    assert "\n" not in str(raised.value)
