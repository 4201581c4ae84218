"""Platt's calibration, kept from ever turning a ranking upside down."""

from typing import NamedTuple, Self

import numpy as np
from scipy import special

from .newton import minimise

LEAST_SLOPE = 0.01


class Sigmoid(NamedTuple):
    """Log-odds of distress as a rising, linear function of one or more scores."""

    slopes: np.ndarray
    intercept: float

    @classmethod
    def fit(cls, scores: np.ndarray, y: np.ndarray, weight: np.ndarray | None = None) -> Self:
        """Fit to held-out `scores` of shape (n_rows, n_scores), each on a scale of about one.

        A standard normal prior on the slopes keeps them finite when the classes separate.
        """
        weights = np.ones(len(y)) if weight is None else weight
        inputs, prior = np.vstack([scores.T, np.ones(len(y))]), np.append(np.ones(len(scores.T)), 0)

        def loss(line: np.ndarray) -> float:
            log_odds = line @ inputs
            return (
                -weights @ special.log_expit(np.where(y, log_odds, -log_odds)) + prior @ line**2 / 2
            )

        def derivatives(line: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            risk = special.expit(line @ inputs)
            bend = (inputs * (weights * risk * (1 - risk))) @ inputs.T
            return inputs @ (weights * (risk - y)) + prior * line, bend + np.diag(prior + 1e-12)

        lowest = np.where(prior, LEAST_SLOPE, -np.inf)
        start = np.append(lowest[:-1], special.logit(np.mean(y)))
        best, _ = minimise(loss, derivatives, start, lowest)
        return cls(best[:-1], float(best[-1]))

    def probability(self, scores: np.ndarray) -> np.ndarray:
        """The probability of distress of each row."""
        return special.expit(scores @ self.slopes + self.intercept)
