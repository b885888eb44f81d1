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
    patterns: np.ndarray  # (genes, strong patterns)
    damping: np.ndarray  # (strong patterns,)
    weights: "Weights"
    scale: float

    @classmethod
    def learn(cls, experiment: Experiment, listed: sparse.csc_array) -> "Estimator":
        """`listed` is (genes, regulators). No label of a sample is used, so tests on the result are fair."""
        values = without(experiment.sample_values, sample_covariates(experiment))
        centre, spread = values.mean(axis=1), values.std(axis=1)
        # Scaling by the root is between letting the largest changes decide and letting the noisiest genes do so.
        spread = np.sqrt(spread + QUIET * np.median(spread) + 1e-12)
        sample = evenly(np.arange(values.shape[1]), MOST_SAMPLES_TO_LEARN_FROM)
        scaled = _scaled(values if len(sample) == values.shape[1] else values[:, sample], centre, spread)
        # Responses that nearly all regulons share, such as stress or slow growth, are damped by half whitening.
        sizes, axes = np.linalg.eigh(scaled.T @ scaled)
        real = sizes > 1e-5 * sizes[-1]
        sizes, axes = sizes[real], axes[:, real]
        kept = np.maximum(sizes / np.median(sizes), 1) ** -0.25
        components = scaled @ axes
        strong = kept < 1
        patterns = components[:, strong] / np.sqrt(sizes[strong])
        weights = Weights.corrected(listed, components * kept)
        return cls(
            centre, spread, patterns, 1 - kept[strong], weights, np.sqrt(sizes.sum() / (sizes @ kept**2))
        )

    def of(self, values: "np.ndarray | sparse.csr_array") -> np.ndarray:
        """(regulators, samples) from (samples, genes)."""
        parts = []
        for start in range(0, values.shape[0], SAMPLES_AT_ONCE):
            block = values[start : start + SAMPLES_AT_ONCE]
            block = block if isinstance(block, np.ndarray) else block.toarray()
            scaled = _scaled(block.T, self.centre, self.spread)
            whitened = scaled - self.patterns * self.damping @ (self.patterns.T @ scaled)
            parts.append(self.weights.apply(whitened) * self.scale / (scaled.std(axis=0) + 1e-9))
        return np.hstack(parts)


def _scaled(values: np.ndarray, centre: np.ndarray, spread: np.ndarray) -> np.ndarray:
    scaled = (values - centre[:, None]).astype(np.float32, order="C")
    scaled /= spread.astype(np.float32)[:, None]
    return scaled


@dataclass(frozen=True)
class Weights:
    """Each target counts by how well it moves with its regulator's other targets."""

    of_targets: sparse.csr_array  # (regulators, genes)
    directions: np.ndarray  # (genes, patterns): unit profiles
    lean: np.ndarray
    """(regulators, patterns). Any large set of genes would lean toward the data's main pattern when so weighted."""

    @classmethod
    def corrected(cls, listed: sparse.csc_array, profiles: np.ndarray) -> "Weights":
        edges, listed = listed.tocoo(), listed.astype(np.float32)
        consensus = listed.T @ profiles
        lengths = np.linalg.norm(profiles, axis=1) + 1e-9
        directions, squares = profiles / lengths[:, None], np.square(consensus).sum(axis=1) + 1e-9
        own = edges.data * lengths[edges.row]
        targets = np.split(listed.indices, listed.indptr[1:-1])
        whole = np.concatenate(
            [directions[genes] @ one for genes, one in zip(targets, consensus, strict=True)]
        )
        others = np.sqrt(np.maximum(squares[edges.col] - 2 * own * whole + own**2, 1e-3))
        agreement = np.sign(own) * (whole - own) / others
        typical = np.sqrt(np.mean(agreement**2)) + 1e-6
        values = edges.data * np.maximum(1 + agreement / typical, LEAST_WEIGHT)
        norms = np.sqrt(np.bincount(edges.col, values**2))
        lean = (
            CORRECTED_SHARE * np.abs(listed).sum(axis=0) / len(profiles) / np.sqrt(squares) / typical / norms
        )
        of_targets = sparse.csr_array(
            (values / norms[edges.col], (edges.col, edges.row)), listed.shape[::-1], np.float32
        )
        return cls(of_targets, directions, consensus * lean.astype(np.float32)[:, None])

    def apply(self, values: np.ndarray) -> np.ndarray:
        """From (genes, samples), against each sample's mean."""
        values = values - values.mean(axis=0)
        return self.of_targets @ values - self.lean @ (self.directions.T @ values)
