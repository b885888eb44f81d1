"""Tempered Gibbs sampling of one target's regression models (Zanella & Roberts 2019).

Each step finds every column's conditional probability of being in the model, adds those to the averages, and
flips one column, favouring flips that the data favour. A member that leaves is at once replaced by itself or by
a rival, so correlated regulators trade places freely.
"""

from dataclasses import dataclass

import numpy as np

from priornet.runtime.jit import inline, kernel, uniform

MOST_MEMBERS = 48
TINY = 1e-100
"""Keeps powers clear of denormal numbers, and caps a Bayes factor where it is long decisive."""
BLOCK = 128
LONGEST_WALK = 20_000
"""In steps. The rounding errors of the updates add up, so more steps are taken in several walks."""
_NO_MEMBERS = np.full(MOST_MEMBERS + 1, -1)


@dataclass(frozen=True)
class Candidates:
    """The columns that a model may hold. Lengths and products are those left by the covariates in every model."""

    gram: np.ndarray
    """The products of the first columns with all. Those of the others are computed as they are needed."""
    columns: np.ndarray
    by_row: np.ndarray
    """The columns and their transpose. Neither is read if `gram` is whole."""
    forced: np.ndarray
    """The columns' products with an orthonormal basis of those covariates."""
    squares: np.ndarray
    products: np.ndarray
    """With the response."""
    ridge: np.ndarray
    """Each coefficient's prior precision."""
    odds: np.ndarray
    rivals: np.ndarray
    """Each column's successor in a ring of columns of which a model holds at most one."""


