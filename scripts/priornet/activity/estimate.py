"""A regulator's activity: the weighted sum of its targets, in standard deviations of what random genes give."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from priornet.data.experiment import Experiment
from priornet.data.vectors import evenly, without
from priornet.design.levels import sample_covariates

MOST_SAMPLES_TO_LEARN_FROM = 2000
QUIET = 0.1
"""Of the median spread, added to each gene's, so that a gene that hardly varies is not blown up."""
LEAST_WEIGHT = 0.05
"""Of its listed weight, for a target that moves against the others."""
CORRECTED_SHARE = 0.84
"""Of random genes, those whose weight stays above that floor: the normal distribution up to 1."""
SAMPLES_AT_ONCE = 1000


@dataclass(frozen=True)
class Estimator:
    centre: np.ndarray  # (genes,)
    spread: np.ndarray  # (genes,)
    weights: np.ndarray  # (genes, regulators)

    @classmethod
    def learn(cls, experiment: Experiment, listed: sparse.csc_array) -> "Estimator":
        """`listed` is (genes, regulators). No label of a sample is used, so tests on the result are fair."""
        values = without(experiment.sample_values, sample_covariates(experiment))
        centre, spread = values.mean(axis=1), values.std(axis=1)
        spread += QUIET * np.median(spread) + 1e-12
        sample = evenly(np.arange(values.shape[1]), MOST_SAMPLES_TO_LEARN_FROM)
        scaled = ((values[:, sample] - centre[:, None]) / spread[:, None]).astype(np.float32)
        # Responses that nearly all regulons share, such as stress or slow growth, are damped by half whitening.
        sizes, axes = np.linalg.eigh(scaled.T @ scaled)
        real = sizes > 1e-5 * sizes[-1]
        sizes, axes = sizes[real], axes[:, real]
        kept = np.maximum(sizes / np.median(sizes), 1) ** -0.25
        components = scaled @ axes
        weights = _corrected(listed, components * kept)
        strong = kept < 1
        patterns = components[:, strong] / np.sqrt(sizes[strong])
        weights -= patterns * (1 - kept[strong]) @ (patterns.T @ weights)
        return cls(centre, spread, weights * np.sqrt(sizes.sum() / (sizes @ kept**2)))

    def of(self, values: "np.ndarray | sparse.csr_array") -> np.ndarray:
        """(regulators, samples) from (samples, genes)."""
        activities = np.empty((values.shape[0], self.weights.shape[1]), np.float32)
        for start in range(0, len(activities), SAMPLES_AT_ONCE):
            block = values[start : start + SAMPLES_AT_ONCE]
            block = block if isinstance(block, np.ndarray) else block.toarray()
            scaled = ((block - self.centre) / self.spread).astype(np.float32)
            activities[start : start + len(block)] = (
                scaled @ self.weights / (scaled.std(axis=1, keepdims=True) + 1e-9)
            )
        return activities.T


def _corrected(listed: sparse.csc_array, profiles: np.ndarray) -> np.ndarray:
    """Dense weights, in which a target counts by how well it moves with the regulator's other targets."""
    edges, listed = listed.tocoo(), listed.astype(np.float32)
    consensus = listed.T @ profiles
    lengths = np.linalg.norm(profiles, axis=1) + 1e-9
    squares = np.square(consensus).sum(axis=1) + 1e-9
    products = profiles / lengths[:, None] @ consensus.T
    own, whole = edges.data * lengths[edges.row], products[edges.row, edges.col]
    agreement = (
        np.sign(own)
        * (whole - own)
        / np.sqrt(np.maximum(squares[edges.col] - 2 * own * whole + own**2, 1e-3))
    )
    typical = np.sqrt(np.mean(agreement**2)) + 1e-6
    values = edges.data * np.maximum(1 + agreement / typical, LEAST_WEIGHT)
    # Any large set of genes would lean toward the data's main pattern when corrected, so that lean is taken off.
    lean = CORRECTED_SHARE * np.abs(listed).sum(axis=0) / len(profiles) / np.sqrt(squares) / typical
    weights = products
    weights *= -lean.astype(np.float32)
    weights[edges.row, edges.col] += values
    weights -= weights.mean(axis=0)
    weights /= np.sqrt(np.bincount(edges.col, values**2)).astype(np.float32)
    return weights
