"""A search for a procedure that gives the printed Tables 4.2 and 4.5."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from distress.datasets import Dataset, simulate_choi_lim
from distress.evaluation.intervals import TAIL
from distress.execution.cache import cached
from distress.execution.parallel import parallel_map
from distress.execution.seeding import derive_seed
from distress.models.svm.ensemble_svm import KERNELS, Member

from .claims import printed_numbers

FOLDS, REPEATS = 5, 10
# Each experiment's table, and the number of SVMs that it elects.
EXPERIMENTS = {"firms": ("4.2", 7), "simulation": ("4.5", 3)}
C_VALUES, GAMMA_FACTORS = (0.1, 1, 10), (0.25, 1, 4)


class Cells(NamedTuple):
    """By kernel and fold: the accuracy that would be `tabled`, and that SVM's `on_all` cases."""

    tabled: np.ndarray
    on_all: np.ndarray

    def numbers(self, members: int) -> list[float]:
        """Each kernel's average, and the gap of :func:`election.gap`."""
        averages = self.tabled.mean(axis=1)
        elected = np.argsort(-self.tabled.ravel(), kind="stable")[:members]
        return [*averages, (averages[:, None] - self.on_all).ravel()[elected].mean()]


class Rerun:
    """One sample and its random folds. Several procedures read the same fitted SVMs."""

    def __init__(self, data: Dataset, seed: int) -> None:
        self.X, self.y = data.X.to_numpy(), data.y.to_numpy()
        self.rows, rng = np.arange(len(data)), np.random.default_rng(seed)
        self.folds = [self.deal(rng.permutation(self.rows)) for _ in range(REPEATS)]
        self.test = self.folds[0]
        self.unrelated = np.array([rng.permutation(fold) for fold in self.test])
        self.shuffled = rng.permutation(self.rows)

    def in_order(self) -> np.ndarray:
        """A mask for each fifth of the rows as they stand."""
        return FOLDS * self.rows // len(self.rows) == np.arange(FOLDS)[:, None]

    def stratified(self) -> np.ndarray:
        """A mask for each test fold, with its share of either class."""
        return self.deal(self.shuffled[np.argsort(self.y[self.shuffled], kind="stable")])

    def deal(self, order: np.ndarray) -> np.ndarray:
        """A mask for each test fold, with the rows dealt out in this order."""
        return np.argsort(order) % FOLDS == np.arange(FOLDS)[:, None]

    def fit(self, train: np.ndarray, X: np.ndarray | None = None, **svm: Any) -> np.ndarray:
        """Decision values by kernel, fold and row."""
        X, kernels = self.X if X is None else X, svm.pop("kernels", KERNELS)
        members = [[Member(X[t], self.y[t], kernel, **svm) for t in train] for kernel in kernels]
        return np.array([[member.decision_function(X) for member in each] for each in members])

    def score(self, decisions: np.ndarray, scored: np.ndarray) -> Cells:
        """Accuracies on the `scored` rows, which are a mask for each fold."""
        right = (decisions > 0) == self.y
        tabled = (right & scored).sum(axis=-1) / scored.sum(axis=-1)
        return Cells(tabled, np.broadcast_to(right.mean(axis=-1), tabled.shape))

    def cross_validate(self, test: np.ndarray, **fit: Any) -> Cells:
        return self.score(self.fit(~test, **fit), test)

    @cached_property
    def decisions(self) -> np.ndarray:
        return self.fit(~self.test)

    @cached_property
    def repeated(self) -> np.ndarray:
        """The :class:`Cells` of each repeat."""
        others = map(self.cross_validate, self.folds[1:])
        return np.array([self.score(self.decisions, self.test), *others])

    @cached_property
    def tuned(self) -> np.ndarray:
        """The :class:`Cells` of each setting of C and gamma. A linear SVM has no gamma."""
        settings = []
        for C in C_VALUES:
            linear = self.fit(~self.test, kernels=KERNELS[:1], C=C)
            for gamma in np.divide(GAMMA_FACTORS, self.X.shape[1]):
                curved = self.fit(~self.test, kernels=KERNELS[1:], C=C, gamma=gamma)
                settings.append(self.score(np.vstack([linear, curved]), self.test))
        return np.array(settings)

    def best_cut_off(self) -> Cells:
        """Move each SVM's cut-off to where it does best on its test fold."""
        cut_offs = np.empty(self.decisions.shape[:2])
        for kernel, fold in np.ndindex(cut_offs.shape):
            values, y = self.decisions[kernel, fold, self.test[fold]], self.y[self.test[fold]]
            cut_offs[kernel, fold] = values[((values > values[:, None]) == y).sum(axis=1).argmax()]
        return self.score(self.decisions - cut_offs[..., None], self.test)


