"""Least squares on a correlation matrix whose last row and column are the response."""

import numpy as np

from priornet.runtime.jit import inner

COLLINEAR = 1e-7
"""A candidate adds nothing when the others leave less than this share of its variance."""
SMALLEST_RSS = 1e-10
"""Perfect fits tie here, so that the penalty decides between them."""


@inner
def sweep(matrix: np.ndarray, pivot: int) -> None:
    """Move a candidate into the regression, or out of it again.

    With a set swept in, its block holds minus the inverse, its entries in the last column are the
    coefficients, and the last entry is the residual sum of squares.
    """
    size = len(matrix)
    scale = 1.0 / matrix[pivot, pivot]
    for i in range(size):
        if i != pivot:
            factor = matrix[i, pivot] * scale
            for j in range(size):
                matrix[i, j] -= factor * matrix[pivot, j]
            matrix[i, pivot] = factor if scale > 0 else -factor
    for j in range(size):
        matrix[pivot, j] = matrix[j, pivot]
    matrix[pivot, pivot] = -scale


@inner
def fit(gram: np.ndarray, members: np.ndarray, size: int, factor: np.ndarray, solution: np.ndarray) -> float:
    """The residual sum of squares of the first `size` members, or infinity if they are collinear.

    Their coefficients go to `solution`; `factor` is room for the Cholesky factor.
    """
    response = len(gram) - 1
    rss = gram[response, response]
    for i in range(size):
        for j in range(i + 1):
            value = gram[members[i], members[j]]
            for k in range(j):
                value -= factor[i, k] * factor[j, k]
            if j < i:
                factor[i, j] = value / factor[j, j]
            elif value < COLLINEAR:
                return np.inf
            else:
                factor[i, i] = np.sqrt(value)
        value = gram[members[i], response]
        for k in range(i):
            value -= factor[i, k] * solution[k]
        solution[i] = value / factor[i, i]
        rss -= solution[i] * solution[i]
    for i in range(size - 1, -1, -1):
        for k in range(i + 1, size):
            solution[i] -= factor[k, i] * solution[k]
        solution[i] /= factor[i, i]
    return max(rss, SMALLEST_RSS)
