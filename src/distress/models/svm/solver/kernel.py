"""The kernels, computed when needed and never stored whole.

Rows are rescaled to points x and z whose kernel is x·z, its cube, or 2 ** -(|x - z|² / 2). The
last column of a point holds |x|² / 2, so that the distance too comes from x·z, in half the time.
That cancels for points far from the origin, so double precision takes the differences instead.

The points lie in tiles, one in each lane. Each has its own running sums, so the width of the
processor's vectors changes no order of addition, and no bit of the result.
"""

import math
from typing import Any

import numba
import numpy as np

from distress.arithmetic import LN2, compiled

from .lanes import WIDTH, Lanes, every, halved, less_whole, lesser, load, multiply_add, store

# Numba recompiles a function only when its own file changes. A test keeps this, and the one in
# `smo`, equal to the hash of the files whose code is compiled into them.
LANES_HASH = "ce45354fbdf5"
LINEAR, CUBIC, RBF = range(3)
# Single-precision sums move to double precision after this many terms.
TERMS_AT_ONCE = 32
# Polynomials for 2 ** -f between 0 and 1, highest power first. The one for single precision
# interpolates at Chebyshev's points.
SINGLE = tuple(np.array([-0.0010036305, 0.009344231, -0.05540856, 0.24021469, -0.69314694, 1], "f"))
DOUBLE = tuple(math.prod([-LN2] * power) / math.factorial(power) for power in range(17, -1, -1))

# Lanes would otherwise go through memory, to a call and back.
inlined = numba.njit(forceinline=True, error_model="numpy")


def plain(X: np.ndarray) -> np.ndarray:
    """`X`, copied if it is read-only or stored by column: numba would compile again for those."""
    return X if X.flags.carray else X.copy()


@compiled
def rescaled(X: np.ndarray, origin: np.ndarray, scale: np.ndarray, like: np.ndarray) -> np.ndarray:
    """The rows as points, in the precision of `like`: shifted, scaled, then rounded."""
    points = np.empty((len(X), X.shape[1] + 1), like.dtype)
    for i in range(len(X)):
        squares = 0.0
        for column in range(X.shape[1]):
            points[i, column] = (X[i, column] - origin[column]) * scale[column]
            squares += np.float64(points[i, column]) * np.float64(points[i, column])
        points[i, -1] = squares / 2
    return points


@compiled
def tiled(points: np.ndarray) -> np.ndarray:
    """The points in tiles. Each tile holds its first column, then its second, and so on."""
    tiles = np.zeros((-(-len(points) // WIDTH), points.shape[1], WIDTH), points.dtype)
    for i in range(len(points)):
        for column in range(points.shape[1]):
            tiles[i // WIDTH, column, i % WIDTH] = points[i, column]
    return tiles


@compiled
def own_kernel(points: np.ndarray, kind: int) -> np.ndarray:
    """The kernel between each point and itself."""
    own = np.ones(len(points), points.dtype)
    for i in range(len(points) * (kind != RBF)):
        dot = 2 * points[i, -1]
        own[i] = dot if kind == LINEAR else dot * dot * dot
    return own


@inlined
def _half_to_the(power: Lanes, series: tuple[Any, ...], most: Any) -> Lanes:
    """2 ** -power. Beyond `most`, the result would near the subnormal numbers, which are slow."""
    power = lesser(power, every(most))
    fraction, total = less_whole(power, power), every(series[0])
    for term in series[1:]:
        total = multiply_add(total, fraction, every(term))
    return halved(total, power)


@inlined
def _kernel(tiles: np.ndarray, t: int, points: np.ndarray, z: Any, kind: int) -> Lanes:
    """Between each point of tile `t` and point `z`."""
    columns, number = points.shape[1] - 1, points[z, 0]
    first, total = t * (columns + 1) * WIDTH, every(points.dtype.type(0))
    if isinstance(number, np.float32):  # only the RBF kernel is ever in single precision
        total = load(tiles, first + columns * WIDTH) + every(points[z, columns])
        for c in range(columns):
            total = multiply_add(load(tiles, first + c * WIDTH), every(-points[z, c]), total)
        return _half_to_the(total, SINGLE, np.float32(60))
    if kind == RBF:
        for c in range(columns):
            gap = load(tiles, first + c * WIDTH) - every(points[z, c])
            total = multiply_add(gap, gap, total)
        return _half_to_the(total * every(0.5), DOUBLE, 900.0)
    for c in range(columns):
        total = multiply_add(load(tiles, first + c * WIDTH), every(points[z, c]), total)
    return total if kind == LINEAR else total * total * total


@compiled
def kernel_row(
    tiles: np.ndarray, points: np.ndarray, z: np.intp, kind: int, row: np.ndarray
) -> None:
    """Write the kernel between point `z` and every point in the tiles into `row`."""
    for t in range(len(tiles)):
        store(row, t * WIDTH, _kernel(tiles, t, points, z, kind))


@compiled
def kernel_sums(
    tiles: np.ndarray, points: np.ndarray, weights: np.ndarray, kind: int
) -> np.ndarray:
    """For each x in the tiles, the sum over the points z of weight(z) * kernel(x, z)."""
    sums, part, real = np.zeros((len(tiles), WIDTH)), np.empty(WIDTH, tiles.dtype), tiles.dtype.type
    for start in range(0, len(points), TERMS_AT_ONCE):
        for t in range(len(tiles)):
            total = every(real(0))
            for z in range(start, min(start + TERMS_AT_ONCE, len(points))):
                kernel = _kernel(tiles, t, points, z, kind)
                total = multiply_add(every(real(weights[z])), kernel, total)
            store(part, 0, total)
            for k in range(WIDTH):
                sums[t, k] += part[k]
    return sums.ravel()
