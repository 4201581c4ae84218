"""Choi and Lim's vote among the best SVMs of a cross-validation."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv
from sklearn.utils import check_random_state, check_scalar

from distress.features.panel_keys import firm_ids
from distress.models.binary import BinaryClassifier
from distress.models.folds import deal_firms
from distress.models.sigmoid import Sigmoid

from .rbf_svc import check_number
from .solver.kernel import CUBIC, LINEAR, RBF
from .solver.machine import train

KINDS = {"linear": LINEAR, "poly": CUBIC, "rbf": RBF}
KERNELS = tuple(KINDS)


class Member:
    """One SVM as R's e1071 fits it: inputs standardised by the n - 1 deviation, gamma = 1/p."""

    def __init__(
        self,
        X: np.ndarray,
        y: np.ndarray,
        kernel: str,
        C: float = 1,
        tol: float = 1e-3,
        *,
        gamma: float | None = None,
        scale: bool = True,
    ) -> None:
        self.centre = X.mean(axis=0) * scale
        self.scale = np.where(scale & (np.ptp(X, axis=0) > 0), X.std(axis=0, ddof=1), 1)
        gamma = 1 if kernel == "linear" else gamma or 1 / X.shape[1]
        self.machine, _ = train(
            (X - self.centre) / self.scale,
            2.0 * y - 1,
            np.full(len(y), float(C)),
            gamma=gamma,
            kind=KINDS[kernel],
            tol=float(tol),
        )

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """Signed distances from the boundary."""
        return self.machine.decision_function((X - self.centre) / self.scale)


class CrossValidated(NamedTuple):
    """One kernel's SVMs, their held-out accuracies and decisions, and a Platt curve for those."""

    members: list[Member]
    accuracies: list[float]
    decisions: np.ndarray
    sigmoid: Sigmoid


