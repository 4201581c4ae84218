"""Folds of whole firms, for a model that cross-validates as it learns."""

import numpy as np
import pandas as pd

from distress.errors import DistressError
from distress.features.panel_keys import Key, firm_ids


def deal_firms(y: np.ndarray, firm: Key, folds: int, rng: np.random.RandomState) -> np.ndarray:
    """Each row's fold. The firms are dealt out like cards, the failing ones first."""
    codes = np.arange(len(y)) if firm is None else pd.factorize(firm_ids(firm, len(y)))[0]
    fails, survives = (np.bincount(codes, weights=y == side) > 0 for side in (1, 0))
    if min(fails.sum(), survives.sum()) < 2:
        raise DistressError("Cross-validation needs more than 1 sample, or firm, in each class.")
    # Firms with rows of both classes come between the others, so each class's are in one run.
    order = np.lexsort([rng.permutation(len(fails)), survives.astype(int) - fails])
    return np.argsort(order)[codes] % folds
