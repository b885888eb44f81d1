"""Branch and bound over the subsets of one window of candidates.

A model scores `rows * log(rss) + sum(costs)`, lower is better. Subsets are bit masks. At each node some
candidates are in the model, some are dropped and the rest are free. The search follows two regressions: the one
on those in the model scores every subset with one more candidate, and the one on all but the dropped bounds the
fit of any larger subset.
"""

import numpy as np

from priornet.regression.least_squares import COLLINEAR, SMALLEST_RSS, fit, sweep
from priornet.runtime.jit import inner, kernel, lowest_bit

MATRIX, STEP, SLOPE, VARIANCE = range(4)
GAVE_UP = -1
BLOCK = 32
"""Rows are padded to a multiple of this, and indexed without sign, so that their loops compile to SIMD."""
RIDGE = 1e-8
"""Makes a collinear window invertible. Only the bounds use it, not the fits."""


@kernel
def stepwise_score(gram: np.ndarray, costs: np.ndarray, rows: int, largest: int) -> float:
    """The score of a good model, to bound the search from its start."""
    width = len(costs)
    matrix = gram.copy()
    score, size = rows * np.log(max(matrix[width, width], SMALLEST_RSS)), 0
    spent = 0.0
    while True:
        choice, choice_cost = -1, 0.0
        for i in range(width):
            inside = matrix[i, i] < -COLLINEAR
            if inside or (matrix[i, i] >= COLLINEAR and size < largest):
                rss = matrix[width, width] - matrix[i, width] ** 2 / matrix[i, i]
                cost = -costs[i] if inside else costs[i]
                trial = rows * np.log(max(rss, SMALLEST_RSS)) + spent + cost
                if trial < score - 1e-3:
                    score, choice, choice_cost = trial, i, cost
        if choice < 0:
            return score
        size += 1 if matrix[choice, choice] > 0 else -1
        spent += choice_cost
        sweep(matrix, choice)


@inner
def _members(mask: int, width: int, members: np.ndarray) -> int:
    size = 0
    for i in range(width):
        if mask >> i & 1:
            members[size] = i
            size += 1
    return size


@inner
def _start(gram: np.ndarray, lanes: int) -> tuple[np.ndarray, np.ndarray, float]:
    """The two paths of the search, at the empty and at the full model, and the full model's fit."""
    width = len(gram) - 1
    full, allowance = gram.copy(), 0.0
    for i in range(width):
        if full[i, i] < COLLINEAR:
            full, allowance = gram.copy(), 100 * RIDGE  # for what the ridge adds to a fit
            for j in range(width):
                full[j, j] += RIDGE
            for j in range(width):
                sweep(full, j)
            break
        sweep(full, i)
    adding, dropping = np.zeros((2, 4, lanes + 4, lanes))
    for i in range(width):
        adding[SLOPE, 0, i], adding[VARIANCE, 0, i] = gram[i, width], gram[i, i]
        dropping[SLOPE, 0, i], dropping[VARIANCE, 0, i] = full[i, width], -full[i, i]
        for j in range(width):
            adding[MATRIX, i, j], dropping[MATRIX, i, j] = gram[i, j], -full[i, j]
    return adding, dropping, full[width, width] - allowance


@inner
def _advance(path: np.ndarray, level: int, candidate: int, row: np.ndarray) -> None:
    """Eliminate a candidate from a path's level, giving the next. `row` is zero before and after.

    Adding a candidate eliminates it from the correlations, and dropping it from their inverse. Either way the
    fit changes by slope ** 2 / variance. Only the one row that is needed is rebuilt, from the earlier steps.
    """
    here, pivot, lanes = np.uint64(level), np.uint64(candidate), len(row)
    for first in range(0, level, 4):
        a, b, c, d = np.uint64(first), np.uint64(first + 1), np.uint64(first + 2), np.uint64(first + 3)
        wa, wb = path[STEP, a, pivot], path[STEP, b, pivot] * (b < here)
        wc, wd = path[STEP, c, pivot] * (c < here), path[STEP, d, pivot] * (d < here)
        for i in range(lanes):
            row[i] += (
                wa * path[STEP, a, i] + wb * path[STEP, b, i] + wc * path[STEP, c, i] + wd * path[STEP, d, i]
            )
    scale = 1 / np.sqrt(path[VARIANCE, here, pivot])
    shift, below = path[SLOPE, here, pivot] * scale, np.uint64(level + 1)
    for i in range(lanes):
        step = (path[MATRIX, pivot, i] - row[i]) * scale
        row[i], path[STEP, here, i] = 0.0, step
        path[SLOPE, below, i] = path[SLOPE, here, i] - step * shift
        path[VARIANCE, below, i] = path[VARIANCE, here, i] - step * step


