"""How far each regulator's targets moved in a signature, against other genes like them and against the replicates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import ndtr, stdtr

from priornet.activity.moderation import variance_trend
from priornet.activity.targets import regulators_per_gene, specificity
from priornet.model.signature import Replicates

FEWEST_TARGETS = 5
"""With fewer, a score is little more than one gene's change, and is not tested."""
SATURATED = 0.99
"""The genes whose statistics lie above this quantile count alike, so that no few of them decide."""
BORROWED_FREEDOM = 3
"""What the other regulons' noise is worth to one. They share its few residuals, so their agreement overstates this."""
WEIGHT_CLASSES, RESPONSE_BINS = 12, 41
TILTS = np.geomspace(3e-3, 30, 96)
"""The saddlepoint is sought among these."""


def responses(statistics: np.ndarray) -> np.ndarray:
    """From -1 to 1: the signed square, since a driver's targets are among the genes that change most."""
    sizes = np.abs(statistics)
    top = np.nanquantile(sizes, SATURATED) or np.nanmax(sizes) or 1
    return np.sign(statistics) * np.minimum(sizes / top, 1) ** 2


@dataclass(frozen=True)
class Scores:
    """Each array has an entry for every regulator."""

    effects: np.ndarray
    """Normal deviates: positive where activated targets rose and repressed ones fell."""
    targets: np.ndarray
    responses: np.ndarray
    """(genes,): centred and scaled as the null has them; 0 where a gene was not measured."""

    @property
    def tested_effects(self) -> np.ndarray:
        return self.effects * (self.targets >= FEWEST_TARGETS)

    @property
    def p_values(self) -> np.ndarray:
        return np.where(self.targets >= FEWEST_TARGETS, 2 * ndtr(-np.abs(self.effects)), np.nan)


@dataclass(frozen=True)
class Enrichment:
    """The null is a prior whose targets were dealt anew, so that each gene keeps its number of regulators.

    Well-studied genes both have many regulators and respond to much, and this null knows it.
    """

    weights: sparse.csr_array  # (regulators, genes)
    chances: np.ndarray
    """(genes,): of being drawn into a random regulon."""
    specificity: np.ndarray  # (genes,)

    @classmethod
    def of(cls, listed: sparse.csc_array) -> "Enrichment":
        """`listed` is (genes, regulators)."""
        specific = specificity(listed)
        weights = sparse.csr_array(listed.T * specific)
        weights /= np.abs(weights.data).max(initial=1e-12)
        # As if one more regulator listed random genes, or a prior of a single one would be its own null.
        return cls(weights, regulators_per_gene(listed) + 1 / max(listed.shape[1], 1), specific)

    @cached_property
    def _classes(self) -> tuple[np.ndarray, np.ndarray]:
        """Weights in classes, so that a regulon's null is a short sum: each edge's slot, and each class's weight."""
        data = self.weights.data
        steps = np.minimum(np.round(-2 * np.log2(np.abs(data))), WEIGHT_CLASSES - 1).astype(int)
        counts = np.bincount(steps, minlength=WEIGHT_CLASSES).clip(min=1)
        typical = np.sqrt(np.bincount(steps, data**2, WEIGHT_CLASSES) / counts)
        regulator = np.repeat(np.arange(self.weights.shape[0]), np.diff(self.weights.indptr))
        return (2 * regulator + (data < 0)) * WEIGHT_CLASSES + steps, np.append(typical, -typical)

    def scores(self, statistics: np.ndarray) -> Scores:
        weights, measured = self.weights, ~np.isnan(statistics)
        slots, typical = self._classes
        counts = np.bincount(slots, measured[weights.indices], weights.shape[0] * len(typical))
        counts = counts.reshape(weights.shape[0], -1)
        targets, moved = counts.sum(axis=1).astype(int), np.zeros(len(measured))
        if measured.any():
            raw, chances = responses(statistics[measured]), (self.chances * self.specificity**2)[measured]
            raw -= np.average(raw, weights=self._shares[measured])
            chances /= chances.sum()
            moved[measured] = raw / (np.sqrt(chances @ raw**2) + 1e-12)
        if not moved.any():
            return Scores(np.zeros(len(targets)), targets, moved)
        parts, starts = np.append(weights.data * moved[weights.indices], 0), weights.indptr[:-1]
        sums = np.add.reduceat(parts, starts) * (targets > 0)
        # Each regulon loses its best target's share, so that no call rests on one or two genes.
        best = np.where(sums > 0, np.maximum.reduceat(parts, starts), -np.minimum.reduceat(parts, starts))
        supporting = (np.add.reduceat(np.abs(parts), starts) + np.abs(sums)) / 2
        sizes = np.abs(sums) * (1 - (best / (supporting + 1e-12)) ** 2)
        # A fall is a rise of the regulon with its signs swapped.
        counts = np.where(sums[:, None] > 0, counts, np.roll(counts, WEIGHT_CLASSES, axis=1))
        return Scores(
            np.sign(sums) * _normal_deviates(sizes, counts, typical, moved[measured], chances), targets, moved
        )

    def replicate_noise(self, replicates: Replicates) -> tuple[np.ndarray, float]:
        """The spread of each regulon's sum of statistics, which its genes' correlation widens; and its freedom."""
        residuals, lengths = replicates.residuals, np.sqrt(self.weights.power(2).sum(axis=1))
        sums = self.weights @ residuals - np.outer(self.weights.sum(axis=1), self._shares @ residuals)
        sizes, freedom = np.diff(self.weights.indptr), replicates.freedom
        lengths, usual = np.where(sizes > 0, lengths, 1), np.ones(len(sizes))
        variances = np.square(sums / lengths[:, None]).sum(axis=1) / freedom
        usual[variances > 0] = variance_trend(variances[variances > 0], np.log(sizes[variances > 0]))
        pooled = (BORROWED_FREEDOM * usual + freedom * variances) / (BORROWED_FREEDOM + freedom)
        return np.sqrt(pooled) * lengths, BORROWED_FREEDOM + freedom

    def against_replicates(
        self, statistics: np.ndarray, directions: np.ndarray, noise: tuple[np.ndarray, float]
    ) -> np.ndarray:
        """P-values that each regulon moved in its direction by no more than it does between replicates."""
        statistics, (spreads, freedom) = np.nan_to_num(statistics), noise
        sums = self.weights @ (statistics - self._shares @ statistics)
        return (2 * stdtr(freedom, -np.sign(directions) * sums / spreads)).clip(max=1)

    @cached_property
    def _shares(self) -> np.ndarray:
        """Of the genes in the mean of a random regulon."""
        return self.chances * self.specificity / (self.chances @ self.specificity)


