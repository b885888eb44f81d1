"""How busy each regulator is, as the evidence on all its targets shows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from priornet.priors.log_odds import logit

GRID_STEPS = np.linspace(-1, 0, 17)
LOWEST_SHIFT, HIGHEST_SHIFT = -6.0, 6.0
LARGEST_SHARE = 1 / 3
"""Of all genes, for one regulator. A small effect looks like none, so without a limit a hub would claim all."""
SPREADS = (0, 0.5, 0.8, 1.2, 1.6, 2.0)
LEVELS = np.linspace(-4, 4, 33)
LEVEL_SPREAD = 0.5
"""Of the log of the number of edges, around what the knowledge expects."""


def _fair_log_prior(levels: np.ndarray, mean_odds: np.ndarray) -> np.ndarray:
    """A normal prior on the level, centred so that data which say nothing leave the odds as they were."""
    centres = np.linspace(-4, 8, 241)[:, None]
    log_priors = -0.5 * ((levels - centres) / LEVEL_SPREAD) ** 2
    means = np.exp(log_priors) @ mean_odds / np.exp(log_priors).sum(axis=1)
    return log_priors[np.abs(np.log(means)).argmin()]


@dataclass(frozen=True)
class Hubs:
    """Each regulator shifts the log-odds of all its edges by an amount from a grid."""

    grid: np.ndarray
    posterior: np.ndarray  # (grid, regulators), not normalised
    spread: float

    @classmethod
    def fit(
        cls, log_odds: np.ndarray, factors: np.ndarray, spreads: tuple[float, ...], base: float
    ) -> "Hubs":
        """From the prior and the Bayes factors of some targets, both (targets, regulators)."""
        highest = min(float(logit(LARGEST_SHARE)) - base, HIGHEST_SHIFT)
        grid = highest + GRID_STEPS * (highest - LOWEST_SHIFT)
        odds = np.exp(log_odds)
        after = odds * factors
        likelihood = np.array([np.log((1 + by * after) / (1 + by * odds)).sum(axis=0) for by in np.exp(grid)])
        scaled = np.exp(likelihood - likelihood.max(axis=0))
        spread, level = (values.ravel() for values in np.meshgrid(spreads, LEVELS))
        centre = level - spread**2 / 2  # so that the level alone sets the mean number of edges
        priors = np.exp(-0.5 * ((grid - centre[:, None]) / np.maximum(spread, 0.3)[:, None]) ** 2) + 1e-300
        priors /= priors.sum(axis=1, keepdims=True)
        evidence = np.log(priors @ scaled).sum(axis=1) + _fair_log_prior(level, priors @ np.exp(grid))
        belief = np.exp(evidence - evidence.max())
        belief /= belief.sum()
        return cls(grid, scaled * (belief @ priors)[:, None], float(belief @ spread))

    def shift(
        self, log_odds: np.ndarray, factors: np.ndarray | float, regulators: Any = slice(None)
    ) -> np.ndarray:
        """What to add to prior log-odds. Pass the factors that the fit saw, so that no edge supports itself."""
        odds = np.exp(log_odds)
        shifted = np.exp(self.grid)[:, None] * odds
        shares = self.posterior[:, regulators] * (1 + shifted) / (1 + shifted * factors)
        return np.log(np.exp(self.grid) @ shares / shares.sum(axis=0))
