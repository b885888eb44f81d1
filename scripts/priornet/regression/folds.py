"""The folds of cross-validation, as the L1 methods share them."""

import numpy as np

from priornet.model.dataset import Dataset
from priornet.runtime.seeds import generator

FOLDS = 5


def held_out_rows(data: Dataset, seed: int) -> list[np.ndarray]:
    """For each fit. The last fit is the final one, and holds out none."""
    # Whole series are held out; if there are too few, runs of consecutive rows.
    series = np.unique(data.experiment.series[data.experiment.rows[0]], return_inverse=True)[1]
    units = np.arange(len(series)) if data.experiment.times is None else series
    if units.max() + 1 < FOLDS:
        units = np.arange(len(series)) * FOLDS // len(series)
    fold = (generator(seed, "folds").permutation(units.max() + 1) % FOLDS)[units]
    return [np.flatnonzero(fold == number) for number in [*np.unique(fold), FOLDS]]


def fold_grams(predictors: np.ndarray, folds: list[np.ndarray]) -> list[np.ndarray]:
    whole = predictors @ predictors.T
    return [whole - predictors[:, rows] @ predictors[:, rows].T for rows in folds]
