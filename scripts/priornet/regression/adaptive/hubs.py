"""The prior that the sampler uses: the user's, weighted, with a learned level and a term for each regulator."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from priornet.priors.log_odds import expit, logit

GRID_STEPS = np.linspace(-1, 0, 17)
LOWEST_SHIFT, HIGHEST_SHIFT = -6.0, 6.0
LARGEST_SHARE = 1 / 3
"""Of all genes, for one regulator. A small effect looks like none, so without a limit a hub would claim all."""
SPREADS = (0, 0.5, 0.8, 1.2, 1.6, 2.0)
LEVELS = np.linspace(-4, 4, 33)
LEVEL_SPREAD, WEIGHT_SPREAD = 1.5, 0.5


def _log_likelihoods(log_odds: np.ndarray, factors: np.ndarray, shift: float) -> np.ndarray:
    odds = np.exp(log_odds + shift)
    return np.log((1 + odds * factors) / (1 + odds))


@dataclass(frozen=True)
class Hubs:
    """Each regulator shifts the log-odds of all its edges by an amount from a grid."""

    grid: np.ndarray
    log_posterior: np.ndarray  # (grid, regulators)
    spread: float

    @classmethod
    def fit(
        cls, log_odds: np.ndarray, factors: np.ndarray, spreads: tuple[float, ...], base: float
    ) -> "Hubs":
        """From the prior and the Bayes factors of some targets, both (targets, regulators)."""
        highest = min(float(logit(LARGEST_SHARE)) - base, HIGHEST_SHIFT)
        grid = highest + GRID_STEPS * (highest - LOWEST_SHIFT)
        likelihood = np.array([_log_likelihoods(log_odds, factors, shift).sum(axis=0) for shift in grid])
        scaled = np.exp(likelihood - likelihood.max(axis=0))
        spread, level = (values.ravel() for values in np.meshgrid(spreads, LEVELS))
        centre = level - spread**2 / 2  # so that the level alone sets the mean number of edges
        priors = np.exp(-0.5 * ((grid - centre[:, None]) / np.maximum(spread, 0.3)[:, None]) ** 2) + 1e-300
        priors /= priors.sum(axis=1, keepdims=True)
        evidence = np.log(priors @ scaled).sum(axis=1) - 0.5 * (level / LEVEL_SPREAD) ** 2
        belief = np.exp(evidence - evidence.max())
        belief /= belief.sum()
        return cls(grid, likelihood + np.log(belief @ priors)[:, None], float(belief @ spread))

    def shift(
        self, log_odds: np.ndarray, factors: np.ndarray | float, regulators: Any = slice(None)
    ) -> np.ndarray:
        """What to add to prior log-odds. Pass the factors that the fit saw, so that no edge supports itself."""
        log_posterior = self.log_posterior[:, regulators]
        odds = np.exp(log_odds)
        seen = np.exp(self.grid).reshape(-1, *[1] * odds.ndim) * (odds * factors)
        weights = np.exp(log_posterior - log_posterior.max(axis=0)).reshape(
            len(self.grid), *[1] * (odds.ndim - 1), -1
        )
        shares = weights / (1 + seen)
        return np.log(np.tensordot(np.exp(self.grid), shares, 1) / shares.sum(axis=0))


def fit_weight(support: np.ndarray, log_odds: np.ndarray, log_factors: np.ndarray, weight: float) -> float:
    """How far the data bear the prior out. `log_odds` already holds `support` with this `weight`."""
    design, change = np.stack([np.ones_like(support), support]), np.zeros(2)
    precision = np.array([1.0, WEIGHT_SPREAD**-2])
    for _ in range(8):
        prior = log_odds + change @ design
        surprise = design * (expit(prior + log_factors) - expit(prior))
        gradient = surprise.sum(axis=1) - precision * np.array([change[0], change[1] + weight - 1])
        change += np.clip(np.linalg.solve(surprise @ surprise.T + np.diag(precision), gradient), -0.5, 0.5)
    return float(np.clip(weight + change[1], 0, 1.5))
