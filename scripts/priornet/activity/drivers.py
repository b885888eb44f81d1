"""The regulators whose activity changes most, over time, between groups, or else between samples."""

import numpy as np
from scipy import stats

from priornet.activity.conditions import conditions_of
from priornet.activity.linear import beyond, indicators, q_values, residual_squares, squares
from priornet.activity.units import Units
from priornet.data.experiment import Experiment

FEWEST_TARGETS = 3
"""With fewer, an activity is little more than one gene's level, and is not tested."""
MOST_DEGREE = 3
"""Of the curve over time that stands in where no time has replicates."""


def drivers(
    experiment: Experiment, activities: np.ndarray, decoys: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Scores and q-values. `decoys` are the activities of random sets of genes.

    The score is an activity's change, in variance, over that of the decoys. A driver must change more than its
    replicates do, and more than the decoys, so its p-value is the larger of those two tests'.
    """
    cells = conditions_of(experiment)
    units = Units.of(experiment, np.vstack([activities, decoys]), cells)
    cells = [cells[i] for i in units.first]
    nuisance = units.nuisance(np.arange(len(cells)), cells)
    design, base = beyond(indicators(cells), nuisance)
    if len(design) + len(base) == len(cells):
        design, base = beyond(_curves(cells), nuisance)
    noise, freedom = residual_squares(units.activities, design, base)
    if len(design) and freedom:
        changes = squares(units.activities, design)
        beyond_noise = stats.f.sf(changes / len(design) / (noise / freedom), len(design), freedom)
    else:
        changes = residual_squares(units.activities, beyond(design, units.covariates)[1])[0]
        beyond_noise = np.zeros(len(changes))
    changes, by_chance = np.split(changes, [len(activities)])
    mean, variance = by_chance.mean(), by_chance.var() + 1e-12
    beyond_decoys = stats.gamma.sf(changes, mean**2 / variance, scale=variance / mean)
    p_values = np.maximum(beyond_noise[: len(changes)], beyond_decoys)
    return changes / mean, q_values(np.where(counts >= FEWEST_TARGETS, p_values, np.nan))


def _curves(cells: list[tuple]) -> np.ndarray:
    arms, times = zip(*cells, strict=True)
    distinct, rank = np.unique(times, return_inverse=True)
    degree = min(MOST_DEGREE, (len(distinct) - 1) // 2)
    powers = (rank / len(distinct) - 0.5) ** np.arange(degree + 1)[:, None]
    return (indicators(arms)[:, None] * powers).reshape(-1, len(times))
