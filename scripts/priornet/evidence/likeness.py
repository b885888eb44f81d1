"""What the labels of the genes that a gene resembles predict for it: kernel ridge regression."""

import numpy as np

from priornet.model.factors import first_of, levels
from priornet.model.vectors import evenly, standardise

SHARPNESS = 2.0
"""Of the kernel exp(SHARPNESS x (cosine - 1)). From 1 to 4 makes little difference."""
RIDGES = 2.0 ** np.arange(-2, 7)
"""The choices of noise level. Under a quarter, near twins such as operon mates would decide it."""
MOST_PATTERNS = 1000
MOST_IN_GROUP, MOST_GROUPS = 3000, 3
"""Teachers are split into groups whose predictions are averaged, so that memory stops growing."""
GENES_AT_ONCE = 1000
BLOCKS = 150
"""Genes are held out in runs of neighbouring names, since an operon mate or a family member would give one away."""


def embedding(values: np.ndarray, genes: np.ndarray) -> np.ndarray:
    """A unit vector for each row, half whitened so that the commonest patterns do not drown the specific ones.

    The patterns are those of the rows in `genes`.
    """
    profiles = standardise(values)[0].astype(np.float32)
    if min(len(genes), profiles.shape[1]) > MOST_PATTERNS:
        from sklearn.utils.extmath import randomized_svd

        _, sizes, patterns = randomized_svd(profiles[genes], MOST_PATTERNS, n_iter=1, random_state=0)
    else:
        _, sizes, patterns = np.linalg.svd(profiles[genes], full_matrices=False)
    real = sizes > 1e-4 * sizes[0]
    points = profiles @ (patterns[real].T / np.sqrt(sizes[real]))
    return points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-12)


def blocks_of(genes: int) -> np.ndarray:
    return np.arange(genes) * BLOCKS // genes


def teacher_groups(teachers: np.ndarray, blocks: np.ndarray) -> list[np.ndarray]:
    """Each has whole blocks."""
    teachers = evenly(teachers, MOST_IN_GROUP * MOST_GROUPS)
    count = -(-len(teachers) // MOST_IN_GROUP)
    groups = levels(blocks[teachers]) % count
    return [teachers[groups == group] for group in range(count)]


def predict(points: np.ndarray, teachers: np.ndarray, labels: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """(genes, columns), as departures from the mean of the labels, which are (teachers, columns).

    The labels of a teacher's own block are left out of its prediction, and of that mean.
    """
    labels = (labels - labels.mean(axis=0)).astype(np.float32)
    sizes, axes = np.linalg.eigh(_kernel(points[teachers], points[teachers]))
    rotated = axes.T @ labels
    squares = np.square(rotated).sum(axis=1)

    def misfit(ridge: float) -> float:
        """The negative log marginal likelihood of a Gaussian process, with its scale fitted."""
        return np.log(sizes + ridge).mean() + np.log(squares @ (1 / (sizes + ridge)) + 1e-30)

    scaled = axes / (sizes + np.float32(min(RIDGES, key=misfit)))
    weights, of_ones = scaled @ rotated, scaled @ axes.sum(axis=0)
    predicted = np.empty((len(points), labels.shape[1]), np.float32)
    for start in range(0, len(points), GENES_AT_ONCE):
        block = slice(start, start + GENES_AT_ONCE)
        predicted[block] = _kernel(points[block], points[teachers]) @ weights
    for own in np.split(np.arange(len(teachers)), first_of(blocks)[1:]):
        inverse = np.linalg.inv(scaled[own] @ axes[own].T)
        others_mean = -labels[own].sum(axis=0) / (len(teachers) - len(own))
        predicted[teachers[own]] = (
            labels[own] - inverse @ weights[own] - np.outer(1 - inverse @ of_ones[own], others_mean)
        )
    return predicted


def _kernel(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.exp(SHARPNESS * (first @ second.T - 1))
