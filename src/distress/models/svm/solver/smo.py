"""Sequential minimal optimisation, with the pair chosen as by Fan, Chen and Lin (2005).

The decision value is f(x) = b + sum of beta[i] * kernel(x, x[i]). Each beta lies between zero and
its row's label times its bound, and the betas sum to zero. Call y[i] - (f(x[i]) - b) row i's
residual. The solution is reached when no row whose beta can rise has a larger residual than a row
whose beta can fall. Until then, we move weight from one such row to the other.
"""

import numpy as np

from distress.arithmetic import compiled

from .kernel import kernel_row, kernel_sums, own_kernel, tiled
from .lanes import WIDTH

KERNEL_HASH = "70581dc5e268"
# Added to a residual to rule its row out. Unlike a test, this lets a loop vectorise. It also rules
# out the padding beyond the last row, so it must dwarf every residual, or the solver would write
# outside its arrays. A residual cannot outgrow the sum of the bounds times the kernel, hence the
# limit on their product.
BARRED = np.float32(1e36)
LARGEST_BOUND = 1e18
FLATTEST = 1e-12
SMALL_CACHE, LARGE_CACHE = 16 * 2**20, 256 * 2**20  # bytes
# Steps for each row: on the whole problem, and then on each part of it.
STEPS_ON_ALL, STEPS_ON_PART = 2, 30