def best_of(tries: np.ndarray, *, each_cell: bool) -> Cells:
    """The best of several :class:`Cells`: cell by cell, or by each kernel's average."""
    merit = tries[:, :1] if each_cell else tries[:, :1].mean(axis=-1, keepdims=True)
    return Cells(*np.take_along_axis(tries, merit.argmax(axis=0, keepdims=True), axis=0)[0])


PROCEDURES: dict[str, Callable[[Rerun], Cells]] = {
    "Random folds, as described": lambda r: r.score(r.decisions, r.test),
    "Stratified folds": lambda r: r.cross_validate(r.stratified()),
    "Folds in file order": lambda r: r.cross_validate(r.in_order()),
    "Every fifth row to a fold": lambda r: r.cross_validate(r.deal(r.rows)),
    "No scaling": lambda r: r.cross_validate(r.test, scale=False),
    "Scaled on all cases": lambda r: r.cross_validate(r.test, X=stats.zscore(r.X), scale=False),
    "C and γ tuned on the average": lambda r: best_of(r.tuned, each_cell=False),
    "C and γ tuned on each test fold": lambda r: best_of(r.tuned, each_cell=True),
    "Cut-off tuned on each test fold": Rerun.best_cut_off,
    "Trained on all cases": lambda r: r.score(r.fit(r.rows[None]), r.test),
    "Scored on the training cases": lambda r: r.score(r.decisions, ~r.test),
    "Scored on all cases": lambda r: r.score(r.decisions, r.test | True),
    "Scored on a random fifth of all cases": lambda r: r.score(r.decisions, r.unrelated),
    "Mean of ten repeats": lambda r: Cells(*r.repeated.mean(axis=0)),
    "Best of ten repeats, for each kernel": lambda r: best_of(r.repeated, each_cell=False),
    "Best of ten repeats, for each cell": lambda r: best_of(r.repeated, each_cell=True),
}


@cached
def try_procedures(firms: Dataset, reruns: int, seed: int, *, jobs: int) -> pd.DataFrame:
    """Each ``procedure`` on the firms, and those that fit there on the simulation.

    A row is one ``number`` of one ``experiment``. It ``fits`` if the ``printed`` value lies in the
    range where one more rerun would put all four numbers 95% of the time.
    """
    tables, names = [], list(PROCEDURES)
    for experiment, (table, members) in EXPERIMENTS.items():
        seeds = [derive_seed(seed, "search", experiment, i) for i in range(reruns)]
        samples = [firms if experiment == "firms" else simulate_choi_lim(seed=s) for s in seeds]
        tasks = [(data, s, names, members) for data, s in zip(samples, seeds, strict=True)]
        ours, paper = np.array(parallel_map(_rerun, tasks, "search", jobs)), printed_numbers(table)
        t = stats.t.isf(TAIL / len(paper), reruns - 1) * np.sqrt(1 + 1 / reruns)
        mean, margin = ours.mean(axis=0).ravel(), t * ours.std(axis=0, ddof=1).ravel()
        index = pd.MultiIndex.from_product([names, paper.index], names=["procedure", "number"])
        found = index.to_frame(index=False).assign(experiment=experiment, estimate=mean)
        found = found.assign(low=mean - margin, high=mean + margin)
        found["printed"] = found["number"].map(paper)
        found["fits"] = found["printed"].between(found["low"], found["high"])
        tables.append(found)
        if not (names := fitting(found)):
            break
    return pd.concat(tables, ignore_index=True)


def fitting(tried: pd.DataFrame) -> list[str]:
    """The procedures that fit every one of their numbers among these rows."""
    fits = tried.groupby("procedure", sort=False)["fits"].all()
    return list(fits.index[fits])


def nearest(tried: pd.DataFrame) -> tuple[str, float]:
    """The procedure whose largest miss of a printed number is least, and that miss."""
    misses = (tried["estimate"] - tried["printed"]).abs().groupby(tried["procedure"]).max()
    return str(misses.idxmin()), misses.min()


def _rerun(data: Dataset, seed: int, names: list[str], members: int) -> list[list[float]]:
    rerun = Rerun(data, derive_seed(seed, "folds"))
    return [PROCEDURES[name](rerun).numbers(members) for name in names]
