"""How busy each regulator is, as the evidence on all its targets shows."""

from dataclasses import dataclass

import numpy as np

from priornet.priors.log_odds import logit
from priornet.runtime.jit import kernel

GRID_STEPS = np.linspace(-1, 0, 17)
LOWEST_SHIFT, HIGHEST_SHIFT = -6.0, 6.0
LARGEST_SHARE = 1 / 3
"""Of all genes, for one regulator. A small effect looks like none, so without a limit a hub would claim all."""
SPREADS = (0, 0.5, 0.8, 1.2, 1.6, 2.0)
LEVELS = np.linspace(-4, 4, 33)
LEVEL_SPREAD = 0.5
"""Of the log of the number of edges, around what the knowledge expects."""
TARGETS_PER_LOG = 10
"""This many likelihood ratios, each within exp(60) of 1, are multiplied without overflow."""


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
    def fit(cls, log_odds: np.ndarray, factors: np.ndarray, differ: bool, base: float) -> "Hubs":
        """From the prior and the Bayes factors of some targets, both (targets, regulators)."""
        highest = min(float(logit(LARGEST_SHARE)) - base, HIGHEST_SHIFT)
        grid = highest + GRID_STEPS * (highest - LOWEST_SHIFT)
        odds, likelihood = np.exp(log_odds), np.zeros((len(grid), log_odds.shape[1]))
        for start in range(0, len(odds), TARGETS_PER_LOG):
            some, ratios = slice(start, start + TARGETS_PER_LOG), np.ones(likelihood.shape)
            _multiply_ratios(np.exp(grid), odds[some], factors[some], ratios)
            likelihood += np.log(ratios)
        scaled = np.exp(likelihood - likelihood.max(axis=0))
        spread, level = (values.ravel() for values in np.meshgrid(SPREADS if differ else SPREADS[:1], LEVELS))
        centre = level - spread**2 / 2  # so that the level alone sets the mean number of edges
        priors = np.exp(-0.5 * ((grid - centre[:, None]) / np.maximum(spread, 0.3)[:, None]) ** 2) + 1e-300
        priors /= priors.sum(axis=1, keepdims=True)
        evidence = np.log(priors @ scaled).sum(axis=1) + _fair_log_prior(level, priors @ np.exp(grid))
        belief = np.exp(evidence - evidence.max())
        belief /= belief.sum()
        return cls(grid, scaled * (belief @ priors)[:, None], float(belief @ spread))

    def shift(self, log_odds: np.ndarray, factors: np.ndarray, regulator: int | None = None) -> np.ndarray:
        """What to add to prior log-odds. Pass the factors that the fit saw, so that no edge supports itself.

        The edges are one from each regulator, or all from `regulator`.
        """
        multiples, sums = np.exp(self.grid), np.zeros((2, len(log_odds)))
        posterior = self.posterior if regulator is None else self.posterior[:, [regulator]]
        _add_shares(multiples, np.ascontiguousarray(posterior), np.exp(log_odds), factors, sums)
        return np.log(sums[1] / sums[0])


@kernel
def _multiply_ratios(
    multiples: np.ndarray, odds: np.ndarray, factors: np.ndarray, ratios: np.ndarray
) -> None:
    """By each target's likelihood ratio at each multiple of the odds."""
    for g in range(len(multiples)):
        multiple = multiples[g]
        for t in range(len(odds)):
            for i in range(odds.shape[1]):
                shifted = multiple * odds[t, i]
                ratios[g, i] *= (1.0 + shifted * factors[t, i]) / (1.0 + shifted)


@kernel
def _add_shares(
    multiples: np.ndarray, posterior: np.ndarray, odds: np.ndarray, factors: np.ndarray, sums: np.ndarray
) -> None:
    """The posterior without each edge's own ratio, summed over the grid: plain, and times the multiple."""
    shared = posterior.shape[1] == 1
    for g in range(len(multiples)):
        multiple, first = multiples[g], posterior[g, 0]
        for i in range(len(odds)):
            shifted = multiple * odds[i]
            share = (first if shared else posterior[g, i]) * (1.0 + shifted) / (1.0 + shifted * factors[i])
            sums[0, i] += share
            sums[1, i] += share * multiple
