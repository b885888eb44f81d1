"""Values far outside their gene's range, which a few samples would otherwise turn into edges."""

from statistics import NormalDist

import numpy as np

from priornet.model.experiment import Experiment

WINSORISING_ROUNDS = 8
"""Each round about halves an outlier that is so far out that it sets the spread."""


def without_outliers(levels: np.ndarray, redescending: np.ndarray, experiment: Experiment) -> np.ndarray:
    """Winsorised. In the `redescending` genes, a value k times too far out comes back to 1 / k of the limit.

    At the limit itself, genes that are extreme in the same few samples would still correlate.
    """
    bounded = _winsorised(levels, *_borne_out(levels, experiment))
    centre = bounded.mean(axis=1, keepdims=True)
    far = redescending[:, None] & (np.abs(levels - centre) > np.abs(bounded - centre))
    share = np.divide(bounded - centre, levels - centre, out=np.ones(levels.shape), where=far)
    return centre + (bounded - centre) * share


def ordinary_share(values: np.ndarray) -> np.ndarray:
    """The share of each row's standard deviation that is not owed to a few extreme samples."""
    return _winsorised(values, np.inf, -np.inf).std(axis=1) / (values.std(axis=1) + 1e-300)


def _borne_out(levels: np.ndarray, experiment: Experiment) -> tuple[np.ndarray, np.ndarray]:
    """The range in which a value is a response: that of the times before and after, or any in a perturbed sample."""
    lowest, highest = np.full(levels.shape, np.inf), np.full(levels.shape, -np.inf)
    if experiment.is_time_series:
        earlier, later = experiment.rows
        for points, neighbours in ((earlier, later), (later, earlier)):
            lowest[:, points] = np.minimum(lowest[:, points], levels[:, neighbours])
            highest[:, points] = np.maximum(highest[:, points], levels[:, neighbours])
    perturbed = experiment.perturbed[:, 1]
    lowest[:, perturbed], highest[:, perturbed] = -np.inf, np.inf
    return lowest, highest


def _winsorised(levels: np.ndarray, lowest: np.ndarray | float, highest: np.ndarray | float) -> np.ndarray:
    """Pulled in to where the largest of as many normal values would lie, or to the given range if that is wider."""
    reach = NormalDist().inv_cdf(1 - 0.25 / levels.shape[1])
    for _ in range(WINSORISING_ROUNDS):
        centre, spread = levels.mean(axis=1, keepdims=True), levels.std(axis=1, keepdims=True)
        levels = levels.clip(
            np.minimum(centre - reach * spread, lowest), np.maximum(centre + reach * spread, highest)
        )
    return levels
