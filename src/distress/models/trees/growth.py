"""Growing trees on binned rows, as Chen and Guestrin (2016) do.

Each row has a slope and a curvature of the loss. A node's output is minus its rows' total slope
over their total curvature, and a split is chosen by how far it lowers the loss. The two numbers
are rounded to integers and packed into one. So a single addition counts both, and sums are exact.
"""

import math
from typing import NamedTuple

import numpy as np

from distress.arithmetic import compiled, e_to_the

# Numba recompiles a function only when its own file changes, so a test keeps this up to date.
ARITHMETIC_HASH = "88b2cc05f52f"
LOW_BITS = 2**32 - 1
LEAST_GAIN = 1e-6
# The columns of a table of nodes. The right child follows the left one; a leaf has neither.
LEFT, COLUMN, BIN, DEPTH, START, END, TOTAL = range(7)


class Rules(NamedTuple):
    """What limits a tree.

    Attributes
    ----------
    depth, bins : int
    columns : int
        How many are drawn for each split.
    ridge : float
        Added to each node's curvature.
    least : float
        The least curvature of a leaf.
    """

    depth: int
    bins: int
    columns: int
    ridge: float
    least: float


@compiled
def grow(
    codes: np.ndarray,
    rows: np.ndarray,
    slope: np.ndarray,
    curvature: np.ndarray,
    rules: Rules,
    seed: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One tree's nodes, outputs and gains. `rows` is reordered so that each node's are together."""
    packed, units = _packed(rows, slope, curvature)
    most = min(2 ** min(rules.depth + 1, 40), 2 * len(rows) + 1)
    nodes, gains = np.zeros((most, 7), np.int64), np.zeros(most)
    nodes[0, END], nodes[0, TOTAL], count = len(rows), packed.sum(), 1
    # Where every split sees all columns, a child's sums are its parent's less its sibling's.
    columns, inherits = np.arange(codes.shape[1], dtype=np.uint32), rules.columns == codes.shape[1]
    places = min(rules.depth, len(rows)) + 2 if inherits else 1
    sums = np.empty((places, rules.columns, rules.bins), np.int64)
    spare, waiting = np.empty_like(rows), [0]
    if inherits:
        _add_up(codes, rows, packed, columns, sums[0])
    while waiting:
        node = waiting.pop()
        start, end, total = nodes[node, START], nodes[node, END], nodes[node, TOTAL]
        own, depth = sums[len(waiting) * inherits], nodes[node, DEPTH] + 1
        if not inherits:
            if _is_pure(rows[start:end], slope):
                continue
            seed = _shuffle_front(columns, rules.columns, seed)
            _add_up(codes, rows[start:end], packed, columns, own)
        gain, place, first_bin, left = _best_split(own, total, units, rules)
        if not gain > LEAST_GAIN:  # NaN, if no row was drawn
            continue
        middle = start + _divide(codes[:, columns[place]], rows[start:end], first_bin, spare)
        nodes[node, LEFT], nodes[node, COLUMN], nodes[node, BIN] = count, columns[place], first_bin
        for child, first, last, part in (
            (count, start, middle, left),
            (count + 1, middle, end, total - left),
        ):
            nodes[child, DEPTH], nodes[child, TOTAL] = depth, part
            nodes[child, START], nodes[child, END] = first, last
        small = count + (end - middle < middle - start)
        if depth < rules.depth:
            if inherits:
                fewer = sums[len(waiting) + 1]
                _add_up(
                    codes, rows[nodes[small, START] : nodes[small, END]], packed, columns, fewer
                )
                own -= fewer
            waiting.append(2 * count + 1 - small)
            waiting.append(small)
        gains[node], count = gain, count + 2
    outputs = np.zeros(count)
    for node in range(count):
        slopes, curvatures = _unpacked(nodes[node, TOTAL], units)
        outputs[node] = -slopes / max(curvatures + rules.ridge, units[1])
    return nodes[:count], outputs, gains[:count]


@compiled
def logistic_loss(
    log_odds: np.ndarray, y: np.ndarray, weight: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's slope and curvature."""
    slope, curvature = np.empty(len(y)), np.empty(len(y))
    for row in range(len(y)):
        risk = 1 / (1 + e_to_the(-log_odds[row]))
        slope[row], curvature[row] = weight[row] * (risk - y[row]), weight[row] * risk * (1 - risk)
    return slope, curvature


@compiled
def add_leaves(
    totals: np.ndarray, rows: np.ndarray, nodes: np.ndarray, outputs: np.ndarray
) -> None:
    """Add to each row's total the output of its leaf, given `rows` as :func:`grow` left them."""
    for node in range(len(nodes)):
        if not nodes[node, LEFT]:
            for row in rows[nodes[node, START] : nodes[node, END]]:
                totals[row] += outputs[node]


@compiled
def _packed(
    rows: np.ndarray, slope: np.ndarray, curvature: np.ndarray
) -> tuple[np.ndarray, tuple[float, float]]:
    """The slope in the high bits and the curvature in the low ones, and the unit of each."""
    slopes = curvatures = 1e-200
    for row in rows:
        slopes, curvatures = slopes + abs(slope[row]), curvatures + curvature[row]
    # Powers of two keep whole weights exact.
    high, low = math.frexp(slopes)[1] - 30, math.frexp(curvatures)[1] - 30
    per_slope, per_curvature = math.ldexp(1.0, -high), math.ldexp(1.0, -low)
    packed = np.zeros(len(slope), np.int64)
    for row in rows:
        packed[row] = np.int64(np.rint(slope[row] * per_slope)) << 32
        packed[row] += np.int64(np.rint(curvature[row] * per_curvature))
    return packed, (1 / per_slope, 1 / per_curvature)


@compiled
def _unpacked(total: int, units: tuple[float, float]) -> tuple[float, float]:
    return np.int32(total >> 32) * units[0], np.int32(total & LOW_BITS) * units[1]


@compiled
def _add_up(
    codes: np.ndarray, rows: np.ndarray, packed: np.ndarray, columns: np.ndarray, sums: np.ndarray
) -> None:
    """The rows' totals in each bin of the first few `columns`."""
    sums[:] = 0
    if len(sums) == codes.shape[1]:
        for row in rows:
            amount = packed[row]
            for place in range(len(sums)):
                sums[place, codes[row, place]] += amount
    else:
        for row in rows:
            amount = packed[row]
            for place in range(len(sums)):
                sums[place, codes[row, columns[place]]] += amount


@compiled
def _best_split(
    sums: np.ndarray, total: int, units: tuple[float, float], rules: Rules
) -> tuple[float, int, int, int]:
    """Its gain, its line of `sums`, the first bin that goes right, and the total that goes left."""
    slope, curvature = _unpacked(total, units)
    least, ridge = max(rules.least, units[1]), rules.ridge
    before = slope * slope / (curvature + ridge)
    best, found = before, (0, 0, 0)
    for place in range(len(sums)):
        left = 0
        for last in range(sums.shape[1] - 1):
            left += sums[place, last]
            g, h = _unpacked(left, units)
            if min(h, curvature - h) < least:
                continue
            other, on_left, on_right = slope - g, h + ridge, curvature - h + ridge
            above = g * g * on_right + other * other * on_left
            # Dividing only for a new best saves most of the time.
            if above > best * on_left * on_right and above / (on_left * on_right) > best:
                best, found = above / (on_left * on_right), (place, last + 1, left)
    return (best - before, *found)


@compiled
def _divide(code: np.ndarray, rows: np.ndarray, first_bin: int, spare: np.ndarray) -> np.int64:
    """Put the rows below the bin first, and count them. There is no branch to mispredict."""
    left = right = np.uint64(0)
    for row in rows:
        rows[left] = spare[right] = row
        below = np.uint64(code[row] < first_bin)
        left, right = left + below, right + np.uint64(1) - below
    for place in range(right):
        rows[left + place] = spare[place]
    return np.int64(left)


@compiled
def _is_pure(rows: np.ndarray, slope: np.ndarray) -> bool:
    alike = 0
    while alike < len(rows) and (slope[rows[alike]] < 0) == (slope[rows[0]] < 0):
        alike += 1
    return alike == len(rows)


@compiled
def _shuffle_front(columns: np.ndarray, count: int, state: int) -> int:
    """Draw so many columns to the front, by Knuth's linear generator, and give its new state."""
    for place in range(count):
        state = state * 6364136223846793005 + 1442695040888963407
        other = place + (((state >> 32) & LOW_BITS) * (len(columns) - place) >> 32)
        columns[place], columns[other] = columns[other], columns[place]
    return state