def _normal_deviates(
    sums: np.ndarray, counts: np.ndarray, weights: np.ndarray, moved: np.ndarray, chances: np.ndarray
) -> np.ndarray:
    """The z with the tail probability of each sum, by Barndorff-Nielsen's saddlepoint approximation.

    A random regulon has `counts` (regulators, classes) of the `weights`, and draws each gene from `moved`.
    """
    bins = np.rint((moved - moved.min()) / np.ptp(moved) * (RESPONSE_BINS - 1)).astype(int)
    mass = np.bincount(bins, chances)
    centres, mass = np.bincount(bins, chances * moved)[mass > 0] / mass[mass > 0], mass[mass > 0]
    centres -= mass @ centres
    centres /= np.sqrt(mass @ centres**2)
    exponents = np.multiply.outer(np.outer(weights, TILTS), centres)
    top = np.maximum(exponents[..., 0], exponents[..., -1])
    total, first, second = (
        np.exp(exponents - top[..., None]) @ (mass * centres ** np.arange(3)[:, None]).T
    ).transpose(2, 0, 1)
    cumulants, curvatures = (
        top + np.log(total),
        (second / total - (first / total) ** 2) * weights[:, None] ** 2,
    )
    rates = sums[:, None] * TILTS - counts @ cumulants
    tilt = rates.argmax(axis=1)
    plain = sums / np.sqrt(counts @ weights**2 + 1e-12)
    root = np.sqrt(2 * rates.max(axis=1).clip(min=1e-12))
    wald = TILTS[tilt] * np.sqrt((counts * curvatures[:, tilt].T).sum(axis=1).clip(min=0))
    # The correction fails near the mean, and at the largest possible sum, where it would be negative.
    corrected = root + np.log(np.maximum(wald / root, 1)) * root / (1 + root**2)
    return np.where(root < 0.1, np.minimum(plain, 0.1), corrected)
