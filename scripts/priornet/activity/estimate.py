"""A regulator's activity: the weighted sum of its targets, in standard deviations of what random genes give."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from priornet.activity.moderation import moderated
from priornet.activity.targets import specificity
from priornet.design.levels import sample_covariates
from priornet.model.experiment import Experiment
from priornet.model.factors import indicators
from priornet.model.vectors import evenly, orthonormal, without

MOST_SAMPLES_TO_LEARN_FROM = 2000
SAMPLES_AT_ONCE = 1000


@dataclass(frozen=True)
class Estimator:
    """Learned from the expression alone, without the samples' conditions."""

    weights: sparse.csr_array  # (regulators, genes)
    shared: np.ndarray
    """(genes, patterns): the mean gene, and the strong patterns."""
    of_shared: np.ndarray
    """(regulators, patterns): how much of each is taken off."""
    centre: np.ndarray  # (genes,)
    scale: np.ndarray  # (genes,)

    @classmethod
    def learn(cls, experiment: Experiment, listed: sparse.csc_array) -> "Estimator":
        """`listed` is (genes, regulators)."""
        values = without(experiment.sample_values, sample_covariates(experiment))
        centre = values.mean(axis=1)
        centred = _centred(values, centre)
        scale = _scales(centred, centre, experiment.measurable)
        scaled = evenly(centred.T, MOST_SAMPLES_TO_LEARN_FROM).T
        scaled *= scale[:, None]
        # Responses that nearly all regulons share, such as stress or slow growth, are damped by half whitening.
        sizes, axes = np.linalg.eigh(scaled.T @ scaled)
        real = sizes > 1e-5 * sizes[-1]
        sizes, axes = sizes[real], axes[:, real]
        kept = np.maximum(sizes / np.median(sizes), 1) ** -0.25
        profiles, first = scaled @ (axes * kept), np.count_nonzero(kept == 1)  # the sizes ascend
        strong, damping, left = (
            profiles[:, first:] / (kept * np.sqrt(sizes))[first:],
            1 - kept[first:],
            sizes * kept**2,
        )
        weights = _corrected(
            sparse.csc_array(listed * specificity(listed)[:, None]), profiles, left.sum() ** 2 / (left @ left)
        )
        weights *= np.sqrt(sizes.sum() / left.sum())
        totals = weights.sum(axis=1)[:, None]
        of_shared = np.hstack([totals, (weights @ strong - totals * strong.mean(axis=0)) * damping])
        shared = np.column_stack([np.full(len(scale), 1 / len(scale), np.float32), strong])
        return cls(weights, shared, of_shared, centre, scale)

    def of_samples(self, experiment: Experiment) -> np.ndarray:
        """Covariates are taken out, as far as they are not the conditions themselves."""
        design, values = experiment.design, self._apply(experiment.sample_values.T)
        covariates = design.adjustment - design.adjustment.mean(axis=1, keepdims=True)
        apart = without(covariates, indicators(design.conditions)) if design.has_replicates else covariates
        if not len(apart := orthonormal(apart[np.abs(apart).max(axis=1, initial=0) > 1e-8])):
            return values
        slopes = np.linalg.lstsq(apart @ covariates.T, apart @ values.T)[0]
        return (values - slopes.T @ covariates).astype(np.float32)

    def table(
        self, experiment: Experiment, regulators: pd.Index, by_sample: np.ndarray | None = None
    ) -> pd.DataFrame:
        """For each sample; or for each cell of pools, which keeps its covariates."""
        if cells := experiment.cells:
            return pd.DataFrame(self._apply(cells.values), regulators, cells.sheet.samples)
        values = self.of_samples(experiment) if by_sample is None else by_sample
        return pd.DataFrame(values, regulators, experiment.sheet.samples)

    def _apply(self, values: "np.ndarray | sparse.csr_array") -> np.ndarray:
        """From (samples, genes) to (regulators, samples)."""
        parts = []
        for start in range(0, values.shape[0], SAMPLES_AT_ONCE):
            block = values[start : start + SAMPLES_AT_ONCE]
            levels = _centred((block if isinstance(block, np.ndarray) else block.toarray()).T, self.centre)
            levels *= self.scale[:, None]
            sums = self.weights @ levels - self.of_shared @ (self.shared.T @ levels)
            parts.append(sums / (levels.std(axis=0) + 1e-9))
        return np.hstack(parts)


def _centred(values: np.ndarray, centre: np.ndarray) -> np.ndarray:
    return np.subtract(values, centre[:, None], out=np.empty(values.shape, np.float32))


def _scales(centred: np.ndarray, centre: np.ndarray, measurable: np.ndarray) -> np.ndarray:
    """One over each gene's spread. That is moderated, so that a gene that hardly varies is not blown up."""
    samples, scales = centred.shape[1], np.zeros(len(centre), np.float32)
    variances = np.einsum("ij,ij->i", centred, centred).astype(float) / samples
    if (varies := measurable & (variances > 0)).any():
        scales[varies] = moderated(variances[varies], samples - 1, centre[varies])[0] ** -0.5
    return scales


def _corrected(listed: sparse.csc_array, profiles: np.ndarray, patterns: float) -> sparse.csr_array:
    """Each target counts by how well it moves with its regulator's other targets. Rows have unit length.

    With more targets than the data have independent `patterns`, that would only make any regulon follow the main one.
    """
    edges, listed, counts = listed.tocoo(), listed.astype(np.float32), np.diff(listed.indptr)
    if not edges.nnz:
        return sparse.csr_array(listed.T)
    consensus = listed.T @ profiles
    lengths = np.sqrt(np.einsum("ij,ij->i", profiles, profiles)) + 1e-9
    directions, squares = profiles / lengths[:, None], np.square(consensus).sum(axis=1) + 1e-9
    own = edges.data * lengths[edges.row]
    targets = np.split(listed.indices, listed.indptr[1:-1])
    whole = np.concatenate([directions[genes] @ one for genes, one in zip(targets, consensus, strict=True)])
    others = np.sqrt(np.maximum(squares[edges.col] - 2 * own * whole + own**2, 1e-3))
    agreement = np.sign(own) * (whole - own) / others
    trust = (patterns / (patterns + counts)) ** 2 / (np.sqrt(np.mean(agreement**2)) + 1e-6)
    # Never quite 0, so that a regulon whose targets all disagree keeps its listed weights.
    values = edges.data * np.maximum(1 + trust[edges.col] * agreement, 1e-9)
    values /= np.sqrt(np.bincount(edges.col, values**2))[edges.col]
    return sparse.csr_array((values, (edges.col, edges.row)), listed.shape[::-1], np.float32)
