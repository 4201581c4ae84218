"""The sampler x classifier grid, against one BalancedBaggingClassifier for each cell."""

from collections.abc import Iterator

import numpy as np
from imblearn import FunctionSampler
from imblearn.ensemble import BalancedBaggingClassifier
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from distress import datasets
from distress.evaluation import firm_folds
from distress.models import ResampledBagging, classifier_pool
from distress.studies import imbalanced_ensembles as paper

from .harness import Comparison

# The two sides draw different bags, and averaging over folds damps the luck of that.
FOLDS, REPEATS = 3, 3
PEER_SAMPLERS = {
    "none": FunctionSampler(),
    "over": RandomOverSampler(),
    "under": RandomUnderSampler(),
    "smote": SMOTE(),
}


def comparisons() -> Iterator[Comparison]:
    """Fit and score all 20 cells on each fold; the quality is each cell's mean AUC."""
    data, settings = datasets.load("polish"), paper.ImbalanceSettings()
    X, y = data.X.to_numpy(), data.y.to_numpy()
    folds = []
    for train, test in firm_folds(y, data.firm, folds=FOLDS, repeats=REPEATS, seed=0):
        cleaning = paper.cleaning(settings, hide_gaps=True).fit(X[train], y[train])
        folds.append((cleaning.transform(X[train]), y[train], cleaning.transform(X[test]), y[test]))

    pool = classifier_pool(rounds=settings.rounds)
    peers = pool | {
        "elastic_net": LogisticRegression(
            solver="saga", tol=1e-3, **pool["elastic_net"].get_params()
        ),
        "tree": DecisionTreeClassifier(max_depth=settings.depth),
        "forest": RandomForestClassifier(settings.trees, max_depth=settings.depth),
        "xgboost": XGBClassifier(n_estimators=settings.rounds, max_depth=4, max_bin=64, n_jobs=1),
    }

    def our_models(X, y, seed):
        for sampler in PEER_SAMPLERS:
            bagging = ResampledBagging(sampler=sampler, n_bags=settings.bags, random_state=seed)
            yield from bagging.fit_each(pool.values(), X, y)

    def peer_models(X, y, seed):
        for sampler in PEER_SAMPLERS.values():
            for member in peers.values():
                yield BalancedBaggingClassifier(
                    member, settings.bags, sampler=sampler, random_state=seed
                ).fit(X, y)

    def mean_aucs(models):
        aucs = [
            [roc_auc_score(truth, m.predict_proba(test)[:, 1]) for m in models(train, labels, seed)]
            for seed, (train, labels, test, truth) in enumerate(folds)
        ]
        return np.mean(aucs, axis=0)

    yield Comparison(
        work=f"4 samplers x 5 classifiers, {settings.bags} bags, {len(folds)} folds of {data.name}",
        peer_name="BalancedBaggingClassifier per cell, on scikit-learn's trees and XGBoost",
        target=8,
        ours=lambda: mean_aucs(our_models),
        peer=lambda: mean_aucs(peer_models),
        warm_up=lambda: [model.predict(folds[0][2]) for model in our_models(*folds[0][:2], 0)],
        quality="AUC of each cell",
        tolerance=0.01,
    )
