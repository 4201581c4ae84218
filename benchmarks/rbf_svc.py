"""RbfSVC against libsvm, and against Intel's build of it where that is installed.

Each side fits a training set and scores every row of the table that the set came from. The table
has 19 standardised columns, as many as Sun and others keep, and classes that overlap.
"""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from sklearn.datasets import make_classification
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from distress.models import RbfSVC

from .harness import Comparison

SIZES = {"bootstrap": (700, 2000, 5000), "distinct": (700, 2000, 5000, 20_000)}


def comparisons() -> Iterator[Comparison]:
    """One row for each kind of training set, size and peer."""
    peers: dict[str, Any] = {"SVC": (SVC, {"bootstrap": 40, "distinct": 20})}
    if find_spec("sklearnex"):
        from sklearnex.svm import SVC as IntelSVC

        peers["scikit-learn-intelex"] = (
            partial(IntelSVC, n_jobs=1),
            {"bootstrap": 15, "distinct": 7},
        )
    for kind, sizes in SIZES.items():
        for size in sizes:
            X, y = make_classification(
                size, 19, n_informative=8, weights=[0.7], flip_y=0.2, class_sep=0.6, random_state=0
            )
            rows = np.random.default_rng(0).choice(size, size, replace=kind == "bootstrap")
            work = partial(_fit_and_score, scale(X)[rows], y[rows], scale(X))
            drawn = f"a bootstrap of {size:,}" if kind == "bootstrap" else f"{size:,} distinct"
            for name, (peer, targets) in peers.items():
                yield Comparison(
                    work=f"RbfSVC fit and score, {drawn} rows",
                    peer_name=name,
                    target=targets[kind],
                    ours=partial(work, RbfSVC),
                    peer=partial(work, peer),
                    quality="decision values",
                    tolerance=0.005,
                    warm_up=partial(work, RbfSVC),
                )


def _fit_and_score(
    X: np.ndarray, y: np.ndarray, scored: np.ndarray, model: Callable[..., Any]
) -> np.ndarray:
    return model(gamma=1 / X.shape[1]).fit(X, y).decision_function(scored)
