"""Factors that are not hidden, since a measured gene is their cause: a hub that reaches most genes."""

import numpy as np

from priornet.design.innovations import Innovations
from priornet.model.experiment import Experiment
from priornet.model.vectors import orthonormal, standardise


def unmeasured(
    factors: np.ndarray,
    levels: np.ndarray,
    sample: np.ndarray,
    candidates: np.ndarray,
    experiment: Experiment,
) -> tuple[np.ndarray, np.ndarray]:
    """The factors of `levels[sample]`, less the directions that single genes among the `candidates` drive.

    Also those genes.
    """
    if not len(factors):
        return factors, np.empty(0, int)
    basis, innovations = orthonormal(factors), Innovations.of(levels, experiment)
    loadings = standardise(levels[sample])[0] @ basis.T
    moves = loadings.T @ innovations.new[sample] if experiment.is_time_series else basis
    leaders = _leaders(innovations.past @ orthonormal(moves).T)
    drivers = leaders[candidates[leaders]]
    if not len(drivers):
        return factors, np.empty(0, int)
    driven = np.linalg.lstsq(moves.T, innovations.past[drivers].T)[0]
    return np.linalg.svd(driven)[0][:, len(drivers) :].T @ basis, drivers


def _leaders(correlations: np.ndarray) -> np.ndarray:
    """The genes, at most one for each factor, that follow the factors far more closely than the next one does.

    Targets carry noise of their own, and a cause does not. Among targets alone, the gaps between the highest
    log signal-to-noise ratios, each times its rank, are exponential with one mean (Renyi). A lead counts if
    chance would give it less than once in as many tries as there are genes.
    """
    genes, factors = correlations.shape
    explained = np.square(correlations).sum(axis=1).clip(1e-9, 1 - 1e-9)
    best = np.argsort(-explained, kind="stable")[: factors + int(np.sqrt(genes)) + 1]
    gaps = -np.diff(np.log(explained / (1 - explained))[best]) * np.arange(1, len(best))
    clear = np.flatnonzero(gaps[:factors] > gaps[factors:].mean() * np.log(genes))
    return best[: clear.max(initial=-1) + 1]
