"""Hidden factors: unmeasured causes, such as a batch or a growth rate, that move most genes at once.

The genes' correlations are split into a part of low rank and a sparse rest. The rank is the lowest that brings
the genomic inflation about as low as any does. Taking out an ordinary hub leaves it as it was.
"""

import numpy as np

from priornet.design.innovations import INFLATION_BY_REGULATION, Innovations
from priornet.model.experiment import Experiment
from priornet.model.vectors import orthonormal, without

GENES_PER_FACTOR, SAMPLES_PER_FACTOR = 20, 4
"""With fewer, a factor would fit noise and single genes."""
LEFT_IN_TIME_SERIES = 1.2
"""The inflation that may stay once there are factors. A hub causes less of it there, and a factor does more harm."""
ROUNDS, TURNS = 12, 50
LEAST_EVEN = 0.08
"""The lower tertile of the squared loadings over their mean: 0.19 for normal loadings, and near 0 for a hub's."""


def hidden_factors(profiles: np.ndarray, experiment: Experiment, lost: int, copies: float) -> np.ndarray:
    """(factors, points), from some genes' unit profiles, of which covariates took `lost` dimensions."""
    most = min(len(profiles) / GENES_PER_FACTOR, (profiles.shape[1] / copies - lost) / SAMPLES_PER_FACTOR)
    fits, inflation = [profiles[:0]], [Innovations.of(profiles, experiment).inflation(lost)]
    allowed = LEFT_IN_TIME_SERIES if experiment.is_time_series else INFLATION_BY_REGULATION
    correlations = (profiles @ profiles.T).astype(np.float32)
    axes = np.linalg.eigh(_bounded(correlations))[1]
    for rank in range(1, int(most) + 1):
        if min(inflation) <= allowed * copies:
            break
        fits.append(_robust_loadings(correlations, axes[:, -rank:]).T @ profiles)
        inflation.append(Innovations.of(without(profiles, fits[-1]), experiment).inflation(lost + rank))
    if inflation[0] <= INFLATION_BY_REGULATION * min(inflation):
        return fits[0]
    return next(fit for fit, value in zip(fits, inflation, strict=True) if value <= allowed * min(inflation))


def moving_most(factors: np.ndarray, profiles: np.ndarray) -> np.ndarray:
    """Without those that leave a third of the genes alone, as a hub at the top of a cascade does.

    Varimax first turns the factors so that each moves as few genes as it can.
    """
    if not len(factors):
        return factors
    basis = orthonormal(factors)
    loadings, scores = np.linalg.qr(profiles @ basis.T)
    turn = np.eye(loadings.shape[1])
    for _ in range(TURNS):
        turned = loadings @ turn
        left, _, right = np.linalg.svd(loadings.T @ (turned**3 - turned * np.mean(turned**2, axis=0)))
        turn = left @ right
    squares = np.square(loadings @ turn)
    even = np.quantile(squares, 1 / 3, axis=0) > LEAST_EVEN * squares.mean(axis=0)
    return turn.T[even] @ scores @ basis


def _robust_loadings(correlations: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """Those that fit the correlations under Huber's loss, which leaves the few large ones unexplained."""
    fitted = np.zeros_like(correlations)
    for _ in range(ROUNDS):
        winsorised = fitted + _bounded(correlations - fitted)
        axes = np.linalg.qr(winsorised @ axes)[0]
        fitted = axes @ (axes.T @ winsorised @ axes) @ axes.T
    return axes


def _bounded(residuals: np.ndarray) -> np.ndarray:
    bound = 2 * np.median(np.abs(residuals[::7]))  # Huber's 1.35 standard deviations, from a sample of rows
    return residuals.clip(-bound, bound)
