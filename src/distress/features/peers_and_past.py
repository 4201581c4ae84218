"""Where a firm stands among its peers, and how that compares with its own past."""

from copy import copy
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from distress.errors import DistressError

from .panel_keys import KEYS_WANTED, Key, checked_years, firm_ids, history_for, year_and_firm
from .peers import Peers
from .validation import checked

VIEWS = (
    "rank",
    "change in rank",
    "rank less past high",
    "rank less past low",
    "volatility of rank",
)
# What is kept of a firm's ranks from year to year.
PAST = ("last", "high", "low", "mean", "variance")
# The weight of the newest rank in the mean and the variance.
NEWEST = np.float32(0.3)


class Summary(NamedTuple):
    """What the firms' accounts up to a year leave behind, once the accounts are gone.

    Attributes
    ----------
    until : float
    firms : Index
    past : ndarray of shape (len(PAST), n_firms, n_features)
    """

    until: float
    firms: pd.Index
    past: np.ndarray


class PeersAndPast(TransformerMixin, BaseEstimator):
    """Turn each indicator into a rank among peers, and compare it with the firm's earlier ranks.

    A rank is the share of peers with a lower value, ties counting half; a gap ranks 0.5. The peers
    are the rows stored by :meth:`fit` and :meth:`remember`, never the others being transformed.
    With years, they are those of the row's year, or else of the last stored year before it, and a
    year with too few rows borrows the years before it. Only a row older than all the stored ones
    is ranked among a later year's: the first.

    With years and firms, each indicator gives four more columns: its rank less the firm's last,
    highest and lowest earlier rank, and the standard deviation of the firm's ranks, in which each
    year counts 30% less than the next. The earlier rows may be stored or in the same call. These
    columns are NaN in a firm's first year. The ids ``1``, ``"1"`` and ``"000001"`` are one firm.

    `year` and `firm` may also be levels of the index of `X`, under those names. Rows that come
    with neither are ranked among the latest peers, and have no past.

    Parameters
    ----------
    min_peers : int, default=100
        A year has too few rows if it has fewer than this, or under half as many as the last.

    Attributes
    ----------
    views_ : tuple of str
        The output holds one block of ``n_features_in_`` columns for each of these.
    peers_ : dict of float to Peers
        By year. Ranks are among at most 1,000 evenly spaced values.

    Examples
    --------
    Firm A falls from the top of two firms to the bottom.

    >>> panel = {"year": [2001, 2001, 2002, 2002], "firm": ["A", "B", "A", "B"]}
    >>> PeersAndPast(min_peers=2).fit_transform([[9], [5], [1], [4]], **panel)[:, :2].tolist()
    [[0.75, nan], [0.25, nan], [0.25, -0.5], [0.75, 0.5]]
    """

    __metadata_request__fit = __metadata_request__transform = KEYS_WANTED

    def __init__(self, *, min_peers: int = 100) -> None:
        self.min_peers = min_peers

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        year: Key = None,
        firm: Key = None,
        history: pd.DataFrame | None = None,
    ) -> Self:
        """Remember the rows: they are the peers, and the past, of the rows to come.

        So is `history`: earlier accounts, as in ``Dataset.history``. It needs `year`.
        """
        rows = checked(self, X, ensure_all_finite=False).copy(order="K")
        year, firm = year_and_firm(X, year, firm)
        self.dated_ = year is not None
        self.views_ = VIEWS[:1] if year is None or firm is None else VIEWS
        self.summary_: Summary | None = None
        self.peers_ = {} if self.dated_ else {0.0: Peers.of(rows)}
        self.rows_, self.keys_ = rows[:0], pd.MultiIndex.from_arrays([[], []])
        if self.dated_:
            self._store(rows, year, firm)
            if history is not None:
                self._store(*history_for(self, history))
        return self

    def transform(self, X: ArrayLike, *, year: Key = None, firm: Key = None) -> np.ndarray:
        """An array of shape (n_samples, n_features * n_views).

        In a firm's past, a new row takes the place of a stored one of the same year.
        """
        rows = self._checked(X)
        year, firm = year_and_firm(X, year, firm)
        if not self.dated_ or (year is None and firm is None):
            no_past = np.full((len(rows), rows.shape[1] * (len(self.views_) - 1)), np.nan)
            return np.hstack([self._peers(np.inf).ranks(rows), no_past], dtype=np.float32)
        keys, wanted = self._keys(rows, year, firm), len(rows)
        if self.views_ == VIEWS and len(self.rows_):
            past = self.keys_.isin(keys.levels[1], level=1) & ~self.keys_.isin(keys)
            rows, keys = np.vstack([rows, self.rows_[past]]), keys.append(self.keys_[past])
        return self._walk(rows, keys, wanted)[0]

    def remember(self, X: ArrayLike, *, year: Key = None, firm: Key = None) -> Self:
        """Store dated rows as peers and past. They replace any of the same firm and year."""
        rows = self._checked(X)
        if not self.dated_:
            raise DistressError("Rows without years have no past. Pass year= to fit.")
        if self.summary_:
            raise DistressError("A saved model takes no more accounts. Fit it again with them.")
        self._store(rows, *year_and_firm(X, year, firm))
        return self

    def fit_transform(
        self,
        X: ArrayLike,
        y: ArrayLike | None = None,
        *,
        year: Key = None,
        firm: Key = None,
        history: pd.DataFrame | None = None,
    ) -> np.ndarray:
        """Remember the rows and transform them."""
        return self.fit(X, year=year, firm=firm, history=history).transform(X, year=year, firm=firm)

    def condensed(self, until: float) -> Self:
        """A copy that holds no rows, and transforms those of years after `until` just the same.

        It keeps the peers from that year on, and a :class:`Summary` of each firm up to it.
        """
        small, earlier = copy(self), self.keys_.get_level_values(0) <= until
        firms, past = pd.Index([], object), np.empty((len(PAST), 0, self.n_features_in_), "f")
        if self.views_ == VIEWS and earlier.any():
            keys = self.keys_[earlier].remove_unused_levels()
            firms, past = keys.levels[1], self._walk(self.rows_[earlier], keys, 0)[1]
        first = max((year for year in self.peers_ if year <= until), default=-np.inf)
        small.peers_ = {year: peers for year, peers in self.peers_.items() if year >= first}
        small.summary_ = Summary(until, firms, past)
        small.rows_, small.keys_ = self.rows_[:0].copy(), pd.MultiIndex.from_arrays([[], []])
        return small

    def _store(self, rows: np.ndarray, year: Key, firm: Key) -> None:
        keys = self._keys(rows, year, firm)
        changed = keys.levels[0].min()
        if len(self.rows_):
            kept = ~self.keys_.isin(keys)
            rows, keys = np.vstack([rows, self.rows_[kept]]), keys.append(self.keys_[kept])
        self.rows_, self.keys_ = rows, keys
        dated = keys.get_level_values(0).to_numpy()
        years, sizes = np.unique(dated, return_counts=True)
        peers = dict(self.peers_)
        for i in range(int(years.searchsorted(changed)), len(years)):
            enough = max(self.min_peers, sizes[i - 1] / 2 if i else 0)
            first = i - min(i, int(np.searchsorted(sizes[i::-1].cumsum(), enough)))
            found = Peers.of(rows[(dated >= years[first]) & (dated <= years[i])])
            if i and (lacking := found.counts == 0).any():
                # An indicator that these years lack is ranked as it was before.
                before = peers[years[i - 1]].values
                values = np.full((len(before), max(before.shape[1], found.values.shape[1])), np.nan)
                values[:, : found.values.shape[1]] = found.values
                values[lacking, : before.shape[1]] = before[lacking]
                found = Peers(values)
            peers[float(years[i])] = found
        self.peers_ = peers

    def _checked(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return checked(self, X, ensure_all_finite=False, reset=False)

    def _keys(self, rows: np.ndarray, year: Key, firm: Key) -> pd.MultiIndex:
        years = checked_years(year, len(rows))
        if self.views_ == VIEWS:
            return pd.MultiIndex.from_arrays([years, firm_ids(firm, len(rows))])
        # With no firm to go by, a row is known by its figures.
        figures = pd.util.hash_pandas_object(pd.DataFrame(rows), index=False)
        return pd.MultiIndex.from_arrays([years, figures.to_numpy()])

    def _peers(self, year: float) -> Peers:
        known = (each for each in self.peers_ if each <= year)
        return self.peers_[max(known, default=min(self.peers_))]

    def _walk(self, rows: np.ndarray, keys: pd.MultiIndex, wanted: int) -> tuple[np.ndarray, ...]:
        """The first `wanted` rows transformed, and the firms' past at the end.

        It goes year by year, so that only the past is at hand.
        """
        year, firm = keys.get_level_values(0).to_numpy(), keys.codes[1]
        blank, summary = np.isnan(rows).all(axis=1), self.summary_
        firms = len(keys.levels[1]) * (self.views_ == VIEWS)
        past = np.full((len(PAST), firms, rows.shape[1]), np.nan, dtype=np.float32)
        output = np.empty((wanted, len(self.views_), rows.shape[1]), dtype=np.float32)
        for now in np.unique(year):
            here = np.flatnonzero(year == now)
            rank, new = self._peers(now).ranks(rows[here]), here < wanted
            output[here[new], 0] = rank[new]
            if self.views_ != VIEWS:
                continue
            if summary and now > summary.until:
                place = summary.firms.get_indexer(keys.levels[1])
                past[:, place >= 0], summary = summary.past[:, place[place >= 0]], None
            if new.any():
                before = past[:, firm[here[new]]]
                for view, earlier in enumerate(before[:3], start=1):
                    output[here[new], view] = rank[new] - earlier
                output[here[new], -1] = np.sqrt(_variance(rank[new], *before[3:]))
            # A row with no figures is not a past. A firm may have several rows in a year.
            seen, rank = firm[here[~blank[here]]], rank[~blank[here]]
            if len(np.unique(seen)) < len(seen):
                means = pd.DataFrame(rank).groupby(seen).mean()
                seen, rank = means.index.to_numpy(), means.to_numpy()
            past[:, seen] = _after(rank, *past[1:, seen])
        return output.reshape(wanted, len(self.views_) * rows.shape[1]), past

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


def _variance(rank: np.ndarray, mean: np.ndarray, variance: np.ndarray) -> np.ndarray:
    return (1 - NEWEST) * (variance + NEWEST * (rank - mean) ** 2)


def _after(
    rank: np.ndarray, high: np.ndarray, low: np.ndarray, mean: np.ndarray, variance: np.ndarray
) -> list[np.ndarray]:
    """A firm's `PAST` after one more year."""
    first = np.isnan(mean)
    moments = mean + NEWEST * (rank - mean), _variance(rank, mean, variance)
    mean, variance = np.where(first, rank, moments[0]), np.where(first, 0, moments[1])
    return [rank, np.fmax(high, rank), np.fmin(low, rank), mean, variance]
