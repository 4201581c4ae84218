from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

from distress import compare, studies
from distress.datasets import Dataset
from distress.errors import DistressError
from distress.evaluation import Entry, Fitted
from distress.exhibits.verdicts import headlines
from distress.models import CART, CartBPN
from distress.studies import cart_bpn as paper
from distress.studies.printed import printed
from distress.studies.runner import plan

SMALL = {"epochs": 60, "draws": 3, "strict_draws": 5, "side_draws": 3, "size_draws": 3}
SMALL["capital_repeats"] = 2
PUBLISHED, STRICT = paper.PUBLISHED.replace(repeats=3), paper.STRICT.replace(repeats=1)


def firms(rows=400, failures=80, gap=(1.5, 1.0, 0, 0), **fields):
    rng = np.random.default_rng(0)
    y = rng.permutation(np.arange(rows) < failures).astype(int)
    X = pd.DataFrame(rng.normal(size=(rows, len(gap))) + np.outer(y, gap)).add_prefix("ratio ")
    return Dataset("firms", X, pd.Series(y), **fields)


def networks(record=paper.record_network):
    def entry(diagnosis, units):
        grid = {"hidden_units": units, "learning_rate": [0.1, 0.9]}
        return Entry(CartBPN(diagnosis=diagnosis, epochs=60), grid, by="brier", record=record)

    return {"BPN": entry(None, [2, 3]), "CART-BPN": entry("in_sample", [3, 4])}


def everything(fitted: Fitted):
    model, network = fitted.model, fitted.model.network_
    whole = {"units": model.hidden_units, "rate": model.learning_rate}
    return paper.record_network(fitted) | {
        "whole": pd.DataFrame(whole | {"rmse": network.rmse_curve_})
    }


def test_the_printed_tables_agree_with_the_papers_own_summary():
    accuracies = [round(counts.accuracy, 4) for counts in paper.CONFUSIONS.values()]
    assert accuracies == [0.8750, 0.9167]
    assert paper.BPN_BEATS_CART.published == pytest.approx(1 / 24)
    grid = printed("cart_bpn", "table_7").set_index(paper.ARCHITECTURE)
    assert grid["test_rmse"].idxmin() == paper.PAPERS_CHOICE["BPN"]


@pytest.mark.parametrize("protocol", [PUBLISHED, STRICT], ids=["published", "strict"])
def test_a_draw_has_the_papers_shape_and_chooses_by_held_out_rmse(protocol):
    result = compare(networks(), firms(), protocol=protocol, jobs=1)
    shape = ["train_rows", "train_failures", "validation_rows", "validation_failures"]
    assert (result.splits[shape] == [46, 23, 24, 12]).all(axis=None)
    final = result.records("BPN", "curves").query("epoch == 60")
    lowest = final.groupby(["repeat", "split"])["held-out"].transform("min")
    assert (final["chosen"] == (final["held-out"] == lowest)).all()


def test_choosing_on_the_test_firms_gains_what_the_chosen_network_leads_its_grid_by():
    result = compare(networks(), firms(), protocol=PUBLISHED, jobs=1)
    alone = {str(n): networks()["BPN"].candidate(n) for n in range(len(networks()["BPN"].settings))}
    grid = compare(alone, firms(), protocol=PUBLISHED, jobs=1).score(list(alone), "accuracy")
    gain = paper.gain_from_choosing(result, "BPN")
    lead = result.score("BPN", "accuracy").estimate - grid.estimate
    assert gain["choosing"].estimate == pytest.approx(lead) == gain["test"].estimate