@kernel
def search(
    gram: np.ndarray, factors: np.ndarray, ceilings: np.ndarray, nbest: int, slack: float, nodes: int
) -> np.ndarray:
    """The non-empty subsets whose loss, `rss * product(factors)`, is under the ceiling for their size.

    The ceilings sink together until none is more than `slack` times a loss found under it. Unless `nbest` is
    0, only that many subsets of each size are kept. A search that needs more than `nodes` gives [GAVE_UP].
    """
    width = len(factors)
    lanes = -(-width // BLOCK) * BLOCK
    adding, dropping, full_rss = _start(gram, lanes)
    limits, reach = ceilings.copy(), np.zeros(width + 3)  # reach: the loosest limit from each size up
    lowest = np.full((width + 1, max(nbest, 1)), np.inf)
    _tighten(limits, reach, ceilings, np.inf)
    found = [(0, 0, 0.0) for _ in range(0)]
    row, padded, gains = np.zeros(lanes), np.ones(lanes), np.empty((lanes + 1, lanes), np.float32)
    keys = gains.view(np.int32)  # positive floats order as their bits do
    least = 1.0  # the least that the factors can come to below a node
    cheapest = np.full(65, np.inf)  # the least that one more candidate, from each on, adds to that
    for i in range(width - 1, -1, -1):
        padded[i], least = factors[i], least * min(factors[i], 1.0)
        cheapest[i] = min(cheapest[i + 1], max(factors[i], 1.0))
    stack = [(0, 0, 0, 0, 0.0, 0.0, 0.0, 0.0)] * (width + 1)

    size = drops = mask = 0
    free, rss, bound, factor = (1 << width) - 1, gram[width, width], full_rss, 1.0
    pending = -1  # a drop that is carried out only if its branch proves worth a visit
    for _ in range(nodes):
        here, limit, hits = np.uint64(size), limits[size + 1] / factor, 0
        for i in range(lanes):
            slope, variance = adding[SLOPE, here, i], adding[VARIANCE, here, i]
            hits |= int((rss * variance - slope * slope) * padded[i] < limit * variance) << i
        hits &= free
        for i in range(width if hits else 0):
            if hits >> i & 1 and adding[VARIANCE, here, i] >= COLLINEAR:
                fitted = max(rss - adding[SLOPE, here, i] ** 2 / adding[VARIANCE, here, i], SMALLEST_RSS)
                loss = fitted * factor * factors[i]
                if loss < limits[size + 1]:
                    found.append((mask | 1 << i, size + 1, loss))
                    if nbest:
                        limits[size + 1] = min(limits[size + 1], _enter(lowest, size + 1, loss))
                    _tighten(limits, reach, ceilings, loss * slack / ceilings[size + 1])

        while True:
            two_more = cheapest[lowest_bit(free)] * cheapest[lowest_bit(free & (free - 1))]
            if max(bound, SMALLEST_RSS) * least * two_more < reach[np.uint64(size + 2)]:
                # Branch on the candidate that costs most to drop: the branch without it ends soonest.
                level, best = np.uint64(drops), np.int32(0)
                if pending >= 0:
                    _advance(dropping, drops - 1, pending, row)
                if pending >= 0 or not (drops or size):
                    for i in range(lanes):
                        gains[level, i] = np.float32(dropping[SLOPE, level, i] ** 2) / np.float32(
                            dropping[VARIANCE, level, i]
                        )
                    pending = -1
                for i in range(lanes):
                    best = max(best, np.int32((keys[level, i] & 0x7FFFFFC0 | i) * (free >> i & 1)))
                choice = int(np.int64(best & 63))
                free &= ~(1 << choice)
                stack[size] = choice, drops, mask, free, rss, bound, factor, least
                size += 1
                if adding[VARIANCE, size - 1, choice] >= COLLINEAR:
                    break
            if not size:
                return np.array([mask for mask, size, loss in found if loss <= limits[size]], np.int64)
            size -= 1
            choice, drops, mask, free, rss, bound, factor, least = stack[size]
            bound += dropping[SLOPE, drops, choice] ** 2 / dropping[VARIANCE, drops, choice]
            drops, pending = drops + 1, choice
        rss -= adding[SLOPE, size - 1, choice] ** 2 / adding[VARIANCE, size - 1, choice]
        _advance(adding, size - 1, choice, row)
        mask, factor, least = mask | 1 << choice, factor * factors[choice], least * max(factors[choice], 1.0)
    return np.full(1, GAVE_UP)


@inner
def _enter(lowest: np.ndarray, size: int, loss: float) -> float:
    """Put a loss among the lowest of its size, and return the highest of those."""
    place = lowest.shape[1] - 1
    while place and lowest[size, place - 1] > loss:
        lowest[size, place] = lowest[size, place - 1]
        place -= 1
    lowest[size, place] = loss
    return lowest[size, -1]


@inner
def _tighten(limits: np.ndarray, reach: np.ndarray, ceilings: np.ndarray, share: float) -> None:
    for size in range(len(limits) - 1, 0, -1):
        limits[size] = min(limits[size], ceilings[size] * min(share, 1.0))
        reach[size] = max(limits[size], reach[size + 1])


@kernel
def fit_models(gram: np.ndarray, masks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each model's residual sum of squares, and its coefficients (models, candidates)."""
    width = len(gram) - 1
    rss, coefficients = np.empty(len(masks)), np.zeros((len(masks), width))
    members, solution, scratch = np.empty(width, np.int64), np.empty(width), np.empty((width, width))
    for model in range(len(masks)):
        size = _members(masks[model], width, members)
        rss[model] = fit(gram, members, size, scratch, solution)
        for k in range(size):
            coefficients[model, members[k]] = solution[k]
    return rss, coefficients