class EnsembleSVM(BinaryClassifier):
    """Fit one SVM per kernel and fold, and let the most accurate ones vote.

    The method of Choi and Lim (2013), with the defaults of R's e1071. Each SVM standardises its
    own inputs and is ranked by its accuracy on the fold that it did not see.

    Parameters
    ----------
    n_members : int, default=7
        How many SVMs vote.
    skip : int, default=0
        How many of the most accurate are passed over. With ``n_members=1``, it picks one by rank.
    probability : {"vote", "posterior"}, default="vote"
        What `predict_proba` gives: the share of the vote, or the mean of the members' posterior
        probabilities, which ranks firms more finely. `predict` follows the majority either way.
    kernels : sequence of {"linear", "poly", "rbf"}, default=all three
        The kernels that compete.
    cv : int or splitter, default=5
        A number means stratified random folds, no more of them than there are firms in a class.
    C : float, default=1.0
        The penalty on a row that lies inside the margin or beyond it.
    tol : float, default=0.001
        The solver stops when the SVM is optimal to within this.
    random_state : int, optional
        Decides every random choice.

    Attributes
    ----------
    candidates_ : list of Member
        Every SVM, kernel by kernel and fold by fold.
    ranking_ : DataFrame
        The ``kernel``, ``fold``, held-out ``accuracy`` and ``rank`` of each candidate.
    members_ : ndarray of shape (n_members,)
        The positions of the voters among the candidates, best first.
    held_out_decisions_ : ndarray of shape (n_samples, n_kernels)
        Each row's decision value from the SVMs that did not see it.
    sigmoids_ : list of Sigmoid
        Each candidate's Platt curve, fitted to the held-out decisions of its kernel.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs(100, centers=[(0, 0), (6, 6)], random_state=0)
    >>> EnsembleSVM(random_state=0).fit(X, y).predict([[0, 1], [7, 5]])
    array([0, 1])
    """

    def __init__(
        self,
        *,
        n_members: int = 7,
        skip: int = 0,
        probability: Literal["vote", "posterior"] = "vote",
        kernels: Sequence[str] = KERNELS,
        cv: Any = 5,
        C: float = 1.0,
        tol: float = 1e-3,
        random_state: int | None = None,
    ) -> None:
        self.n_members = n_members
        self.skip = skip
        self.probability = probability
        self.kernels = kernels
        self.cv = cv
        self.C = C
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit and rank the candidates. Rows that share a group, such as a firm, share a fold."""
        self.fit_together([self], X, y, groups)
        return self

    def fit_together(
        self, models: Sequence[Self], X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None
    ) -> None:
        """Fit each of `models` as its own `fit` would. Those with the same folds share SVMs."""
        folds: dict[Any, list[Any]] = {}
        fitted: dict[Any, CrossValidated] = {}
        for model in models:
            model._check_parameters()
            rows, failed = model._training_data(X, y)
            seeded = isinstance(model.cv, int) and isinstance(model.random_state, int)
            draw = (model.cv, model.random_state) if seeded else id(model)
            if draw not in folds:
                folds[draw] = model._folds(rows, failed, groups)
            keys = [(draw, kernel, model.C, model.tol) for kernel in model.kernels]
            for key in keys:
                if key not in fitted:
                    fitted[key] = _cross_validate(rows, failed, folds[draw], *key[1:])
            model._rank([fitted[key] for key in keys])

    def member_outputs(
        self, X: ArrayLike, members: ArrayLike | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """The votes and posterior probabilities of the members, or of the given candidates.

        Both are for distress, and have shape (n_members, n_samples).
        """
        rows = self._scoring_data(X)
        chosen = self.members_ if members is None else np.asarray(members)
        decisions = np.array([self.candidates_[i].decision_function(rows) for i in chosen])
        pairs = zip(chosen, decisions[:, :, None], strict=True)
        return decisions > 0, np.array([self.sigmoids_[i].probability(each) for i, each in pairs])

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The share of the vote for each class, or the mean posterior: see `probability`."""
        votes, posteriors = self.member_outputs(X)
        by_vote = self.probability == "vote"
        return self._by_class(vote_share(votes, posteriors) if by_vote else posteriors.mean(axis=0))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class that most members vote for."""
        share = vote_share(*self.member_outputs(X))
        return self._labels(share > 0.5)

    def _check_parameters(self) -> None:
        if self.n_members < 1 or not self.kernels or not set(self.kernels) <= set(KERNELS):
            raise ValueError(f"n_members must be at least 1, and kernels among {KERNELS}.")
        if self.probability not in ("vote", "posterior"):
            raise ValueError(
                f"probability must be 'vote' or 'posterior', not {self.probability!r}."
            )
        for name in ("C", "tol"):
            check_number(name, getattr(self, name), above=0)

    def _rank(self, kernels: list[CrossValidated]) -> None:
        self.candidates_ = [member for each in kernels for member in each.members]
        if not 0 <= self.skip < len(self.candidates_):
            raise ValueError(f"skip must be from 0 to {len(self.candidates_) - 1}.")
        self.sigmoids_ = [each.sigmoid for each in kernels for _ in each.members]
        self.held_out_decisions_ = np.column_stack([each.decisions for each in kernels])
        accuracies = np.array([each.accuracies for each in kernels])
        kernel, fold = np.indices(accuracies.shape).reshape(2, -1)
        order = np.argsort(-accuracies.ravel(), kind="stable")
        self.ranking_ = pd.DataFrame(
            {
                "kernel": np.take(self.kernels, kernel),
                "fold": fold + 1,
                "accuracy": accuracies.ravel(),
                "rank": np.argsort(order) + 1,
            }
        )
        self.members_ = order[self.skip : self.skip + self.n_members]

    def _folds(self, X: np.ndarray, failed: np.ndarray, groups: ArrayLike | None) -> list[Any]:
        firms = None if groups is None else _same_firms(groups, len(X))
        if not isinstance(self.cv, int | np.integer):
            return list(check_cv(self.cv).split(X, failed, firms))
        check_scalar(self.cv, "cv", Integral, min_val=2)
        firm = np.arange(len(X)) if firms is None else firms
        count = min(int(self.cv), *(len(pd.unique(firm[failed == side])) for side in (0, 1)))
        fold = deal_firms(failed, firms, count, check_random_state(self.random_state))
        return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count)]


def vote_share(votes: np.ndarray, posteriors: np.ndarray) -> np.ndarray:
    """The share of votes for distress, with the mean posterior as one more, split, vote.

    That extra vote can break a tie, and orders firms with equal votes, but never beats a majority.
    """
    return (votes.sum(axis=0) + posteriors.mean(axis=0).clip(1e-9, 1 - 1e-9)) / (len(votes) + 1)


def _cross_validate(
    X: np.ndarray, y: np.ndarray, folds: list[Any], kernel: str, C: float, tol: float
) -> CrossValidated:
    members, accuracies, decisions = [], [], np.full(len(y), np.nan)
    for seen, test in folds:
        members.append(Member(X[seen], y[seen], kernel, C, tol))
        decisions[test] = members[-1].decision_function(X[test])
        accuracies.append(np.mean((decisions[test] > 0) == y[test]))
    return CrossValidated(members, accuracies, decisions, _platt(decisions, y))


def _same_firms(groups: ArrayLike, n_rows: int) -> np.ndarray:
    """The groups, unless some differ only in type or padding: then a number for each firm."""
    codes, firms = pd.factorize(firm_ids(groups, n_rows))
    return np.asarray(groups) if len(firms) == pd.Series(groups).nunique() else codes


def _platt(decisions: np.ndarray, failed: np.ndarray) -> Sigmoid:
    """A sigmoid through held-out decisions, so no more SVMs need fitting for it."""
    seen = np.isfinite(decisions)
    # A cubic kernel throws a few decisions far out, which would flatten the curve for the rest.
    return Sigmoid.fit(decisions[seen, None].clip(-5, 5), failed[seen])
