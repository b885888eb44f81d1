"""Tempered Gibbs sampling of one target's regression models (Zanella & Roberts 2019).

Each step finds every column's conditional probability of being in the model, adds those to the averages, and
flips one column, favouring flips that the data favour. A member that leaves is at once replaced by itself or by
a rival, so correlated regulators trade places freely.
"""

import numpy as np

from priornet.runtime.jit import inline, kernel, uniform

MOST_MEMBERS = 48
TINY = 1e-100
"""Keeps powers clear of denormal numbers, and caps a Bayes factor where it is long decisive."""


@inline
def _power(base: np.ndarray, exponent: int, result: np.ndarray) -> None:
    """By squaring, which compiles to SIMD as exp and log do not. `base` is used up."""
    for i in range(len(base)):
        result[i] = 1.0
    while exponent:
        odd = exponent & 1
        for i in range(len(base)):
            result[i] = max(result[i] * base[i], TINY) if odd else result[i]
            base[i] = max(base[i] * base[i], TINY)
        exponent >>= 1


@inline
def _products(
    columns: np.ndarray, gram: np.ndarray, forced: np.ndarray, column: int, row: np.ndarray
) -> None:
    """One column's products with all columns, once the forced covariates have been regressed out."""
    for i in range(len(row) if len(gram) else 0):
        row[i] = gram[column, i]
    for i in range(0 if len(gram) else len(row)):
        total = 0.0
        for k in range(columns.shape[1]):
            total += columns[i, k] * columns[column, k]
        row[i] = total
    for k in range(len(forced)):
        weight = forced[k, column]
        for i in range(len(row)):
            row[i] -= weight * forced[k, i]


@kernel
def sample_models(
    columns: np.ndarray,
    gram: np.ndarray,
    forced: np.ndarray,
    squares: np.ndarray,
    products: np.ndarray,
    rss: float,
    ridge: np.ndarray,
    prior_odds: np.ndarray,
    rivals: np.ndarray,
    freedom: int,
    steps: int,
    random: np.ndarray,
) -> np.ndarray:
    """(3, columns): the probability of being in; of being out with all rivals; and the mean coefficient.

    gram: the columns' products, or empty to compute them as needed. forced: the columns' products with an
    orthonormal basis of the covariates in every model. squares, products, rss: the columns' squared lengths, their
    products with the response, and its own, all after those covariates. ridge: each coefficient's prior
    precision. rivals: each column's successor in a ring of columns of which a model holds at most one.
    """
    count = len(products)
    squares, products, odds = squares.copy(), products.copy(), prior_odds.copy()
    members, size, inside = np.empty(MOST_MEMBERS, np.int64), 0, np.zeros(count, np.bool_)
    rows, covariance = np.empty((MOST_MEMBERS, count)), np.empty((MOST_MEMBERS, MOST_MEMBERS))
    loadings, direction = np.empty(MOST_MEMBERS), np.empty(count)
    base, against, in_favour, slope = np.empty(count), np.empty(count), np.empty(count), np.empty(count)
    rates, sums, total_weight = np.empty(count), np.zeros((3, count)), 0.0
    explore, root_ridge = 1.0 / count, np.sqrt(ridge)

    for step in range(steps):
        for i in range(count):
            precision = ridge[i] + max(squares[i], 0.0)
            slope[i] = products[i] / precision
            base[i] = np.sqrt(max(1 - slope[i] * products[i] / rss, TINY))
            in_favour[i] = odds[i] * root_ridge[i] / np.sqrt(precision) * (size < MOST_MEMBERS)
        for k in range(size):
            i = members[k]
            slope[i] = products[i] / ridge[i]
            base[i] = np.sqrt(rss / (rss + slope[i] ** 2 / covariance[k, k]))
            in_favour[i] = odds[i] * root_ridge[i] * np.sqrt(covariance[k, k])
        _power(base, freedom, against)
        total = 0.0
        for i in range(count):
            scale = 1 / (in_favour[i] + against[i])
            in_favour[i], against[i] = in_favour[i] * scale, against[i] * scale * (odds[i] > 0)
            rates[i] = (
                (in_favour[i] + explore) / (in_favour[i] if inside[i] else against[i])
                if in_favour[i]
                else 0.0
            )
            total += rates[i]
        if step >= steps // 10:
            weight = 1 / total
            total_weight += weight
            for i in range(count):
                sums[0, i] += weight * in_favour[i]
                sums[1, i] += weight * against[i]
                sums[2, i] += weight * in_favour[i] * slope[i]

        left, chosen = uniform(random) * total, 0
        for i in range(count):
            if rates[i]:
                left, chosen = left - rates[i], i
                if left < 0:
                    break
        if inside[chosen]:
            place = 0
            while members[place] != chosen:
                place += 1
            pivot, shift = -1 / covariance[place, place], products[chosen] / ridge[chosen]
            for k in range(size):
                loadings[k] = -covariance[place, k]
            for i in range(count):
                direction[i] = 0.0
        else:
            place, pivot, shift = size, 1 / (ridge[chosen] + max(squares[chosen], 0.0)), products[chosen]
            _products(columns, gram, forced, chosen, rows[place])
            for k in range(size):
                loadings[k] = 0.0
                for m in range(size):
                    loadings[k] += covariance[k, m] * rows[place, members[m]]
            for i in range(count):
                direction[i] = rows[place, i]
        # Entering and leaving are the same update of rank one, with opposite signs.
        for k in range(size):
            for i in range(count):
                direction[i] -= loadings[k] * rows[k, i]
            for m in range(size):
                covariance[k, m] += loadings[k] * loadings[m] * pivot
        for i in range(count):
            squares[i] -= direction[i] * direction[i] * pivot
            products[i] -= direction[i] * shift * pivot
        rss = max(rss - shift * shift * pivot, TINY)
        if inside[chosen]:
            size -= 1
            members[place] = members[size]
            for i in range(count):
                rows[place, i] = rows[size, i]
            for k in range(size + 1):
                covariance[place, k] = covariance[size, k]
            for k in range(size + 1):
                covariance[k, place] = covariance[k, size]
        else:
            for k in range(size):
                covariance[k, size] = covariance[size, k] = -loadings[k] * pivot
            covariance[size, size], members[size], size = pivot, chosen, size + 1
        inside[chosen], rival = not inside[chosen], rivals[chosen]
        while rival != chosen:
            odds[rival], rival = 0.0 if inside[chosen] else prior_odds[rival], rivals[rival]
    return sums / total_weight
