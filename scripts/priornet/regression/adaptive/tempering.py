"""How far the likelihood overstates the evidence, measured on genes that cannot be the cause."""

import numpy as np

from priornet.design.innovations import by_chance
from priornet.model.vectors import evenly, without
from priornet.regression.adaptive.best_models import BestModels, Residuals

SHIFTS, MOST_DECOYS = 4, 200


def median_inflation(models: BestModels, residuals: Residuals) -> float:
    """The median test statistic of any gene, relative to what a model that holds every cause would leave."""
    rows = models.regression.rows
    genes = evenly(np.flatnonzero(rows.levels.any(axis=1)), MOST_DECOYS)
    # With few samples, many models still lack a hub that reaches most genes. That is no misfit.
    drivers = rows.effects(np.array(models.regression.adjusted.structure.drivers, int), False)[0]
    return _quantile(models, residuals, without(rows.effects(genes, False)[0], drivers), 0.5)


def decoy_inflation(models: BestModels, residuals: Residuals) -> float:
    """The decoys' upper test statistics in a time series, relative to what a correct model would give.

    A decoy is a regulator's profile moved to another series, or along a single one. It keeps the trends and the
    smoothness that let a false regulator fit, and has no effect of its own.
    """
    rows = models.regression.rows
    experiment, count = rows.data.experiment, len(rows.gaps)
    profiles = rows.effects(evenly(rows.data.regulators, MOST_DECOYS), False)[0] / rows.gain
    starts = np.flatnonzero(np.diff(experiment.series[experiment.rows[0]])) + 1
    shifts = starts[:SHIFTS] if len(starts) else np.arange(1, SHIFTS + 1) * count // (SHIFTS + 1)
    decoys = np.vstack([np.roll(profiles, shift, axis=1) for shift in shifts]) * rows.gain
    # It is the best of the false regulators that competes with a true one.
    return _quantile(models, residuals, decoys, 1 - 1 / (len(profiles) + 1))


def _quantile(models: BestModels, residuals: Residuals, columns: np.ndarray, quantile: float) -> float:
    """Of the statistics for adding each new column to each model, over what chance would give."""
    columns = models.regression.rows.whiten(columns)
    squares = models.seen @ np.square(columns).T - residuals.explained(columns)
    statistics = (
        np.square(residuals.values @ columns.T) / np.maximum(squares, 1e-9) / residuals.variances[:, None]
    )
    expected = (residuals.freedom * by_chance(residuals.freedom, quantile))[:, None]
    new = squares > 1e-4
    return float(np.quantile((statistics / expected)[new], quantile)) if new.any() else 0.0
