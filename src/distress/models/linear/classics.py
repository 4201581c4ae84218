"""The classic models of failure: a few ratios, a weight for each, and a curve."""

from collections.abc import Collection
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special
from sklearn.utils import Tags

from distress.errors import DistressError
from distress.features.quantiles import column_quantiles
from distress.models.binary import BinaryClassifier
from distress.models.newton import minimise

PROFIT, DEBTS = "Net income / total assets", "Total liabilities / total assets"
WORKING_CAPITAL, CASH_FLOW = "Working capital / total assets", "Cash flow / total liabilities"
MARKET = ("Relative size", "Excess return", "Volatility of returns")
# On standardised inputs. It keeps the weights finite where a ratio separates the classes.
RIDGE = 0.01
# The shares that a refit may clip at each end. A few wild ratios can decide a linear model.
TAILS = np.array([0.01, 0.05, 0.1])


class ClassicModel(BinaryClassifier):
    """A logit or probit on named inputs. A subclass lists them, with any published weights."""

    inputs: ClassVar[tuple[str, ...]]
    printed: ClassVar[tuple[float, ...]] = ()  # the intercept, then a weight for each input
    is_probit: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.__doc__ = f"""{cls.__doc__}

    It reads its `inputs` by name from ``datasets.classic_inputs(data).X``, or takes an array of
    them in order. Gaps get the training rows' median. A refit may lack a quarter of the inputs, and
    clips the extremes. It flags the firms of above-average risk.

    Parameters
    ----------
    published : bool, default=False
        Keep the published weights, where there are any for these inputs, and flag above one half.
    tail : float, optional
        The share that a refit clips at each end. By default 1%, 5% or 10%, whichever fits the
        training rows best. That helps the AUC, and can blunt the very top of the list.
    pos_label : int, bool or str, optional
        The label of a distressed firm, as for :class:`AltmanZ`.

    Attributes
    ----------
    weights_ : Series
        By input, in its own units.
    intercept_ : float
    """

    def __init__(
        self, *, published: bool = False, tail: float | None = None, pos_label: Any = None
    ) -> None:
        self.published = published
        self.tail = tail
        self.pos_label = pos_label

    def lacks(self, columns: Collection[str]) -> list[str]:
        """The inputs that are not among these columns, if the model cannot do without them."""
        absent = [name for name in self.inputs if name not in columns]
        return absent if self.published or 4 * len(absent) > len(self.inputs) else []

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Find the weights by maximum likelihood, unless the published ones are to stay."""
        rows, failed = self._training_data(X, y, ensure_all_finite="allow-nan")
        if self.published and not self.printed:
            raise DistressError(f"{type(self).__name__} has no published weights for its inputs.")
        if not 0 <= (self.tail or 0) < 0.5:
            raise DistressError(f"tail must be at least 0 and below 0.5, not {self.tail}.")
        unnamed = self.inputs if rows.shape[1] == len(self.inputs) else ()
        names = list(getattr(self, "feature_names_in_", unnamed))
        if absent := self.lacks(names):
            raise DistressError(f"{type(self).__name__} needs the columns {', '.join(absent)}.")
        used = [name for name in self.inputs if name in names]
        self.columns_ = [names.index(name) for name in used]
        inputs = np.asfortranarray(rows[:, self.columns_])
        tails = TAILS if self.tail is None else np.array([self.tail])
        quantiles = np.nan_to_num(column_quantiles(inputs, [0.5, *tails, *(1 - tails)]))
        self.medians_, (low, high) = quantiles[0], np.split(quantiles[1:], 2)
        self.bounds_, line = np.array([-np.inf, np.inf]), list(self.printed)
        if not self.published:
            filled = self._cleaned(rows)
            # Clipping would erase a rare 0-or-1 input.
            bounds = np.where(low < high, [low, high], self.bounds_[:, None, None]).swapaxes(0, 1)
            fits = [self._most_likely(filled.clip(*each), failed) for each in bounds]
            best = int(np.argmax([likelihood for likelihood, _ in fits]))
            self.bounds_, line = bounds[best], fits[best][1]
        self.intercept_, *weights = line
        self.weights_ = pd.Series(weights, used)
        self.threshold_ = 0.5 if self.published else float(failed.mean())
        return self

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probability of each class."""
        rows = self._cleaned(self._scoring_data(X, ensure_all_finite="allow-nan"))
        index = (rows * self.weights_.to_numpy()).sum(axis=1) + self.intercept_
        # Far out, the curve rounds to 0 or 1. A trace of the index keeps those firms in order.
        trace = 0.5 + np.arctan(index) / np.pi
        curve = special.ndtr if self.is_probit else special.expit
        return self._by_class((1 - 1e-9) * curve(index) + 1e-9 * trace)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _cleaned(self, rows: np.ndarray) -> np.ndarray:
        inputs = np.asfortranarray(rows[:, self.columns_])
        return np.where(np.isnan(inputs), self.medians_, inputs).clip(*self.bounds_)

    def _most_likely(self, inputs: np.ndarray, failed: np.ndarray) -> tuple[float, list[float]]:
        """The highest log-likelihood, and the intercept and weights that give it."""
        mean, spread = inputs.mean(axis=0), np.where(np.ptp(inputs, 0) > 0, inputs.std(axis=0), 1)
        signed = np.vstack([np.ones(len(inputs)), ((inputs - mean) / spread).T]) * (2 * failed - 1)
        ridge = np.append(1e-9, np.full(len(mean), RIDGE))
        log_curve = special.log_ndtr if self.is_probit else _log_logistic

        def derivatives(line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            index = line @ signed
            if self.is_probit:
                slope = np.sqrt(2 / np.pi) / special.erfcx(-index / np.sqrt(2))
                bend = slope * (slope + index)
            else:
                slope = special.expit(-index)
                bend = slope * (1 - slope)
            return ridge * line - signed @ slope, np.diag(ridge) + (signed * bend) @ signed.T

        def loss(line: np.ndarray) -> float:
            return float(ridge @ line**2 / 2 - log_curve(line @ signed).sum())

        start = np.zeros(len(signed))
        start[0] = (special.ndtri if self.is_probit else special.logit)(failed.mean())
        line, lowest = minimise(loss, derivatives, start)
        return -lowest, [line[0] - line[1:] @ (mean / spread), *(line[1:] / spread)]


def _log_logistic(index: np.ndarray) -> np.ndarray:
    return np.minimum(index, 0) - np.log1p(np.exp(-np.abs(index)))


class BeaverRatio(ClassicModel):
    """Beaver's (1966) best ratio, cash flow over debt, in a logit of its own."""

    inputs = (CASH_FLOW,)


class AltmanLogit(ClassicModel):
    """Altman's (1968) five ratios in a logit. :class:`AltmanZ` has his own weights."""

    inputs = (
        WORKING_CAPITAL,
        "Retained earnings / total assets",
        "EBIT / total assets",
        "Equity / total liabilities",
        "Sales / total assets",
    )


class OhlsonO(ClassicModel):
    """Ohlson's (1980) logit on nine figures from the accounts."""

    inputs = (
        "Log total assets",
        DEBTS,
        WORKING_CAPITAL,
        "Current liabilities / current assets",
        "Liabilities exceed assets",
        PROFIT,
        CASH_FLOW,
        "Two years of losses",
        "Change in net income",
    )
    printed = (-1.32, -0.407, 6.03, -1.43, 0.0757, -1.72, -2.37, -1.83, 0.285, -0.521)


class ZmijewskiProbit(ClassicModel):
    """Zmijewski's (1984) probit on profit, debt and liquidity."""

    inputs = (PROFIT, DEBTS, "Current ratio")
    printed = (-4.336, -4.513, 5.679, 0.004)
    is_probit = True


class ShumwayHazard(ClassicModel):
    """Shumway's (2001) hazard: two ratios and three market figures, with a row per firm-year."""

    inputs = (PROFIT, DEBTS, *MARKET)


class CampbellHazard(ClassicModel):
    """Campbell, Hilscher and Szilagyi's (2008) hazard, which values a firm's assets at market."""

    inputs = (
        "Net income / market assets",
        "Total liabilities / market assets",
        "Cash / market assets",
        "Market / book equity",
        *MARKET,
    )
