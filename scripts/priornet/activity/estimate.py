"""A regulator's activity: the weighted sum of its targets, in standard deviations of what random genes give."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from priornet.design.levels import sample_covariates
from priornet.model.experiment import Experiment
from priornet.model.vectors import evenly, without

MOST_SAMPLES_TO_LEARN_FROM = 2000
QUIET = 0.1
"""Of the median spread, added to each gene's, so that a gene that hardly varies is not blown up."""
LEAST_WEIGHT = 0.05
"""Of its listed weight, for a target that moves against the others."""
CORRECTED_SHARE = 0.84
"""Of random genes, those whose weight stays above that floor: the normal distribution up to 1."""
SAMPLES_AT_ONCE = 1000


@dataclass(frozen=True)
class Patterns:
    """What is learned from the expression alone. No label of a sample is used, so tests on activities are fair."""

    centre: np.ndarray  # (genes,)
    spread: np.ndarray  # (genes,)
    strong: np.ndarray  # (genes, strong patterns)
    damping: np.ndarray  # (strong patterns,)
    profiles: np.ndarray  # (genes, patterns), half whitened
    scale: float

    @classmethod
    def learn(cls, experiment: Experiment) -> "Patterns":
        values = without(experiment.sample_values, sample_covariates(experiment))
        centre = values.mean(axis=1)
        centred = _centred(values, centre)
        spread = np.sqrt(np.einsum("ij,ij->i", centred, centred) / centred.shape[1])
        # Scaling by the root is between letting the largest changes decide and letting the noisiest genes do so.
        spread = np.sqrt(spread + QUIET * np.median(spread) + 1e-12)
        scaled = evenly(centred.T, MOST_SAMPLES_TO_LEARN_FROM).T
        scaled /= spread[:, None]
        # Responses that nearly all regulons share, such as stress or slow growth, are damped by half whitening.
        sizes, axes = np.linalg.eigh(scaled.T @ scaled)
        real = sizes > 1e-5 * sizes[-1]
        sizes, axes = sizes[real], axes[:, real]
        kept = np.maximum(sizes / np.median(sizes), 1) ** -0.25
        profiles, first = scaled @ (axes * kept), np.count_nonzero(kept == 1)  # the sizes ascend
        strong = profiles[:, first:] / (kept * np.sqrt(sizes))[first:]
        return cls(
            centre, spread, strong, 1 - kept[first:], profiles, np.sqrt(sizes.sum() / (sizes @ kept**2))
        )

    def activities(self, values: "np.ndarray | sparse.csr_array", *regulons: "Weights") -> list[np.ndarray]:
        """For each set of regulons, (regulators, samples) from (samples, genes)."""
        parts = []
        for start in range(0, values.shape[0], SAMPLES_AT_ONCE):
            block = values[start : start + SAMPLES_AT_ONCE]
            levels = _centred((block if isinstance(block, np.ndarray) else block.toarray()).T, self.centre)
            levels /= self.spread[:, None]
            scale = self.scale / (levels.std(axis=0) + 1e-9)
            levels -= self.strong @ (self.damping[:, None] * (self.strong.T @ levels))
            levels -= levels.mean(axis=0)
            parts.append([weights.apply(levels) * scale for weights in regulons])
        return [np.hstack(blocks) for blocks in zip(*parts, strict=True)]


def _centred(values: np.ndarray, centre: np.ndarray) -> np.ndarray:
    return np.subtract(values, centre[:, None], out=np.empty(values.shape, np.float32))


@dataclass(frozen=True)
class Weights:
    """Each target counts by how well it moves with its regulator's other targets."""

    of_targets: sparse.csr_array  # (regulators, genes)
    directions: np.ndarray  # (genes, patterns): unit profiles
    lean: np.ndarray
    """(regulators, patterns). Any large set of genes would lean toward the data's main pattern when so weighted."""

    @classmethod
    def corrected(cls, listed: sparse.csc_array, profiles: np.ndarray) -> "Weights":
        """`listed` is (genes, regulators)."""
        edges, listed = listed.tocoo(), listed.astype(np.float32)
        consensus = listed.T @ profiles
        lengths = np.sqrt(np.einsum("ij,ij->i", profiles, profiles)) + 1e-9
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
        """From (genes, samples), less each sample's mean."""
        return self.of_targets @ values - self.lean @ (self.directions.T @ values)
