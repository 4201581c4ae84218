"""One run of Sun and others' study, on our solver and on scikit-learn's SVC.

Both sides use one boosting loop, with the default lambda. SVC gets each training set as it was
drawn, with its repeated rows. A tiny difference in one SVM changes all later draws, so the two
sides agree only as two runs do. The peer takes several minutes.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.svm import SVC

from distress import datasets
from distress.evaluation import measure
from distress.evaluation.schedule import make_schedule
from distress.evaluation.tuning import Fold
from distress.models import AdaSVMTW
from distress.studies.smote_adasvm_tw.design import KINDS, PUBLISHED, cleaning

from .harness import Comparison


class BoostedSVC(AdaSVMTW):
    """The same boosting, with libsvm as its solver."""

    def _train(self, X: np.ndarray, sign: np.ndarray, counts: np.ndarray) -> tuple[SVC, np.ndarray]:
        drawn = np.repeat(np.arange(len(X)), counts.astype(int))
        machine = SVC(C=self.C, gamma=self.gamma_).fit(X[drawn], sign[drawn])
        return machine, machine.decision_function(X)


def comparisons() -> Iterator[Comparison]:
    """Three models, eleven years and twenty rounds."""
    data = datasets.load("american", horizon=2)
    once = PUBLISHED.replace(repeats=1, tune=None, halvings=0)
    tests = make_schedule(data, once, seed=0, jobs=1).tests
    sample = data.take(tests[0].sample)
    X = cleaning().fit(sample.X, sample.y).transform(data.X)
    rows = X, data.y.to_numpy(), data.year.to_numpy()
    folds = [test.choice.final for test in tests]
    yield Comparison(
        work=f"One run of Sun's study (3 models, 11 years, 20 rounds) on {data.name}",
        peer_name="the same boosting on SVC",
        target=250,
        ours=partial(_one_run, AdaSVMTW, folds, *rows),
        peer=partial(_one_run, BoostedSVC, folds, *rows),
        quality="G, averaged over the models",
        tolerance=0.03,
        warm_up=partial(_one_run, AdaSVMTW, folds[:1], *rows),
    )


def _one_run(
    booster: type[AdaSVMTW], folds: list[Fold], X: np.ndarray, y: np.ndarray, year: np.ndarray
) -> float:
    flagged = [
        np.concatenate(
            [
                booster(smote, gamma="auto", random_state=seed)
                .fit(X[fold.train], y[fold.train], year[fold.train])
                .predict(X[fold.test])
                for seed, fold in enumerate(folds)
            ]
        )
        for smote in KINDS.values()
    ]
    return measure("g", np.concatenate([y[fold.test] for fold in folds]), flagged)
