"""The regulators whose activity changes most, over time, between groups, or else between samples."""

import numpy as np
from scipy.special import fdtrc, gammaincc

from priornet.activity.conditions import conditions_of
from priornet.activity.linear import beyond, indicators, q_values, residual_squares, squares
from priornet.activity.units import Units
from priornet.model.experiment import Experiment

FEWEST_TARGETS = 3
"""With fewer, an activity is little more than one gene's level, and is not tested."""
MOST_DEGREE = 3
"""Of the curve over time that stands in where no time has replicates."""


def drivers(
    experiment: Experiment, activities: np.ndarray, decoys: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Scores and q-values. `decoys` are the activities of random sets of genes.

    The score is an activity's change beyond its noise, in variance, over the decoys' change. The test is against
    the replicates, or where there are none, against the decoys.
    """
    cells = conditions_of(experiment)
    units = Units.of(experiment, np.vstack([activities, decoys]), cells)
    cells = [cells[i] for i in units.first]
    nuisance = units.nuisance(np.arange(len(cells)), cells)
    design, base = beyond(indicators(cells), nuisance)
    replicated = len(design) > 0 and len(design) + len(base) < len(cells)
    if not replicated:
        design, base = beyond(_curves(cells), units.covariates)
    left, freedom = residual_squares(units.activities, design, base)
    changes, noise = left, np.zeros(len(left))
    if len(design) and freedom:
        changes, noise = squares(units.activities, design), left / freedom * len(design)
    real, by_chance = slice(len(activities)), changes[len(activities) :]
    mean, variance = by_chance.mean() + 1e-12, by_chance.var() + 1e-12
    if replicated:
        p_values = fdtrc(len(design), freedom, changes[real] / noise[real])
    else:
        p_values = gammaincc(mean**2 / variance, changes[real] * mean / variance)
    scores = (changes - noise)[real].clip(min=0) / mean
    # Regulons overlap, and an F-test's far tail is only roughly right, so the stricter rate is given.
    return scores, q_values(np.where(counts >= FEWEST_TARGETS, p_values, np.nan), "by")


def _curves(cells: list[tuple]) -> np.ndarray:
    arms, times = zip(*cells, strict=True)
    distinct, rank = np.unique(times, return_inverse=True)
    degree = min(MOST_DEGREE, (len(distinct) - 1) // 2)
    powers = (rank / len(distinct) - 0.5) ** np.arange(degree + 1)[:, None]
    return (indicators(arms)[:, None] * powers).reshape(-1, len(times))
