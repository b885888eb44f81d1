"""The normalising constant of Werhli & Husmeier's prior, exp(-beta E) / Z(beta) with E = sum |B - G|."""

import numpy as np

LARGEST_BETA = 30.0
KNOTS, TABLE_POINTS = 241, 30_001


def log_partition(
    knowledge: np.ndarray, allowed: np.ndarray, max_parents: int, betas: np.ndarray
) -> np.ndarray:
    """log Z at each beta, as a product over genes of sums over parent sets; both matrices are (parents, genes).

    A set's weight is that of the empty set times a factor for each member, so the sum over sets of one size is
    an elementary symmetric polynomial of those factors.
    """
    sums = np.zeros((max_parents + 1, len(betas), knowledge.shape[1]))
    sums[0] = 1
    for belief, possible in zip(knowledge, allowed, strict=True):
        sums[1:] += sums[:-1] * (np.exp(np.outer(betas, 2 * belief - 1)) * possible)
    return np.log(sums.sum(axis=0)).sum(axis=1) - betas * knowledge[allowed].sum()


def partition_table(knowledge: np.ndarray, allowed: np.ndarray, max_parents: int) -> np.ndarray:
    """log Z on an even grid of beta, fine enough for the sampler to interpolate linearly."""
    from scipy.interpolate import CubicSpline

    knots = np.linspace(0, LARGEST_BETA, KNOTS)
    spline = CubicSpline(knots, log_partition(knowledge, allowed, max_parents, knots))
    return spline(np.linspace(0, LARGEST_BETA, TABLE_POINTS))