def test_a_draw_takes_no_firm_twice_even_if_every_firm_fails():
    data = firms(120, firm=pd.Series(np.arange(120) // 3))
    data = replace(data, y=pd.Series(np.arange(120) % 3 == 2, dtype=int))
    rows = paper.Pairs(35).draw(data, np.arange(120), seed=0)
    assert np.bincount(data.y[rows]).tolist() == [20, 20]
    assert data.firm[rows].is_unique


def test_epochs_saved_changes_sign_with_the_order():
    curves = np.array([[0.5, 0.4, 0.3, 0.2, 0.3], [0.4, 0.2, 0.1, 0.1, 0.1]])
    assert paper.epochs_saved(curves, curves[::-1], np.arange(1, 6)).tolist() == [0.5, -0.5]


def test_speed_is_that_of_the_whole_curves_of_the_shared_architectures():
    result = compare(networks(everything), firms(), protocol=PUBLISHED, jobs=1)
    plain, hybrid = (
        result.records(name, "whole").query("units == 3")["rmse"].to_numpy().reshape(-1, 60)
        for name in networks()
    )
    exact = paper.epochs_saved(plain, hybrid, np.arange(1, 61)).mean()
    assert paper.speed(result, "training").estimate == pytest.approx(exact, abs=0.02)


def test_changing_test_rows_changes_nothing_that_was_fitted():
    data = firms(year=pd.Series(2000 + np.arange(400) // 100))
    data.X.iloc[::7, 0] = np.nan
    X, y = data.X.copy(), data.y.copy()
    X.iloc[350:], y.iloc[300:] = 1e6, y.iloc[300:].to_numpy()[::-1]
    before, after = (
        compare(networks(), each, protocol=STRICT.replace(halvings=0), jobs=1).predictions
        for each in (data, replace(data, X=X, y=y))
    )
    kept = before["row"] < 350
    np.testing.assert_array_equal(before["score"][kept], after["score"][kept])
    assert not np.array_equal(before["score"], after["score"])


def test_with_shuffled_labels_every_model_scores_at_chance():
    data = firms(1000, 300)
    shuffled = replace(data, y=pd.Series(np.random.default_rng(1).permutation(data.y)))
    scores = compare(networks() | {"CART": CART()}, shuffled, protocol=STRICT, jobs=1).scores
    at_stake = scores[scores["measure"].isin(["auc", "balanced_accuracy"])]
    np.testing.assert_allclose(at_stake["estimate"], 0.5, atol=0.05)


def test_intellectual_capital_is_found_to_help_when_it_holds_all_the_signal():
    data = firms(gap=(0, 0, 3), intellectual_capital=("ratio 2",))
    result = studies.run("cart_bpn", data, jobs=1, own_models={"Mine": GaussianNB()}, **SMALL)
    verdicts = result.claims.query("protocol == 'strict'").set_index("claim")["verdict"]
    assert verdicts["cart.intellectual_capital_helps"] == "supported"
    assert verdicts["cart.financial_ratios_help"] != "supported"
    assert "own.Mine" in verdicts


def test_a_dozen_failures_and_awkward_columns_still_give_every_claim():
    data = firms(60, 12, gap=(2,))
    X = data.X.assign(constant=1.0, empty=np.nan, twin=data.X["ratio 0"], flag=np.arange(60.0) % 2)
    claims = plan("cart_bpn", replace(data, X=X), **SMALL).run(0, jobs=1).claims
    needs_capital = claims["section"] == "does-intellectual-capital-help"
    assert (claims["estimate"].isna() == needs_capital).all()


def test_too_few_firms_are_refused_with_a_remedy():
    with pytest.raises(DistressError, match="Add firms"):
        studies.run("cart_bpn", firms(60, 57), jobs=1, **SMALL)


@pytest.mark.real_data
def test_both_markets_have_thirteen_indicators_like_the_papers():
    for data in plan("cart_bpn").datasets:
        assert paper.shortlist(data, paper.CartSettings()).X.shape == (len(data), 13)
        assert paper.shortlist(data, paper.CartSettings(all_indicators=True)) is data


@pytest.mark.real_data
def test_the_chinese_firms_answer_for_intellectual_capital():
    claims = studies.run("cart_bpn", jobs=1, **SMALL).claims
    capital = claims[claims["claim"] == paper.INTELLECTUAL_CAPITAL.id]
    assert headlines(capital)[["dataset", "protocol"]].to_numpy().tolist() == [
        ["chinese", "strict"]
    ]
    assert capital.query("dataset == 'taiwanese'")["verdict"].tolist() == ["not tested"]
