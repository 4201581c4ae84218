"""Training one machine in as little precision and memory as will give the right answer."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from distress.arithmetic import LN2, compiled
from distress.errors import DistressError

from .kernel import RBF, kernel_sums, own_kernel, plain, rescaled, tiled
from .smo import LARGEST_BOUND, solve

MAX_STEPS = 10_000_000
# Single precision is kept only if its rounding is this many times smaller than the tolerance.
SAFETY = 8
ROUNDING = SAFETY * float(np.finfo(np.float32).eps)
# Beyond this |x|² / 2, a point's kernel is rounded more coarsely, in proportion.
NEAR = 4
SINGLE, DOUBLE = np.empty((0, 0), np.float32), np.empty((0, 0))


class Machine(NamedTuple):
    """A trained support vector machine: the rows that it rests on, and their weights."""

    support: np.ndarray
    beta: np.ndarray
    intercept: float
    kind: int
    origin: np.ndarray
    scale: np.ndarray
    points: np.ndarray
    steps: int

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """The decision value of each row; positive is the class labelled +1."""
        tiles = tiled(rescaled(plain(X), self.origin, self.scale, self.points))
        sums = kernel_sums(tiles, self.points, self.beta, self.kind)
        return sums[: len(X)] + self.intercept


def train(
    X: np.ndarray,
    y: np.ndarray,
    bound: np.ndarray,
    *,
    gamma: float | np.ndarray,
    kind: int = RBF,
    tol: float = 1e-3,
    max_steps: int = MAX_STEPS,
) -> tuple[Machine, np.ndarray]:
    """A machine and its decision values on the rows of `X`.

    `y` holds both -1.0 and +1.0. `bound` is positive: C times the weight of each row.
    `gamma` is one number, or one for each column. The kernel is exp(-gamma |x - z|²) or, for
    another `kind`, gamma x·z or its cube.
    """
    X, is_rbf = plain(X), kind == RBF
    origin = _centre(X) if is_rbf else np.zeros(X.shape[1])
    scale = np.full(X.shape[1], np.sqrt(2 * gamma / LN2 if is_rbf else gamma))
    for single in (True, False) if is_rbf else (False,):
        points = rescaled(X, origin, scale, SINGLE if single else DOUBLE)
        farthest = points[:, -1].max()
        if single and not farthest < NEAR * tol / ROUNDING:
            continue
        largest = 1.0 if is_rbf else max(own_kernel(points, kind).max(), 1.0)
        if not np.isfinite(farthest * largest):
            raise DistressError("The inputs times gamma overflow. Standardise the inputs.")
        # A beta that reached the limit would drown in rounding, and is reported as such below.
        bound = np.minimum(bound, LARGEST_BOUND / largest)
        limit = min(max_steps, 100 * len(X)) if single else max_steps
        beta, residual, steps = solve(points, kind, y, bound, tol, limit)
        if not single or (steps < limit and _rounding(points, beta, steps) < tol):
            break
    if steps == limit:
        message = f"The SVM did not converge in {steps:,} steps. Lower C, or raise tol or max_iter."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    elif not single and np.sqrt((beta * beta).sum()) * np.finfo(float).eps > tol:
        message = "The SVM's weights are so large that their rounding exceeds tol. Lower C."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    support, intercept = np.flatnonzero(beta), _intercept(y, bound, beta, residual)
    machine = Machine(
        support, beta[support], intercept, kind, origin, scale, points.take(support, 0), steps
    )
    return machine, y - residual + intercept


@compiled
def _centre(X: np.ndarray) -> np.ndarray:
    total = np.zeros(X.shape[1])
    for i in range(len(X)):
        for column in range(X.shape[1]):
            total[column] += X[i, column] - X[0, column]  # so that a constant is its own mean
    for column in range(X.shape[1]):
        total[column] = X[0, column] + total[column] / len(X)
    return total


@compiled
def _rounding(points: np.ndarray, beta: np.ndarray, steps: int) -> float:
    """Of a residual in single precision. It adds up like a random walk, over rows and steps."""
    squares = float(steps)
    for k in range(len(beta)):
        term = beta[k] * max(1.0, points[k, -1] / NEAR)
        squares += term * term
    return ROUNDING * np.sqrt(squares)


@compiled
def _intercept(y: np.ndarray, bound: np.ndarray, beta: np.ndarray, residual: np.ndarray) -> float:
    """The mean residual on the margin; with no row on it, the middle of the range left open."""
    total, on_margin, low, high = 0.0, 0, -np.inf, np.inf
    for k in range(len(y)):
        empty, full = y[k] * beta[k] <= 1e-12 * bound[k], y[k] * beta[k] > (1 - 1e-12) * bound[k]
        if not (empty or full):
            total, on_margin = total + residual[k], on_margin + 1
        elif empty == (y[k] > 0):  # this beta can only rise
            low = max(low, residual[k])
        else:
            high = min(high, residual[k])
    if on_margin:
        return total / on_margin
    return high if low == -np.inf else low if high == np.inf else (low + high) / 2
