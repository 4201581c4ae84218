"""Drawing one bag of rows, and balancing its classes."""

from typing import Literal, NamedTuple

import numpy as np

from .smote import WeightedSmote

Sampler = Literal["none", "over", "under", "smote"]


class Bag(NamedTuple):
    """Training rows, each with the number of times that it was drawn."""

    X: np.ndarray
    y: np.ndarray
    counts: np.ndarray


def draw_bag(
    X: np.ndarray, y: np.ndarray, sampler: Sampler, *, k_neighbors: int = 5, seed: int
) -> Bag:
    """Bootstrap each class, then even the classes out with `sampler`.

    SMOTE uses fewer neighbours if the rarer class has too few rows, and copies a lone row.
    """
    rng = np.random.default_rng(seed)
    classes = (np.flatnonzero(y == label) for label in (1, 0))
    few, many = sorted((rng.choice(rows, len(rows)) for rows in classes), key=len)
    lack, made = len(many) - len(few), X[:0]
    if sampler == "under":
        many = many[: len(few)]
    elif sampler == "over":
        few = np.append(few, rng.choice(few, lack))
    elif sampler == "smote":
        made = WeightedSmote(X[few], k_neighbors).sample(lack, np.ones(len(few)), rng)
    counts = np.bincount(np.append(few, many))
    rows = np.flatnonzero(counts)
    return Bag(
        np.concatenate([X[rows], made]),
        np.concatenate([y[rows], np.full(len(made), y[few[0]])]),
        np.concatenate([counts[rows], np.ones(len(made), int)]),
    )
