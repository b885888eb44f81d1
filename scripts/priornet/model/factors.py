"""Labels of samples as numbers and as columns of a design matrix."""

from collections.abc import Sequence

import numpy as np


def levels(*factors: np.ndarray | Sequence) -> np.ndarray:
    """For each sample, the number of its combination of labels, in their sorted order."""
    combined = np.zeros(len(factors[0]), int)
    for factor in factors:
        labels, own = np.unique(np.asarray(factor), return_inverse=True)
        combined = np.unique(combined * len(labels) + own, return_inverse=True)[1]
    return combined


def first_of(numbers: np.ndarray) -> np.ndarray:
    """The first sample of each level."""
    return np.unique(numbers, return_index=True)[1]


def indicators(*factors: np.ndarray | Sequence) -> np.ndarray:
    """(levels, samples)."""
    numbers = levels(*factors)
    return (numbers == np.arange(numbers.max() + 1)[:, None]).astype(float)


def varies_within(groups: np.ndarray, factor: np.ndarray) -> np.ndarray:
    """For each level of `groups`, whether its samples have several labels of the factor."""
    return np.bincount(groups[first_of(levels(groups, factor))]) > 1


def level_means(values: np.ndarray, numbers: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """From (rows, samples) to (rows, levels)."""
    order = np.argsort(numbers, kind="stable")
    shares = (weights / np.bincount(numbers, weights)[numbers])[order]
    return np.add.reduceat(values[:, order] * shares, first_of(numbers[order]), axis=1)
