"""Measures of a classifier, for one sample or for many resamples of it at once."""

from typing import Any, NamedTuple, Self

import numba
import numpy as np
from numpy.typing import ArrayLike

from distress.errors import DistressError

RANKING_MEASURES = ("auc", "average_precision", "recall_at")
FLAG_MEASURES = (
    "accuracy",
    "balanced_accuracy",
    "sensitivity",
    "specificity",
    "precision",
    "f",
    "g",
)
# Those that a comparison reports unasked.
MEASURES = ("auc", "average_precision", *FLAG_MEASURES)
LOSSES = ("brier",)
MEASURE_WORDS = {
    **{name: name.replace("_", " ") for name in MEASURES},
    "auc": "AUC",
    "f": "F",
    "g": "G",
    "brier": "Brier score",
}


def _share(part: Any, whole: Any, empty: float = np.nan) -> Any:
    return np.where(whole > 0, part / np.where(whole > 0, whole, 1), empty)[()]


class Confusion(NamedTuple):
    """The four counts of a confusion matrix, as numbers or as arrays. Positive is distressed.

    Parameters
    ----------
    tp, fn
        The distressed rows that were flagged, and missed.
    fp, tn
        The healthy rows that were flagged, and cleared.
    """

    tp: Any
    fn: Any
    fp: Any
    tn: Any

    @classmethod
    def cells(cls, y: ArrayLike, flagged: ArrayLike) -> Self:
        """For every row, whether it falls in each cell."""
        failed, alarm = np.asarray(y, dtype=bool), np.asarray(flagged, dtype=bool)
        return cls(failed & alarm, failed & ~alarm, ~failed & alarm, ~failed & ~alarm)

    @classmethod
    def of(cls, y: ArrayLike, flagged: ArrayLike) -> Self:
        """Count the cells. Rows run along the last axis of `flagged`."""
        return cls(*(cell.sum(axis=-1) for cell in cls.cells(y, flagged)))

    @property
    def accuracy(self) -> Any:
        """The share of all firms classed correctly."""
        return _share(self.tp + self.tn, sum(self))

    @property
    def sensitivity(self) -> Any:
        """The share of distressed firms flagged, also called recall or the TP rate."""
        return _share(self.tp, self.tp + self.fn)

    @property
    def specificity(self) -> Any:
        """The share of healthy firms cleared, also called the TN rate."""
        return _share(self.tn, self.tn + self.fp)

    @property
    def balanced_accuracy(self) -> Any:
        """The mean of sensitivity and specificity, which is accuracy with classes of equal size."""
        return (self.sensitivity + self.specificity) / 2

    @property
    def precision(self) -> Any:
        """The share of flagged firms that are distressed; zero if none is flagged."""
        return _share(self.tp, self.tp + self.fp, empty=0)

    @property
    def npv(self) -> Any:
        """The share of cleared firms that are healthy, or the negative predictive value."""
        return _share(self.tn, self.tn + self.fn, empty=0)

    @property
    def f(self) -> Any:
        """The harmonic mean of precision and sensitivity."""
        return _share(2 * self.tp, 2 * self.tp + self.fp + self.fn)

    @property
    def g(self) -> Any:
        """The geometric mean of sensitivity and specificity."""
        return np.sqrt(self.sensitivity * self.specificity)


def measure(name: str, y: ArrayLike, output: ArrayLike, *, share: float = 0.05) -> float:
    """One measure of one model's output on one sample.

    Parameters
    ----------
    name : str
        ``"auc"``, ``"average_precision"`` or ``"recall_at"``, which take scores; a property of
        :class:`Confusion`, which takes flags; or ``"mean"``, which averages any value per row.
    y : array of shape (n_rows,)
        1 for distressed.
    output : array of shape (n_rows,) or (n_runs, n_rows)
        The model's output. With several runs, the measure is averaged over them.
    share : float, default=0.05
        For ``"recall_at"``, the riskiest share of rows that is inspected.

    Examples
    --------
    >>> measure("auc", [0, 0, 1, 1], [0.1, 0.6, 0.4, 0.9])
    0.75
    """
    everyone_once = np.ones((1, 1), dtype=np.uint8)
    firm = np.zeros(np.size(y), dtype=np.intp)
    return float(measure_resamples(name, y, output, everyone_once, firm, share=share)[0])


