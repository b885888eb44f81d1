"""Evidence from interventions: whether a gene moves when a regulator is knocked out, knocked down or induced."""

import numpy as np

from priornet.design.levels import sample_covariates
from priornet.evidence.pairs import PairEvidence
from priornet.model.dataset import Dataset
from priornet.model.experiment import Experiment
from priornet.model.factors import first_of, level_means, levels
from priornet.model.vectors import without

EFFECT_SPREAD = 8.0
"""The scale of a moved gene's statistic, which follows Cauchy's distribution."""
MOST_FREEDOM = 30
"""Of an unmoved gene's statistic. Expression has heavier tails than normal, however many the controls."""
PASSED_ON = 0.5
"""The rate at which paths through other perturbed genes move their ends."""
ROUNDS = 10


def intervention_evidence(data: Dataset, values: np.ndarray) -> PairEvidence:
    """`values` are (genes, samples), on the scale on which their noise is even."""
    experiment, count = data.experiment, len(data.regulators)
    genes = np.intersect1d(experiment.perturbed[:, 0], data.regulators)
    if not len(genes):
        return PairEvidence.none(len(data.genes), count)
    statistics, freedom = _statistics(experiment, genes, values)
    own = genes, np.arange(len(genes))
    signs = np.sign(statistics * statistics[own])
    factors = _factors(statistics, freedom)
    factors[~experiment.measurable], factors[own] = 1, 0
    share = np.full(len(genes), 1 / len(factors))
    for _ in range(ROUNDS):
        moved = share * factors / (1 - share + share * factors)
        share = (moved.sum(axis=0) + 0.5) / (len(moved) + 1)
    # A gene may have been moved through a perturbed regulator, which shows, or through another, which does not.
    unseen = share * (1 - len(genes) / count)
    indirect = 1 - (1 - unseen) * np.exp(-PASSED_ON * moved @ moved[genes])
    factors[own] = 1
    return PairEvidence(count, data.slot[genes], np.log(factors / (1 - indirect + indirect * factors)), signs)


def _statistics(
    experiment: Experiment, genes: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Student's t (all genes, perturbed genes) against the other samples of the same times, and its freedom."""
    values, points = without(values, sample_covariates(experiment)), experiment.point_of_sample
    hit = np.zeros((len(values), len(experiment.series)), bool)
    hit[tuple(experiment.perturbed.T)] = True
    hit = hit[:, points]
    times = np.zeros(len(points)) if experiment.times is None else experiment.times[points]
    design = experiment.design
    if design.units is not None and not design.are_cells:  # repeated samples of a unit count as one
        owner = levels(
            design.units, design.conditions, np.unique(hit[hit.any(axis=1)], axis=1, return_inverse=True)[1]
        )
        values, hit, times = (
            level_means(values, owner, design.sizes),
            hit[:, first_of(owner)],
            times[first_of(owner)],
        )
    shifts, squares, weights = np.zeros((3, len(values), len(genes)))
    freedom, times_seen = np.zeros((len(values), len(genes))), np.zeros(len(genes))
    for time in np.unique(times):
        # A gene's own perturbation is no effect of another's, and no part of its noise.
        own, free, cases = values[:, times == time], ~hit[:, times == time], hit[genes][:, times == time].T
        own = own - own.mean(axis=1, keepdims=True)
        controls = free @ (1.0 - cases)
        means = (own * free) @ (1.0 - cases) / controls.clip(min=1)
        counted = free @ (1.0 * cases)
        counted[genes, np.arange(len(genes))] = cases.sum(axis=0)
        totals = (own * free) @ cases
        totals[genes, np.arange(len(genes))] = np.einsum("ij,ji->i", own[genes], cases)
        weight = counted * controls / (counted + controls).clip(min=1)
        shifts += weight * (totals / counted.clip(min=1) - means)
        weights += weight
        squares += (np.square(own * free) @ (1.0 - cases) - controls * means**2) * (weight > 0)
        freedom += (controls - 1) * (weight > 0)
        times_seen += (weight > 0).any(axis=0)
    # The times of one course are no replicates, so they count as one.
    variances = squares / freedom.clip(min=1) * weights * times_seen
    return np.where((freedom > 0) & (variances > 0), shifts / np.sqrt(variances.clip(min=1e-30)), 0), freedom


def _factors(statistics: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """Bayes factors for having moved."""
    from scipy.stats import cauchy, t

    tails = freedom.clip(1, MOST_FREEDOM)
    moved = cauchy.logpdf(statistics, scale=EFFECT_SPREAD)
    return np.where(freedom > 0, np.exp((moved - t.logpdf(statistics, tails)).clip(max=100)), 1)
