"""How far the likelihood overstates the evidence, measured on decoy regulators."""

import numpy as np

from priornet.regression.adaptive.best_models import BestModels

QUANTILE, CHI_SQUARE_AT_QUANTILE = 0.99, 6.635
SHIFTS, MOST_DECOYS = 4, 200


def inflation(models: BestModels, residuals: np.ndarray, basis: np.ndarray, variances: np.ndarray) -> float:
    """The decoys' upper test statistics, relative to what a correct model would give.

    A decoy is a regulator's profile moved to another series, or along a single one. It keeps the trends and the
    smoothness that let a false regulator fit, and has no effect of its own.
    """
    rows = models.regression.rows
    data, count = rows.data, len(rows.gaps)
    profiles = rows.effects(data.regulators[:: -(-len(data.regulators) // MOST_DECOYS)], False)[0] / rows.gain
    starts = np.flatnonzero(np.diff(data.experiment.series[data.experiment.rows[0]])) + 1
    shifts = starts[:SHIFTS] if len(starts) else np.arange(1, SHIFTS + 1) * count // (SHIFTS + 1)
    decoys = rows.whiten(np.vstack([np.roll(profiles, shift, axis=1) for shift in shifts]) * rows.gain)
    squares = models.seen @ np.square(decoys).T - np.square(basis @ decoys.T).sum(axis=1)
    statistics = np.square(residuals @ decoys.T) / np.maximum(squares, 1e-9) / variances[:, None]
    return max(1.0, float(np.quantile(statistics, QUANTILE)) / CHI_SQUARE_AT_QUANTILE)
