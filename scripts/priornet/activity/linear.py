"""Linear models of many activities at once, and false discovery rates."""

from collections.abc import Hashable, Sequence
from typing import Literal

import numpy as np

from priornet.model.vectors import orthonormal


def codes(labels: Sequence[Hashable]) -> np.ndarray:
    seen: dict[Hashable, int] = {}
    return np.array([seen.setdefault(label, len(seen)) for label in labels], int)


def indicators(labels: Sequence[Hashable]) -> np.ndarray:
    """(distinct labels, samples)."""
    numbers = codes(labels)
    return (numbers == np.arange(numbers.max() + 1)[:, None]).astype(float)


def averaging(labels: Sequence[Hashable], weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The matrix (samples, distinct labels) that takes weighted means, and the first sample of each label."""
    members = indicators(labels) * weights
    return (members / members.sum(axis=1, keepdims=True)).T, (members > 0).argmax(axis=1)


def beyond(terms: np.ndarray, nuisance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Orthonormal rows for what the terms add to the nuisance and an intercept, and for those themselves."""
    base = orthonormal(np.vstack([np.ones(terms.shape[1]), nuisance]))
    left = terms - terms @ base.T @ base
    return orthonormal(left[np.abs(left).max(axis=1, initial=0) > 1e-8]), base


def squares(values: np.ndarray, basis: np.ndarray) -> np.ndarray:
    return np.square(values @ basis.T).sum(axis=1)


def residual_squares(values: np.ndarray, *bases: np.ndarray) -> tuple[np.ndarray, int]:
    """And their degrees of freedom."""
    basis = np.vstack(bases)
    return np.square(values - values @ basis.T @ basis).sum(axis=1) + 1e-12, values.shape[1] - len(basis)


def q_values(p_values: np.ndarray, method: Literal["bh", "by"] = "bh") -> np.ndarray:
    """Benjamini and Hochberg's, or Benjamini and Yekutieli's stricter ones. NaN stands for no test."""
    # scipy.stats has them too, but takes longer to import than a small data set does to analyse.
    order = np.argsort(p_values, axis=None)[: np.count_nonzero(~np.isnan(p_values))]
    ranks, found = np.arange(1, len(order) + 1), p_values.copy()
    rates = p_values.flat[order] * len(order) / ranks * ((1 / ranks).sum() if method == "by" else 1)
    found.flat[order] = np.minimum.accumulate(rates[::-1])[::-1].clip(max=1)
    return found
