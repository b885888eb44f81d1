"""Expression on a scale on which a regression can be believed."""

import numpy as np

from priornet.design.factors import GENES_PER_FACTOR
from priornet.model.experiment import Experiment
from priornet.model.vectors import standardise

SPARSE_SHARE = 0.1
"""Of the values, tied at their genes' lowest, from which the number of genes seen is a covariate."""


def sample_covariates(experiment: Experiment) -> np.ndarray:
    """The sheet's, and for sparse counts what scaling leaves of depth: the share of zeros, and the mean level."""
    values = experiment.sample_values
    lowest = values == values.min(axis=1, keepdims=True)
    depth = np.vstack([lowest.mean(axis=0), standardise(values)[0].mean(axis=0)])
    # These come from the genes, as factors do, and among few they are the genes' own doing.
    if len(values) < len(depth) * GENES_PER_FACTOR or lowest.mean() - 1 / values.shape[1] < SPARSE_SHARE:
        return experiment.design.adjustment
    return np.vstack([experiment.design.adjustment, depth])


def seen_share(values: np.ndarray) -> np.ndarray:
    """Of each gene's values, those not tied at its lowest.

    For Poisson counts of a level that varies as much as it is large, this is also the share of their variance
    that is not counting noise: both are m / (1 + m) at a mean of m.
    """
    return ((values > values.min(axis=1, keepdims=True)).sum(axis=1) + 1) / values.shape[1]


def worth_of_sparse(values: np.ndarray) -> np.ndarray:
    """Two genes that are each seen in few samples match by chance far more often than normal ones do.

    The kurtosis of "seen or not" measures that, and each gene of a pair bears the square root of its excess.
    """
    seen = (values > values.min(axis=1, keepdims=True)).mean(axis=1).clip(1e-9, 0.5)
    return np.sqrt(np.minimum(3 / (1 / (seen * (1 - seen)) - 3), 1))


def replicate_noise(experiment: Experiment, samples: np.ndarray) -> np.ndarray:
    """Each gene's variance of a point's mean, from the spread of the samples behind it; 0 without replicates."""
    point, counts = experiment.point_of_sample, np.bincount(experiment.membership.points)
    if counts.max() == 1:
        return np.zeros(len(samples))
    explained = np.vstack([point == np.arange(len(counts))[:, None], experiment.design.adjustment])
    fit, _, rank, _ = np.linalg.lstsq(explained.T, samples.T)
    squares = np.square(samples - fit.T @ explained).sum(axis=1)
    return squares / max(len(point) - rank, 1) * np.mean(1 / counts)
