import tracemalloc

import numba
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from distress.errors import DistressError
from distress.models import RbfSVC
from distress.models.svm.solver import kernel, machine, smo


def firms(n=200, columns=5, seed=0):
    rng = np.random.default_rng(seed)
    y = (np.arange(n) % 3 == 0).astype(int)
    return rng.normal(size=(n, columns)) + 0.6 * y[:, None], y


def exact_kernel(a, b, gamma):
    return np.exp(-gamma * cdist(a, b, "sqeuclidean"))


def optimality_gap(X, gamma, sign, bound, support, weights):
    """How far the conditions for a solution are violated, in double precision."""
    beta = np.zeros(len(X))
    beta[support] = np.ravel(weights)
    copies = (cdist(X, X) == 0) & (sign[:, None] == sign)
    used = sign * (copies @ beta) / (copies @ bound)
    assert abs(beta.sum()) < 1e-9 * bound.max()
    assert used.min() >= 0 and used.max() < 1 + 1e-12
    residual = sign - exact_kernel(X, X, gamma) @ beta
    grows, shrinks = used < 1 - 1e-12, used > 0
    rises, falls = np.where(sign > 0, [grows, shrinks], [shrinks, grows])
    return residual[rises].max() - residual[falls].min()


@parametrize_with_checks([RbfSVC()])
def test_follows_scikit_learn(estimator, check):
    check(estimator)


def test_works_in_a_grid_search():
    X, y = firms()
    best = []
    for name, model in (("rbfsvc", RbfSVC()), ("svc", SVC())):
        grid = {f"{name}__gamma": [0.05, 50]}
        search = GridSearchCV(make_pipeline(StandardScaler(), model), grid, scoring="roc_auc")
        best.append((search.fit(X, y).best_index_, round(search.best_score_, 2)))
    assert best[0] == best[1]


def test_two_points_by_hand():
    model = RbfSVC(C=10, gamma=1).fit([[0], [1]], ["healthy", "ill"])
    assert np.abs(model.dual_coef_) == pytest.approx(1 / (1 - np.exp(-1)), abs=1e-5)
    assert model.decision_function([[0], [0.5], [1]]) == pytest.approx([-1, 0, 1], abs=1e-5)


@pytest.mark.parametrize("n", [60, 1500])
@pytest.mark.parametrize("options", [{}, {"gamma": "auto"}, {"C": 0.01}, {"C": 10, "gamma": 0.3}])
def test_agrees_with_svc_at_the_default_tolerance(n, options):
    (X, y), fresh = firms(n), firms(seed=1)[0]
    ours, theirs = (m(**options).fit(X, y).decision_function(fresh) for m in (RbfSVC, SVC))
    assert ours == pytest.approx(theirs, abs=0.005)


