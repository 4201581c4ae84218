"""The book's own model: a probability of distress, a decision, and the reasons for both."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, pairwise
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.metrics import accuracy_score
from sklearn.utils import Tags, check_random_state, check_scalar

from distress.errors import DistressError
from distress.features import GapFiller, PeersAndPast
from distress.features.panel_keys import (
    KEYS_WANTED,
    Key,
    checked_years,
    firm_ids,
    history_for,
    year_and_firm,
)
from distress.models.binary import BinaryClassifier, by_threshold
from distress.models.failure_rate import check_credible, log_odds_shift
from distress.models.folds import deal_firms
from distress.models.sigmoid import Sigmoid

from .focused_boosting import FocusedBoosting
from .reasons import notes, reasons_in_words, some

CELLS_AT_ONCE = 2_000_000
# A column is taken to have been lost if its being empty by chance is less likely than this.
UNLIKELY = 1e-9


class EarlyWarning(BinaryClassifier):
    """Calibrated, boosted trees on each firm's standing among its peers and against its past.

    Indicators become ranks (:class:`~distress.features.PeersAndPast`), so they need no cleaning
    and may have gaps; a column whose gaps give the label away is ignored. Each member is a logit
    and boosted trees. It learns without one fold of the firms, and its scores for that fold blend
    the two and calibrate the whole.

    A firm's score depends on its own figures and past, and on the peers that the model has stored:
    the training rows, their `history`, and whatever :meth:`remember` has added. Until a year's
    accounts are remembered, its firms are ranked among those of the last stored year.

    `year` and `firm` are optional. They may also be levels of the index of `X`, under those names,
    which is how they reach scikit-learn's scorers. Rows that come with neither are scored as
    today's accounts of firms whose past is unknown.

    A row with no figures has no probability. A call in which a whole column is empty, although
    the training rows seldom lacked it, is refused.

    Parameters
    ----------
    cost_ratio : float, optional
        The cost of missing a failure over the cost of a false alarm. By default, every firm of
        above-average risk is flagged.
    failure_rate : float, optional
        The share of all firms that fail, if the training rows hold only some of the healthy ones.
        Where over 15% of the rows are distressed, `cost_ratio` and :meth:`reasons` need it.
    n_members : int, default=5
        The models that are averaged.
    n_rounds : int, default=200
        The trees of each member.
    max_depth : int, default=4
        The most splits from the root of a tree to a leaf.
    time_weight : float, default=0
        A row's weight is ``exp(-time_weight * age)``, with its age in years. On the book's two
        panels that gains nothing.
    pos_label : int, bool or str, optional
        The label of a distressed firm. Not needed for 1 against 0 or -1, True, "yes", or a word
        such as "bankrupt" or "failed".
    random_state : int, optional
        Decides every random choice.

    Attributes
    ----------
    threshold_ : float
        A firm is flagged if its probability is above this: ``1 / (1 + cost_ratio)``.
    ignored_ : ndarray of shape (n_features,)
        True for the columns whose gaps gave the label away.
    ensemble_ : FocusedBoosting
        The mean of the members.
    sigmoid_ : Sigmoid
        The weights of its trees and its logit in the final log-odds.
    sigmoid_without_past_ : Sigmoid
        The same, for rows whose firm is not given.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X = pd.DataFrame(rng.normal(size=(400, 2)), columns=["Debt", "Noise"])
    >>> model = EarlyWarning(cost_ratio=9, random_state=0).fit(X, X["Debt"] > 1.3)
    >>> model.threshold_
    0.1
    >>> new = pd.DataFrame({"Debt": [0.0, 5.0], "Noise": [0.0, 0.0]})
    >>> model.reasons(new, top=1)[["flagged", "reason 1"]]
       flagged               reason 1
    1     True  Debt: top 1% of peers
    """

    __metadata_request__fit = __metadata_request__score = KEYS_WANTED
    __metadata_request__predict = __metadata_request__predict_proba = KEYS_WANTED

    def __init__(
        self,
        *,
        cost_ratio: float | None = None,
        failure_rate: float | None = None,
        n_members: int = 5,
        n_rounds: int = 200,
        max_depth: int = 4,
        time_weight: float = 0,
        pos_label: Any = None,
        random_state: int | None = None,
    ) -> None:
        self.cost_ratio = cost_ratio
        self.failure_rate = failure_rate
        self.n_members = n_members
        self.n_rounds = n_rounds
        self.max_depth = max_depth
        self.time_weight = time_weight
        self.pos_label = pos_label
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        year: Key = None,
        firm: Key = None,
        history: pd.DataFrame | None = None,
    ) -> Self:
        """Learn from rows of indicators, with the year of the accounts and the firm of each.

        `history` holds earlier accounts that have no outcome, as in ``Dataset.history``. Given
        `year`, they serve as the firms' past, in training and afterwards.
        """
        self._check_parameters()
        rows, failed = self._training_data(X, y, ensure_all_finite=False)
        year, firm = year_and_firm(X, year, firm)
        self.share_distressed_ = float(failed.mean())
        if self.cost_ratio:
            self._check_rate_known()
        rng = check_random_state(self.random_state)
        fold = deal_firms(failed, firm, self.n_members, rng)
        gaps = GapFiller().fit(np.where(np.isnan(rows), np.nan, 0), failed, year=year, firm=firm)
        self.ignored_ = gaps.telltale_ | np.isin(np.arange(rows.shape[1]), list(gaps.donors_))
        rows = self._blanked(rows)
        if np.isnan(rows).all():
            raise DistressError("Every indicator is empty, or its gaps give the label away.")
        self.peers_ = PeersAndPast().fit(rows, year=year, firm=firm)
        if history is not None and year is not None:
            earlier, its_year, its_firm = history_for(self, history)
            self.peers_.remember(self._blanked(earlier), year=its_year, firm=its_firm)
        inputs = self._inputs(rows, year, firm)
        # A firm's first accounts lack growth rates, so their gaps are counted apart.
        kinds = (np.isnan(rows[self._has_past(inputs) == kind]) for kind in (False, True))
        self.gap_rates_ = np.array([(gaps.sum(axis=0) + 1) / (len(gaps) + 1) for gaps in kinds])
        years = np.zeros(len(rows)) if year is None else checked_years(year, len(rows))
        age = years.max() - years
        weight = np.exp(-self.time_weight * age)
        weight /= weight.mean()

        # The pilot reads the ranks, and their volatility if there is a past.
        by_view = np.arange(inputs.shape[1]).reshape(-1, rows.shape[1])
        columns = np.unique(by_view[[0, -1]])
        centres = pd.DataFrame(inputs[:, columns], dtype=float).mean().fillna(0).to_numpy()
        terms: dict[str, Any] = {"max_depth": self.max_depth, "n_rounds": self.n_rounds}
        members, held_out = [], np.empty((2, len(rows), 2))
        for left_out in np.unique(fold):
            seen, seed = fold != left_out, int(rng.randint(2**31 - 1))
            learnt = inputs[seen], failed[seen], weight[seen]
            member = FocusedBoosting.fit(
                *learnt, columns=columns, centres=centres, **terms, seed=seed
            )
            unseen = inputs[~seen]
            held_out[:, ~seen] = member.log_odds(unseen)
            if len(by_view) > 1:
                unseen[:, rows.shape[1] :] = np.nan
                held_out[1, ~seen] = member.log_odds(unseen)
            members.append(member)
        self.ensemble_ = FocusedBoosting.mean(members)
        # To the trees, a firm with no past is a new one, and those fail at a rate of their own.
        sigmoids = (Sigmoid.fit(scores, failed, weight) for scores in held_out)
        shift = log_odds_shift(self.share_distressed_, self.failure_rate)
        self.sigmoid_, self.sigmoid_without_past_ = (
            Sigmoid(slopes, intercept + shift) for slopes, intercept in sigmoids
        )
        average = self.failure_rate or self.share_distressed_
        self.threshold_ = 1 / (1 + self.cost_ratio) if self.cost_ratio else average
        return self

    def remember(self, X: ArrayLike, *, year: Key = None, firm: Key = None) -> Self:
        """Store accounts as peers and past, without their outcomes. The trees do not change.

        Give all of a year's firms, not a selection: they become the yardstick for that year.
        """
        rows = self._scoring_rows(X)
        year, firm = year_and_firm(X, year, firm)
        self.peers_.remember(rows, year=year, firm=firm)
        return self

    def predict_proba(self, X: ArrayLike, *, year: Key = None, firm: Key = None) -> np.ndarray:
        """The probability of each class, at `failure_rate` or else the training rows' rate.

        It is NaN for a row with no figures.
        """
        year, firm = year_and_firm(X, year, firm)
        rows = self._scoring_rows(X)
        sigmoid = self.sigmoid_without_past_ if firm is None else self.sigmoid_
        risk = np.empty(len(rows))
        for block, inputs in self._blocks(rows, year, firm):
            risk[block] = sigmoid.probability(self.ensemble_.log_odds(inputs))
        return self._by_class(np.where(self._blank(rows), np.nan, risk))

    @by_threshold
    def predict(self, X: ArrayLike, *, year: Key = None, firm: Key = None) -> np.ndarray:
        """The class of each row: distressed if its probability is above `threshold_`."""
        risk = self.predict_proba(X, year=year, firm=firm)[:, self._positive]
        if np.isnan(risk).any():
            raise DistressError(
                f"Row {_index(X, len(risk))[np.isnan(risk)][0]} has no figures, so it has no "
                "class. Leave such rows out, or use reasons(), which marks them."
            )
        return self._labels(risk > self.threshold_)

    def score(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        year: Key = None,
        firm: Key = None,
    ) -> float:
        """The share of rows that :meth:`predict` gets right."""
        predicted = self.predict(X, year=year, firm=firm)
        return accuracy_score(y, predicted, sample_weight=sample_weight)

    def contributions(self, X: ArrayLike, *, year: Key = None, firm: Key = None) -> pd.DataFrame:
        """What each indicator adds to each row's log-odds of distress.

        In a tree, each split is credited with the change that it makes to the expected output. A
        last column, ``(baseline)``, holds the rest, so that a row sums to its log-odds.
        """
        rows = self._scoring_rows(X)
        table = np.empty((len(rows), rows.shape[1] + 1))
        for block, _, parts in self._explained(rows, *year_and_firm(X, year, firm)):
            table[block] = parts
        return pd.DataFrame(table, _index(X, len(rows)), [*self._names(), "(baseline)"])

    def reasons(
        self,
        X: ArrayLike,
        *,
        year: Key = None,
        firm: Key = None,
        top: int | None = None,
    ) -> pd.DataFrame:
        """The rows from the riskiest down, or only the `top` ones, each with its reasons.

        Returns
        -------
        DataFrame
            With the index of `X`: ``firm`` and ``year`` if given, ``probability``, ``flagged``,
            and ``reason 1`` to ``reason 3``. These name the indicators that raise the risk most,
            with the firm's place among its peers, now and in its last accounts. They say
            what the model reacts to, not what causes failure. Last comes a ``note`` of what the
            row lacks: figures, or earlier accounts. A row with no figures comes at the end, with
            no probability and no reasons, and is not flagged.
        """
        if top is not None:
            check_scalar(top, "top", Integral, min_val=1)
        year, firm = year_and_firm(X, year, firm)
        rows, names, blocks = self._scoring_rows(X), self._names(), []
        self._check_rate_known()
        for block, inputs, parts in self._explained(rows, year, firm):
            risk, gaps = expit(parts.sum(axis=1)), np.isnan(rows[block])
            rank, *views = np.split(inputs, len(self.peers_.views_), axis=1)
            was = rank - (views[0] if views else np.nan)
            note = notes(names, gaps & ~self.ignored_, bool(views) & ~self._has_past(inputs))
            columns = {"probability": risk, "flagged": risk > self.threshold_}
            columns |= reasons_in_words(names, np.where(gaps, 0, parts[:, :-1]), rank, was)
            columns["note"] = note.mask(np.isnan(risk), "not scored: no figures")
            blocks.append(pd.DataFrame(columns).set_axis(block))
        table, blocks = pd.concat(blocks), []
        table = table.take(np.lexsort([table.index, -table["probability"]])[:top])
        for name, key in (("year", year), ("firm", firm)):
            if key is not None:
                table.insert(0, name, np.asarray(key)[table.index])
        return table.set_axis(_index(X, len(rows))[table.index])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _check_parameters(self) -> None:
        if self.cost_ratio is not None and not 0 < self.cost_ratio < np.inf:
            raise DistressError(f"cost_ratio must be a number above 0, not {self.cost_ratio}.")
        if self.failure_rate is not None and not 0 < self.failure_rate < 1:
            raise DistressError(f"failure_rate must lie between 0 and 1, not {self.failure_rate}.")
        for name, least in (("n_members", 2), ("n_rounds", 1), ("max_depth", 1)):
            check_scalar(getattr(self, name), name, Integral, min_val=least)
        check_scalar(self.time_weight, "time_weight", Real, min_val=0, max_val=1)

    def _check_rate_known(self) -> None:
        if self.failure_rate is None:
            check_credible(self.share_distressed_, "EarlyWarning's failure_rate")

    def _blanked(self, rows: np.ndarray) -> np.ndarray:
        return np.where(self.ignored_, np.nan, rows) if self.ignored_.any() else rows

    def _blank(self, rows: np.ndarray) -> np.ndarray:
        return np.isnan(rows).all(axis=1)

    def _has_past(self, inputs: np.ndarray) -> np.ndarray:
        if len(self.peers_.views_) == 1:
            return np.zeros(len(inputs), dtype=bool)
        return ~np.isnan(inputs[:, self.n_features_in_])

    def _inputs(self, rows: np.ndarray, year: Key, firm: Key) -> np.ndarray:
        return self.peers_.transform(rows, year=year, firm=firm)

    def _scoring_rows(self, X: ArrayLike) -> np.ndarray:
        return self._blanked(self._scoring_data(X, ensure_all_finite=False))

    def _blocks(self, rows: np.ndarray, year: Key, firm: Key) -> Iterator[tuple[np.ndarray, ...]]:
        """The positions and inputs of some whole firms at a time, which bounds the memory."""
        years = None if year is None or not self.peers_.dated_ else checked_years(year, len(rows))
        firms = None if firm is None else firm_ids(firm, len(rows))
        number = np.arange(len(rows)) if firms is None else pd.factorize(firms)[0]
        group = number * -(-rows.size // CELLS_AT_ONCE) // (number.max() + 1)
        kinds = np.zeros(2)
        for block in (np.flatnonzero(group == each) for each in np.unique(group)):
            keys = (None if key is None else key[block] for key in (years, firms))
            inputs = self._inputs(rows[block], *keys)
            kinds += np.bincount(self._has_past(inputs)[~self._blank(rows[block])], minlength=2)
            yield block, inputs
        lost = np.isnan(rows).all(axis=0) & (kinds @ np.log(self.gap_rates_) < np.log(UNLIKELY))
        if lost.any():
            raise DistressError(
                f"No row has a figure for {some(self._names(), lost)}, unlike the training rows. "
                "Supply the figures, or fit the model again without them."
            )

    def _explained(
        self, rows: np.ndarray, year: Key, firm: Key
    ) -> Iterator[tuple[np.ndarray, ...]]:
        """Each block with its contributions. No scorer asks for these, so they insist on keys."""
        if self.peers_.dated_:
            checked_years(year, len(rows))

        def contributions(inputs: np.ndarray) -> np.ndarray:
            by_input, constant = self.ensemble_.contributions(inputs, self.sigmoid_.slopes)
            parts = np.full((len(inputs), rows.shape[1] + 1), constant + self.sigmoid_.intercept)
            parts[:, :-1] = by_input.reshape(len(inputs), -1, rows.shape[1]).sum(axis=1)
            return parts

        # A second thread runs the trees while this one ranks the next block and words the last.
        with ThreadPoolExecutor(1) as trees:
            blocks = self._blocks(rows, year, firm)
            begun = (
                (block, inputs, trees.submit(contributions, inputs)) for block, inputs in blocks
            )
            for (block, inputs, parts), _ in pairwise(chain[Any](begun, [None])):
                yield (
                    block,
                    inputs,
                    np.where(self._blank(rows[block])[:, None], np.nan, parts.result()),
                )

    def _names(self) -> list[str]:
        return list(
            getattr(self, "feature_names_in_", map("x{}".format, range(self.n_features_in_)))
        )


def _index(X: ArrayLike, n_rows: int) -> pd.Index:
    return X.index if isinstance(X, pd.DataFrame) else pd.RangeIndex(n_rows)