def sample_models(
    among: Candidates, rss: float, freedom: int, steps: int, random: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Averages (3, columns), and how often each column was due to flip. `rss` is the response's squared length.

    The averages are the probability of being in; of being out with all rivals; and the coefficient.
    """
    count = len(among.odds)
    sums, weight, walks = np.zeros((4, count)), 0.0, -(-steps // LONGEST_WALK)
    # numba takes longer to compile the making of arrays than all the rest.
    for _ in range(walks):
        weight += _walk(
            among.gram,
            among.columns,
            among.by_row,
            among.forced,
            among.squares.copy(),
            among.products.copy(),
            among.ridge,
            among.odds,
            among.odds.copy(),
            among.rivals,
            rss,
            freedom,
            steps // walks,
            random,
            _NO_MEMBERS.copy(),
            np.empty((MOST_MEMBERS + 1, MOST_MEMBERS)),
            np.empty((MOST_MEMBERS, count)),
            np.empty((5, count)),
            np.empty((1, count), np.float32),
            sums,
        )
    return sums[:3] / weight, sums[3]


@inline
def _power(base: np.ndarray, exponent: int, result: np.ndarray) -> None:
    """By squaring, four bits to a pass, which compiles to SIMD as exp and log do not."""
    shift = 0
    while exponent >> shift > 15:
        shift += 4
    for i in range(len(base)):
        result[i] = 1.0
    while shift >= 0:
        bits = exponent >> shift
        for i in range(len(base)):
            value, factor = result[i], base[i]
            value *= value * (factor if bits & 8 else 1.0)
            value *= value * (factor if bits & 4 else 1.0)
            value *= value * (factor if bits & 2 else 1.0)
            result[i] = value * value * (factor if bits & 1 else 1.0)
        shift -= 4


@kernel
def multiply(vectors: np.ndarray, by_row: np.ndarray, result: np.ndarray) -> None:
    """A few vectors' products with all columns in one pass, where BLAS would first copy the columns."""
    rows, count = by_row.shape
    for v in range(len(vectors)):
        for i in range(count):
            result[v, i] = 0
    for k in range(0, rows - 3, 4):
        one, two, three, four = by_row[k], by_row[k + 1], by_row[k + 2], by_row[k + 3]
        for v in range(len(vectors)):
            a, b, c, d = vectors[v, k], vectors[v, k + 1], vectors[v, k + 2], vectors[v, k + 3]
            for i in range(count):
                result[v, i] += a * one[i] + b * two[i] + c * three[i] + d * four[i]
    for k in range(rows - rows % 4, rows):
        for v in range(len(vectors)):
            a = vectors[v, k]
            for i in range(count):
                result[v, i] += a * by_row[k, i]


@inline
def _draw(rates: np.ndarray, left: float) -> int:
    """The first place at which the rates add up to over `left`. Whole blocks are skipped by SIMD."""
    start = 0
    while start + BLOCK < len(rates):
        block, total = rates[start:], 0.0
        for i in range(BLOCK):
            total += block[i]
        if total > left:
            break
        start, left = start + BLOCK, left - total
    for i in range(start, len(rates)):
        left -= rates[i]
        if left < 0:
            return i
    return -1


@kernel
def _walk(
    gram: np.ndarray,
    columns: np.ndarray,
    by_row: np.ndarray,
    forced: np.ndarray,
    squares: np.ndarray,
    products: np.ndarray,
    ridge: np.ndarray,
    prior_odds: np.ndarray,
    odds: np.ndarray,
    rivals: np.ndarray,
    rss: float,
    freedom: int,
    steps: int,
    random: np.ndarray,
    members: np.ndarray,
    covariance: np.ndarray,
    rows: np.ndarray,
    scratch: np.ndarray,
    spare: np.ndarray,
    sums: np.ndarray,
) -> float:
    """Adds to `sums`, and returns the total weight of the steps."""
    count, size, total_weight = len(products), 0, 0.0
    base, width, slope, against, rates = scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    in_favour, direction, loadings = base, width, covariance[MOST_MEMBERS]
    explore, least_base = 1.0 / count, TINY ** (2.0 / (freedom + 1))

    for step in range(steps):
        # A column's Bayes factor is 1 / sqrt(width x base ** freedom).
        for i in range(count):
            precision = ridge[i] + (squares[i] if squares[i] > 0.0 else 0.0)
            scale = 1.0 / (precision * ridge[i] * rss)
            left = 1.0 - products[i] * products[i] * ridge[i] * scale
            slope[i] = products[i] * ridge[i] * rss * scale
            base[i] = left if left > least_base else least_base
            width[i] = precision * precision * rss * scale
        for k in range(size):
            i = members[k]
            slope[i] = products[i] / ridge[i]
            left = rss / (rss + slope[i] * slope[i] / covariance[k, k])
            base[i] = left if left > least_base else least_base
            width[i] = 1.0 / (ridge[i] * covariance[k, k])
        _power(base, freedom >> 1, against)
        for i in range(count if freedom & 1 else 0):
            width[i] *= base[i]
        total = 0.0
        for i in range(count):
            out = against[i] * np.sqrt(width[i])
            either = odds[i] + out
            scale = 1.0 / (either * out) if odds[i] > 0.0 else 0.0
            in_favour[i], against[i] = odds[i] * out * scale, out * out * scale
            rates[i] = (in_favour[i] + explore) * either * either * scale
        for i in range(count if size == MOST_MEMBERS else 0):
            rates[i] = 0.0
        for k in range(size):
            rates[members[k]] = 1.0 + explore / in_favour[members[k]]
        for i in range(count):
            total += rates[i]
        share = 1.0 / total
        weight = share if step >= steps // 10 else 0.0
        total_weight += weight
        for i in range(count):
            sums[0, i] += weight * in_favour[i]
            sums[1, i] += weight * against[i]
            sums[2, i] += weight * in_favour[i] * slope[i]
            sums[3, i] += share * rates[i]

        chosen, place = _draw(rates, uniform(random) * total), 0
        if chosen < 0:  # by rounding error
            continue
        while place < size and members[place] != chosen:
            place += 1
        leaves = place < size
        if leaves:
            pivot, shift = -1.0 / covariance[place, place], products[chosen] / ridge[chosen]
            for k in range(size):
                loadings[k] = -covariance[place, k]
        else:
            shift = products[chosen]
            pivot = 1.0 / (ridge[chosen] + (squares[chosen] if squares[chosen] > 0.0 else 0.0))
            if members[size] != chosen:  # or it has just left, and its row is still there
                if chosen >= len(gram):
                    multiply(columns[chosen : chosen + 1], by_row, spare)
                raw = gram[chosen] if chosen < len(gram) else spare[0]
                for i in range(count):
                    rows[size, i] = raw[i]
                for k in range(len(forced)):
                    weight = forced[k, chosen]
                    for i in range(count):
                        rows[size, i] -= weight * forced[k, i]
            for k in range(size):
                loadings[k] = 0.0
                for m in range(size):
                    loadings[k] += covariance[k, m] * rows[size, members[m]]
        # Entering and leaving are the same update of rank one, with opposite signs.
        for i in range(count):
            entering = rows[place, i]
            direction[i] = 0.0 if leaves else entering
        for k in range(size):
            weight = loadings[k]
            for i in range(count):
                direction[i] -= weight * rows[k, i]
            for m in range(size):
                covariance[k, m] += weight * loadings[m] * pivot
        for i in range(count):
            squares[i] -= direction[i] * direction[i] * pivot
            products[i] -= direction[i] * shift * pivot
        rss -= shift * shift * pivot
        rss = rss if rss > TINY else TINY
        if leaves:
            size -= 1
            members[place], members[size] = members[size], chosen
            for i in range(count if place < size else 0):
                rows[place, i], rows[size, i] = rows[size, i], rows[place, i]
            for k in range(size + 1):
                covariance[place, k] = covariance[size, k]
            for k in range(size + 1):
                covariance[k, place] = covariance[k, size]
        else:
            for k in range(size):
                covariance[k, size] = covariance[size, k] = -loadings[k] * pivot
            covariance[size, size], members[size], size = pivot, chosen, size + 1
        rival = rivals[chosen]
        while rival != chosen:
            odds[rival], rival = prior_odds[rival] if leaves else 0.0, rivals[rival]
    return total_weight