@settings(max_examples=150, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(
    seed=st.integers(0, 10**6),
    n=st.integers(4, 150),
    columns=st.integers(1, 9),
    C=st.sampled_from([0.01, 0.1, 1, 10, 100, 1000]),
    gamma=st.sampled_from([1e-9, 1e-4, 0.05, 0.5, 5, 1e3, 1e9]),
    twist=st.sampled_from(["", "weights", "copies", "opposites", "constant", "offset", "clusters"]),
)
def test_agrees_with_svc_on_awkward_problems(seed, n, columns, C, gamma, twist):
    (X, y), rng, weight = firms(n, columns, seed), np.random.default_rng(seed), None
    match twist:
        case "weights":
            weight = rng.lognormal(size=n)
        case "copies":
            X, y = np.vstack([X, X[::2], X[::4]]), np.concatenate([y, y[::2], y[::4]])
        case "opposites":
            X, y = np.vstack([X, X[::2]]), np.concatenate([y, 1 - y[::2]])
        case "constant":
            X[:, 0] = 1e6
        case "offset":
            X += 1e9
        case "clusters":
            X[::2] += 1e6
    fresh = np.vstack([X, X + rng.normal(scale=0.3, size=X.shape)])
    model, gram = RbfSVC(C, gamma, tol=1e-4).fit(X, y, weight), exact_kernel(X, X, gamma)
    # libsvm's own distances cancel at large offsets, so it is given the exact kernel.
    peer = SVC(C=C, kernel="precomputed", tol=1e-5).fit(gram, y, weight)
    expected = peer.decision_function(exact_kernel(fresh, X, gamma))
    if model.decision_function(fresh) != pytest.approx(expected, abs=0.005):
        # It also rounds the kernel to single precision. Where that tells, we must be the exact one.
        bound = C * (np.ones(len(y)) if weight is None else weight)
        ours, theirs = (
            optimality_gap(X, gamma, 2 * y - 1, bound, m.support_, m.dual_coef_)
            for m in (model, peer)
        )
        assert C >= 100 and ours < 1.1e-4 < theirs


@pytest.mark.parametrize("C", [0.01, 1, 30, 1000])
@pytest.mark.parametrize("gamma", [1e-6, 0.1, 100])
def test_the_solution_is_optimal_in_double_precision(C, gamma):
    X, y = firms(845)
    sign, bound = 2.0 * y - 1, C * np.random.default_rng(0).integers(1, 4, len(y)).astype(float)
    trained, fitted = machine.train(X, sign, bound, gamma=gamma)
    assert optimality_gap(X, gamma, sign, bound, trained.support, trained.beta) < 1.3e-3
    assert fitted == pytest.approx(trained.decision_function(X), abs=3e-4)


@pytest.mark.parametrize("far", [3, 30, 300, 3e4])
def test_rows_far_from_the_centre_lose_no_precision(far):
    X, y = firms(900)
    X[::9] += far
    sign, bound = 2.0 * y - 1, np.ones(len(y))
    trained, _ = machine.train(X, sign, bound, gamma=0.2)
    assert optimality_gap(X, 0.2, sign, bound, trained.support, trained.beta) < 1.3e-3


def test_shrinking_changes_no_solution(monkeypatch):
    X, y = firms(400)
    shrunk = RbfSVC(C=100, gamma=0.1, tol=1e-6).fit(X, y)
    assert shrunk.n_iter_ > smo.STEPS_ON_ALL * len(y)
    monkeypatch.setattr(smo, "STEPS_ON_ALL", 10**6)
    whole = RbfSVC(C=100, gamma=0.1, tol=1e-6).fit(X, y)
    assert shrunk.decision_function(X) == pytest.approx(whole.decision_function(X), abs=1e-4)


def test_a_cache_of_two_rows_changes_nothing(monkeypatch):
    X, y = firms()
    roomy = RbfSVC().fit(X, y)
    monkeypatch.setattr(smo, "LARGE_CACHE", 0)
    assert (RbfSVC().fit(X, y).dual_coef_ == roomy.dual_coef_).all()


@pytest.mark.parametrize("sources", [0, 1, 128, 257])
@pytest.mark.parametrize("like", [machine.SINGLE, machine.DOUBLE])
def test_kernel_sums(sources, like):
    X, weights = firms(300, columns=6)[0], np.linspace(-1, 1, sources)
    points = kernel.rescaled(X, X[0], np.full(6, np.sqrt(0.4 / np.log(2))), like)
    sums = kernel.kernel_sums(kernel.tiled(points), points[:sources], weights, kernel.RBF)
    expected = exact_kernel(X, X[:sources], 0.2) @ weights
    assert sums[:300] == pytest.approx(expected, abs=400 * float(np.finfo(like.dtype).eps))


def test_weights_are_copies_and_order_is_nothing():
    X, y = firms()
    counts = np.arange(len(y)) % 4
    copied = np.random.default_rng(0).permutation(np.repeat(np.arange(len(y)), counts))
    weighted, repeated = RbfSVC().fit(X, y, counts), RbfSVC().fit(X[copied], y[copied])
    assert (weighted.decision_function(X) == repeated.decision_function(X)).all()


def test_rows_far_from_everything_get_the_intercept():
    model = RbfSVC().fit(*firms())
    assert model.decision_function(np.full((1, 5), 1e100)) == pytest.approx(model.intercept_)


def test_identical_rows_go_to_the_majority():
    assert RbfSVC().fit(np.full((5, 2), 0.1), [0, 1, 1, 1, 0]).predict([[0.1, 0.1]]) == [1]


def test_running_out_of_steps_is_never_silent():
    with pytest.warns(ConvergenceWarning, match="20 steps"):
        assert RbfSVC(max_iter=20).fit(*firms()).n_iter_ == 20


@pytest.fixture(scope="module")
def checked_solve():
    """The solver, compiled so that an index out of range raises an error."""
    return numba.njit(boundscheck=True, error_model="numpy")(smo.descend.py_func)


@pytest.mark.parametrize("n", [200, 256])
@pytest.mark.parametrize("C", [1e12, 1e30, 1e300])
@pytest.mark.parametrize("gamma", [0, 1e-8, 1e-3])
def test_a_hopeless_problem_ends_inside_its_arrays(checked_solve, monkeypatch, n, C, gamma):
    monkeypatch.setattr(smo, "descend", checked_solve)
    X, y = firms(n, columns=1)
    with pytest.warns(ConvergenceWarning):
        model = RbfSVC(C, gamma, max_iter=50_000).fit(X, y)
    assert np.isfinite(model.decision_function(X)).all()


def test_a_hard_margin_needs_no_bound():
    model = RbfSVC(C=1e300, gamma=1).fit([[0], [1]], [0, 1])
    assert np.abs(model.dual_coef_) == pytest.approx(1 / (1 - np.exp(-1)), abs=1e-5)


def test_weights_that_drown_in_rounding_are_never_silent():
    with pytest.warns(ConvergenceWarning, match="rounding"):
        RbfSVC(C=1e14, gamma=1).fit([[0], [0], [1]], [0, 1, 1])


@pytest.mark.parametrize(
    "options", [{"C": 0}, {"C": np.inf}, {"C": np.nan}, {"gamma": -1}, {"gamma": "x"}, {"tol": 0}]
)
def test_bad_parameters_are_named(options):
    with pytest.raises(DistressError, match=next(iter(options))):
        RbfSVC(**options).fit(*firms())


@pytest.mark.slow
def test_memory_at_40_000_rows():
    X, y = firms(40_000)
    tracemalloc.start()
    model = RbfSVC().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 350 * 2**20
    assert model.score(*firms(5000, seed=1)) > 0.74
