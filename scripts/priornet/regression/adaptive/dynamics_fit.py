"""The shared settings of a time course, by likelihood under the targets' current best models."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from priornet.priors.log_odds import expit
from priornet.regression.adaptive.best_models import BestModels
from priornet.regression.adaptive.rows import Dynamics

GRIDS: dict[str, tuple[Any, ...]] = {
    "memory": (0.2, 0.4, 0.6, 0.75, 0.9),
    "measurement": (0, 0.2, 0.4, 0.6, 0.8),
    "lead": (0, 0.15, 0.3),
}
MOST_PULSE_ENDS, PUSH_ROUNDS = 24, 20


def _log_likelihood(models: BestModels, dynamics: Dynamics) -> float:
    """Restricted, since in a short series the fitted terms alone would make the noise look like measuring error."""
    rows = replace(models.regression.rows, dynamics=dynamics)
    left = models.residuals(rows)
    whitening = models.seen.mean(axis=1).sum() * rows.log_determinant
    return float(-left.freedom @ np.log(left.variances) / 2 - whitening - left.log_volume)


def _with_pushes(models: BestModels, dynamics: Dynamics) -> Dynamics:
    """With the pulse under which single series best explain what the models leave, if any earns its BIC."""
    rows = replace(models.regression.rows, dynamics=dynamics)
    times = rows.data.experiment.times
    assert times is not None
    left = models.residuals(rows, with_pushes=False)
    residuals = left.values / (left.values.std(axis=1, keepdims=True) + 1e-9)
    ends = np.unique(times[rows.data.experiment.rows[1]])
    gains = {replace(dynamics, pulse=None): 0.0}
    for end in ends[:: -len(ends) // MOST_PULSE_ENDS].tolist():
        pushes = rows.whiten(replace(rows, dynamics=replace(dynamics, pulse=end)).pushes())
        squares = np.maximum(np.square(pushes).sum(axis=1) - left.explained(pushes), 0)
        gain, odds, size = _mixture(residuals @ pushes.T, squares)
        gains[replace(dynamics, pulse=end, push_odds=odds, push_size=size)] = gain - np.log(squares.size)
    return max(gains, key=gains.__getitem__)


def _mixture(products: np.ndarray, squares: np.ndarray) -> tuple[float, float, float]:
    """The gain in log-likelihood, and the pushes' odds and size, by expectation-maximisation."""
    odds, variance = Dynamics.push_odds, Dynamics.push_size**2
    for _ in range(PUSH_ROUNDS):
        spread = 1 + variance * squares
        log_odds = np.log(odds) + (variance * products**2 / spread - np.log(spread)) / 2
        gain = (np.logaddexp(0, log_odds) - np.log1p(odds)).sum()
        pushed = expit(log_odds)
        moments = (variance * products / spread) ** 2 + variance / spread
        variance = np.average(moments, weights=pushed + 1e-12)
        odds = (pushed.sum() + 1) / ((1 - pushed).sum() + 1)
    return float(gain), float(odds), float(np.sqrt(variance))


def fit_dynamics(models: BestModels, free: set[str]) -> Dynamics:
    """One round over the settings named in `free`."""
    dynamics = models.regression.rows.dynamics
    for name, grid in GRIDS.items():
        if name in free:
            dynamics = max(
                (replace(dynamics, **{name: value}) for value in grid), key=partial(_log_likelihood, models)
            )
    return _with_pushes(models, dynamics) if "pushes" in free else dynamics
