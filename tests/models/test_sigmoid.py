import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from distress.models.sigmoid import LEAST_SLOPE, Sigmoid

rng = np.random.default_rng(0)
SCORES = rng.normal(size=(500, 2))
Y = (rng.random(500) < expit(SCORES @ [1.5, 0.7] - 2)).astype(int)


def test_it_is_a_ridge_logistic_regression_while_the_slopes_rise():
    weight = np.linspace(0.5, 2, 500)
    expected = LogisticRegression(tol=1e-9).fit(SCORES, Y, weight).predict_proba(SCORES)[:, 1]
    assert Sigmoid.fit(SCORES, Y, weight).probability(SCORES) == pytest.approx(expected, abs=1e-5)


def test_a_score_that_points_the_wrong_way_gives_the_failure_rate_in_its_own_order():
    wrong = -SCORES[:, :1]
    risk = Sigmoid.fit(wrong, Y).probability(wrong)
    assert risk == pytest.approx(Y.mean(), abs=0.01)
    assert (np.argsort(risk) == np.argsort(wrong[:, 0])).all()


@pytest.mark.parametrize("seed", range(40))
def test_no_line_within_the_bounds_fits_better(seed):
    rng = np.random.default_rng(seed)
    scores = rng.normal(size=(80, 2)) @ rng.normal(size=(2, 2))
    y = np.append([0, 1], rng.random(78) < expit(scores[2:] @ rng.normal(0, 3, 2)))

    def loss(line):
        log_odds = scores @ line[:2] + line[2]
        return (np.logaddexp(0, log_odds) - y * log_odds).sum() + line[:2] @ line[:2] / 2

    best = minimize(loss, [1, 1, 0], bounds=[(LEAST_SLOPE, None)] * 2 + [(None, None)])
    found = Sigmoid.fit(scores, y)
    assert found.slopes.min() >= LEAST_SLOPE and loss(np.append(*found)) < best.fun + 1e-7
