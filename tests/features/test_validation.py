import warnings

import numpy as np
import pandas as pd
import pytest
from scipy.stats import percentileofscore
from sklearn.base import BaseEstimator
from sklearn.utils.validation import validate_data

from distress.features import Ranks
from distress.features.quantiles import column_quantiles
from distress.features.validation import checked

ROWS = np.arange(6.0).reshape(3, 2)
TABLES = [
    ROWS,
    ROWS[:, :1],
    ROWS[:0],
    ROWS.astype(int),
    np.where(ROWS > 4, np.nan, ROWS),
    np.where(ROWS > 4, np.inf, ROWS),
    *(pd.DataFrame(ROWS, columns=list(names)) for names in ("ab", "ba", "aa", (0, 1), ("a", 1))),
    pd.DataFrame({"a": [1, None, 3], "b": [1, 2, 3]}, dtype="Float64"),
]


@pytest.mark.parametrize("finite", [True, False, "allow-nan"])
@pytest.mark.parametrize("reset", [True, False])
def test_a_glance_finds_what_scikit_learn_does(finite, reset):
    def outcome(check, first, second):
        estimator, options = BaseEstimator(), {"dtype": np.float64, "ensure_all_finite": finite}
        try:
            with warnings.catch_warnings(action="error"):
                check(estimator, first, **options)
                rows = check(estimator, second, reset=reset, **options)
        except Exception as error:
            return repr(error)
        return repr((rows.tolist(), sorted(vars(estimator).items())))

    for first in TABLES:
        for second in TABLES:
            assert outcome(checked, first, second) == outcome(validate_data, first, second)


def test_quantiles_and_ranks_are_the_libraries_own():
    rng = np.random.default_rng(0)
    rows, new = rng.normal(size=(301, 3)).round(1), 2 * rng.normal(size=(600, 3)).round(1)
    expected = [percentileofscore(*pair, "mean") / 100 for pair in zip(rows.T, new.T, strict=True)]
    np.testing.assert_allclose(Ranks().fit(rows).transform(new).T, expected)
    rows[rng.random(rows.shape) < 0.2] = np.nan
    shares = [0, 0.01, 0.5, 0.777, 1]
    assert (column_quantiles(rows, shares) == np.nanquantile(rows, shares, axis=0)).all()
