"""Newton's method for a convex loss with a few parameters."""

from collections.abc import Callable

import numpy as np

MOST_STEPS = 100


def minimise(
    loss: Callable[[np.ndarray], float],
    derivatives: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
    start: np.ndarray,
    lowest: float | np.ndarray = -np.inf,
) -> tuple[np.ndarray, float]:
    """The best point that is nowhere below `lowest`, and its loss.

    `derivatives` gives the gradient and the Hessian. scikit-learn has neither a probit nor bounds,
    and SciPy's general methods take ten times as long.
    """
    point, height = start, loss(start)
    for _ in range(MOST_STEPS):
        gradient, hessian = derivatives(point)
        free, step = (point > lowest) | (gradient < 0), np.zeros(len(point))
        step[free] = np.linalg.solve(hessian[free][:, free], gradient[free])
        promised = gradient @ step
        while (lower := loss(moved := np.maximum(point - step, lowest))) > height + 1e-9:
            step /= 2
        point, height = moved, lower
        if promised < 1e-6:
            break
    return point, height
