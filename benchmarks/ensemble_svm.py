"""Choi and Lim's protocol against a plain loop over scikit-learn's SVC with Platt scaling."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from distress import datasets
from distress.evaluation import Confusion, measure
from distress.models import EnsembleSVM

from .harness import Comparison

REPEATS = 10


def ours(X: np.ndarray, y: np.ndarray, members: int) -> float:
    aucs = []
    for seed in range(REPEATS):
        model = EnsembleSVM(n_members=members, random_state=seed).fit(X, y)
        votes, posteriors = model.member_outputs(X)
        Confusion.of(y, votes), [measure("auc", y, each) for each in posteriors]  # as below
        aucs.append(measure("auc", y, posteriors.mean(axis=0)))
    return np.mean(aucs)


def plain_loop(X: np.ndarray, y: np.ndarray, members: int) -> float:
    """The peer calibrates the elected members only, which is the least that it must do."""
    aucs = []
    for seed in range(REPEATS):
        candidates = []
        for kernel in ("linear", "poly", "rbf"):
            for train, test in StratifiedKFold(5, shuffle=True, random_state=seed).split(X, y):
                svm = make_pipeline(StandardScaler(), SVC(kernel=kernel, gamma="auto"))
                candidates.append((svm.fit(X[train], y[train]).score(X[test], y[test]), svm, train))
        posteriors = []
        for _, svm, train in sorted(candidates, key=lambda each: -each[0])[:members]:
            platt = CalibratedClassifierCV(svm, ensemble=False).fit(X[train], y[train])
            posteriors.append(platt.predict_proba(X)[:, 1])
            svm.score(X, y), roc_auc_score(y, posteriors[-1])  # its rows of Tables 4.3 and 4.4
        aucs.append(roc_auc_score(y, np.mean(posteriors, axis=0)))
    return np.mean(aucs)


def comparisons() -> Iterator[Comparison]:
    for data, members in ((datasets.load("pietruszkiewicz"), 7), (datasets.simulate_choi_lim(), 3)):
        problem = data.X.to_numpy(), data.y.to_numpy(), members
        yield Comparison(
            work=f"Choi and Lim's ten repeats on {len(data):,} cases",
            peer_name="a loop over SVC with Platt scaling",
            target=10,
            ours=partial(ours, *problem),
            peer=partial(plain_loop, *problem),
            warm_up=partial(ours, *problem),
            quality="AUC",
            tolerance=0.01,
        )
