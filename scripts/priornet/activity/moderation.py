"""Variances that borrow strength from each other: Smyth's (2004) empirical Bayes, around a trend."""

import numpy as np
from scipy.special import digamma, polygamma

LEAST_VARIANCE = 1e-5
"""Of the median one, so that a row without any noise has a finite logarithm."""
ROWS_FOR_TREND = (3, 6, 30)
"""From each of these counts of rows, the trend has one more degree of freedom."""


def moderated(variances: np.ndarray, freedom: int, levels: np.ndarray) -> tuple[np.ndarray, float]:
    """The posterior variances and their degrees of freedom. The prior's mean is a smooth function of `levels`."""
    trend, scatter = _log_trend(variances, levels)
    trend += np.log(freedom / 2) - digamma(freedom / 2)
    excess, pooled = scatter - polygamma(1, freedom / 2), freedom * len(variances)
    if excess <= 0:
        return np.exp(trend), pooled
    prior_freedom = 2 * _inverse_trigamma(excess)
    prior = np.exp(trend + digamma(prior_freedom / 2) - np.log(prior_freedom / 2))
    total = prior_freedom + freedom
    return (prior_freedom * prior + freedom * variances) / total, min(total, pooled)


def variance_trend(variances: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """What is usual at each level, with the mean of the variances themselves."""
    if not variances.any():
        return np.ones(len(variances))
    trend = np.exp(_log_trend(variances, levels)[0])
    return trend * np.mean(variances / trend)


def _log_trend(variances: np.ndarray, levels: np.ndarray) -> tuple[np.ndarray, float]:
    """And the variance of the logarithms around it."""
    logs = np.log(np.maximum(variances, LEAST_VARIANCE * (np.median(variances) or 1)))
    basis = _natural_spline(levels, 1 + sum(len(logs) >= rows for rows in ROWS_FOR_TREND))
    slopes, _, rank, _ = np.linalg.lstsq(basis, logs, 1e-9)
    trend = basis @ slopes
    return trend, np.square(logs - trend).sum() / max(len(logs) - rank, 1)


def _natural_spline(x: np.ndarray, columns: int) -> np.ndarray:
    """Cubic between knots at the quantiles, with an intercept. Levels that differ only by rounding are one."""
    x = x.round(6)
    x = (x - x.mean()) / (x.std() or 1)
    knots = np.unique(np.quantile(x, np.linspace(0, 1, columns)))
    cubes = np.maximum(x[:, None] - knots, 0) ** 3
    bends = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
    return np.column_stack([np.ones(len(x)), x, bends[:, :-1] - bends[:, -1:]])[:, :columns]


def _inverse_trigamma(value: float) -> float:
    """Newton's method on the reciprocal, which is nearly straight."""
    x = 0.5 + 1 / value
    for _ in range(10):
        at = polygamma(1, x)
        x += at * (1 - at / value) / polygamma(2, x)
    return float(x)