def as_measured(
    name: str, y: np.ndarray, score: np.ndarray, flagged: np.ndarray
) -> tuple[str, np.ndarray]:
    """The name and output that :func:`measure` needs for a measure of a model."""
    if name in RANKING_MEASURES or name == "mean":
        return name, score
    if name == "brier":
        return "mean", (score - y) ** 2
    if name in (*FLAG_MEASURES, "npv"):
        return name, flagged
    known = ", ".join((*MEASURES, "npv", "recall_at", *LOSSES))
    raise DistressError(f"Unknown measure {name!r}. Choose from: {known}.")


def measure_resamples(
    name: str, y: ArrayLike, output: ArrayLike, counts: np.ndarray, firm: np.ndarray, share: float
) -> np.ndarray:
    """:func:`measure` for each resample r, in which row i occurs ``counts[firm[i], r]`` times."""
    failed, runs = np.asarray(y, dtype=bool), np.atleast_2d(output)
    if runs.shape[1] != len(failed) or not np.isfinite(runs).all():
        raise ValueError("A model's output must hold one finite value for each row.")
    if name in RANKING_MEASURES:
        inspected = np.full((1, len(failed)), name == "recall_at")
        budget = share * _totals(inspected, counts, firm)[0]
        values = []
        for run in runs.astype(float):
            order = np.argsort(-run)
            ends = _group_ends(run[order], failed[order])
            sums = _walk_ranking(ends, failed[order], firm[order], counts, budget)
            values.append(sums[RANKING_MEASURES.index(name)])
    elif name == "mean":
        totals = _totals(np.vstack([runs.mean(axis=0), np.ones(len(failed))]), counts, firm)
        values = [_share(*totals)]
    else:
        cells = Confusion.cells(failed, runs)
        values = getattr(Confusion(*(_totals(cell, counts, firm) for cell in cells)), name)
    return np.mean(values, axis=0)


def _totals(values: np.ndarray, counts: np.ndarray, firm: np.ndarray) -> np.ndarray:
    """Sum each line of `values` over the rows of each resample."""
    return _add_up(
        np.array([np.bincount(firm, line, len(counts)) for line in values], float), counts
    )


@numba.njit(cache=True)
def _add_up(by_firm: np.ndarray, counts: np.ndarray) -> np.ndarray:
    totals = np.zeros((len(by_firm), counts.shape[1]))
    for firm in range(len(counts)):
        for line in range(len(totals)):
            amount = by_firm[line, firm]
            if amount:
                for r in range(counts.shape[1]):
                    totals[line, r] += amount * counts[firm, r]
    return totals


def _group_ends(score: np.ndarray, failed: np.ndarray) -> np.ndarray:
    """Which of the ranked rows end a group of ties. Between failures, all rows may count as one."""
    last = np.flatnonzero(np.append(score[1:] != score[:-1], True)[: len(score)])
    has_failure = np.diff(failed.cumsum()[last], prepend=0) > 0
    ends = np.zeros(len(score), dtype=bool)
    ends[last] = has_failure | np.append(has_failure[1:], True)
    return ends


@numba.njit(cache=True, error_model="numpy")
def _walk_ranking(
    ends: np.ndarray, failed: np.ndarray, firm: np.ndarray, counts: np.ndarray, budget: np.ndarray
) -> np.ndarray:
    """Walk from the riskiest row down, a group of tied scores at a time, in all resamples."""
    resamples = counts.shape[1]
    # The healthy, then the distressed.
    tied, above = np.zeros((2, resamples), np.int32), np.zeros((2, resamples))
    sums = np.zeros((3, resamples))
    for i in range(len(ends)):
        group, drawn = np.uint64(failed[i]), np.uint64(firm[i])
        for r in range(resamples):
            tied[group, r] += counts[drawn, r]
        if not ends[i]:
            continue
        for r in range(resamples):
            healthy, distressed, seen = tied[0, r], tied[1, r], above[0, r] + above[1, r]
            sums[0, r] += healthy * (above[1, r] + distressed / 2)
            size = max(healthy + distressed, 1)  # with no test, the loop vectorises
            sums[1, r] += distressed * (above[1, r] + distressed) / (seen + size)
            sums[2, r] += distressed * min(1.0, max(0.0, (budget[r] - seen) / size))
            above[0, r] += healthy
            above[1, r] += distressed
            tied[0, r] = tied[1, r] = 0
    for r in range(resamples):
        sums[0, r] /= above[0, r] * above[1, r]
        sums[1, r] /= above[1, r]
        sums[2, r] /= above[1, r]
    return sums
