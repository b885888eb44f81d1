"""Random regulatory networks, and priors of a chosen quality for them."""

from statistics import NormalDist

import numpy as np


def random_network(
    genes: int, regulators: int, rng: np.random.Generator, parents: float = 2.0, hubs: float = 1.0
) -> np.ndarray:
    """Signed weights (regulators, genes); the first genes are the regulators.

    A gene has `parents` regulators on average. The k-th most popular is chosen in proportion to k ** -hubs.
    """
    popularity = rng.permutation(np.arange(1.0, regulators + 1) ** -hubs)
    weights = np.zeros((regulators, genes))
    for target in range(genes):
        odds = popularity * (np.arange(regulators) != target)
        count = min(int(rng.poisson(parents)), int(np.count_nonzero(odds)))
        chosen = rng.choice(regulators, count, replace=False, p=odds / odds.sum())
        weights[chosen, target] = rng.choice([-1, 1], count) * rng.uniform(0.5, 1, count)
    return weights


def noisy_prior(truth: np.ndarray, auroc: float, rng: np.random.Generator) -> np.ndarray:
    """Calibrated probabilities from Gaussian evidence that separates true from false pairs this well."""
    separation = 2**0.5 * NormalDist().inv_cdf(auroc)
    evidence = rng.normal(size=truth.shape) + separation * (truth - 0.5)
    return 1 / (1 + np.exp(-separation * evidence) * (1 / truth.mean() - 1))