def solve(
    points: np.ndarray, kind: int, y: np.ndarray, bound: np.ndarray, tol: float, max_steps: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """The betas, their residuals, and the number of steps, which is `max_steps` if it gave up.

    A long search is spent on a few rows near the margin. So it goes on among the rows that could
    still move, and the others are brought up to date now and then. libsvm calls this shrinking.
    """
    beta, limit, allowed = np.zeros(len(y)), y * bound, min(max_steps, STEPS_ON_ALL * len(y))
    residual, steps = descend(points, kind, limit, beta, y, _empty_cache(points), tol, allowed)
    if steps < allowed:
        return beta, residual, steps
    tiles, low, high = tiled(points), np.minimum(limit, 0), np.maximum(limit, 0)
    while steps < max_steps:
        rises, falls = beta < high, beta > low
        top, bottom = residual[rises].max(), residual[falls].min()
        if top - bottom < tol:
            break
        rows = np.flatnonzero(rises & (residual >= bottom) | falls & (residual <= top))
        part, moved, known = points[rows], beta[rows], residual[rows].astype(float)
        allowed = min(max_steps - steps, STEPS_ON_PART * max(len(rows), WIDTH))
        _, more = descend(part, kind, limit[rows], moved, known, _empty_cache(part), tol, allowed)
        change, beta[rows], steps = moved - beta[rows], moved, steps + max(more, 1)
        sums = kernel_sums(tiles, part[change != 0], change[change != 0], kind)
        residual -= sums[: len(beta)]
    return beta, residual, steps


@compiled
def descend(
    points: np.ndarray,
    kind: int,
    limit: np.ndarray,
    beta: np.ndarray,
    start: np.ndarray,
    cache: np.ndarray,
    tol: float,
    max_steps: int,
) -> tuple[np.ndarray, int]:
    """Improve `beta` in place, given its residuals in `start`. `limit` is label times bound."""
    n, tiles, width, real = len(beta), tiled(points), cache.shape[1], points.dtype.type
    low, high, residual = np.zeros(n), np.zeros(n), np.zeros(width, real)
    no_rise, no_fall = np.full(width, BARRED, real), np.full(width, BARRED, real)
    own, half_own = own_kernel(points, kind), np.zeros(width, real)
    for k in range(n):
        half_own[k] = own[k] / 2
        low[k], high[k], residual[k] = min(limit[k], 0), max(limit[k], 0), start[k]
        no_rise[k], no_fall[k] = BARRED * (beta[k] >= high[k]), BARRED * (beta[k] <= low[k])
    slot, owner, hand = np.full(n, -1), np.full(len(cache), -1), np.full(1, -1)
    places = np.int32(1)
    while places < width - 1:
        places = np.int32(2 * places + 1)

    def row(k: np.intp, in_use: np.intp) -> np.ndarray:
        if slot[k] < 0:
            _assign_slot(k, in_use, slot, owner, hand, no_rise, no_fall)
            kernel_row(tiles, points, k, kind, cache[slot[k]])
        return cache[slot[k]]

    i, steps = _highest(residual, no_rise), 0
    while steps < max_steps:
        # Row i wants most to rise. Its partner j is the row that promises the largest gain.
        kernel_i, top, half_i = row(i, i), residual[i], half_own[i]
        best = steepest = np.int32(0)
        for k in range(width):
            slope = max(top - residual[k] - no_fall[k], real(0))
            gain = slope * slope / max(half_i + half_own[k] - kernel_i[k], real(FLATTEST))
            best = max(best, _ranked(gain, k, places))
            steepest = max(steepest, _ranked(slope, 0, 0))
        j, gap = np.intp(best & places), np.int32(steepest).view(np.float32)
        if gap < tol:
            i = _highest(residual, no_rise)  # ranks are rounded, so make sure of the highest
            if residual[i] <= top:
                break
            continue

        # Go to the best point on the line, or as far as the bounds allow.
        kernel_j, up, down = row(j, i), high[i] - beta[i], beta[j] - low[j]
        bend = kernel_i[i] + kernel_j[j] - 2 * np.float64(kernel_i[j])
        size = min((top - residual[j]) / max(bend, FLATTEST), up, down)
        beta[i] = high[i] if size == up else beta[i] + size
        beta[j] = low[j] if size == down else beta[j] - size
        for m in (i, j):
            no_rise[m], no_fall[m] = BARRED * (beta[m] >= high[m]), BARRED * (beta[m] <= low[m])

        # Update every residual, and find the next i on the way.
        move, best = real(size), np.int32(0)
        floor = residual[j] - move * (kernel_i[j] - kernel_j[j]) - gap
        for k in range(width):
            residual[k] -= move * (kernel_i[k] - kernel_j[k])
            best = max(best, _ranked(residual[k] - floor - no_rise[k], k, places))
        i, steps = np.intp(best & places), steps + 1
    return residual[:n], steps


@compiled
def _ranked(value: float, place: int, places: np.int32 | int) -> np.int32:
    """An integer that sorts as a positive `value` does, with `place` in its last bits.

    The maximum of these gives the best value and its place at once, and vectorises.
    """
    return np.int32(np.float32(value).view(np.int32) & ~places | place)


@compiled
def _highest(residual: np.ndarray, no_rise: np.ndarray) -> np.intp:
    """The row with the largest residual among those that can rise."""
    best = 0
    for k in range(len(residual)):
        if residual[k] - no_rise[k] > residual[best] - no_rise[best]:
            best = k
    return np.intp(best)


@compiled
def _assign_slot(
    row: np.intp,
    in_use: np.intp,
    slot: np.ndarray,
    owner: np.ndarray,
    hand: np.ndarray,
    no_rise: np.ndarray,
    no_fall: np.ndarray,
) -> None:
    """Give `row` a line of the cache. Rows at a bound are seldom needed again, so they go first."""
    for _ in range(16):
        hand[0] = (hand[0] + 1) % len(owner)
        held = owner[hand[0]]
        if held < 0 or no_rise[held] + no_fall[held] > 0:
            break
    if owner[hand[0]] == in_use:
        hand[0] = (hand[0] + 1) % len(owner)
    if owner[hand[0]] >= 0:
        slot[owner[hand[0]]] = -1
    owner[hand[0]], slot[row] = row, hand[0]


def _empty_cache(points: np.ndarray) -> np.ndarray:
    """Room for about a quarter of the kernel's rows; more costs more to touch than it saves."""
    width = len(points) + -len(points) % WIDTH
    line = width * points.itemsize
    size = min(max(line * len(points) // 4, SMALL_CACHE), LARGE_CACHE)
    return np.empty((max(2, min(len(points), size // line)), width), points.dtype)
