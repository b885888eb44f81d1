"""Lirnet's meta-prior: a regulator's penalty in a module, learned from their regulatory features."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize

from priornet.model.dataset import Dataset
from priornet.priors.log_odds import expit, logit


def module_features(data: Dataset, modules: np.ndarray) -> np.ndarray:
    """(modules, regulators, features): means over each module's genes."""
    sums = np.zeros((modules.max() + 1, *_features(data, 0).shape))
    for target, module in enumerate(modules):
        sums[module] += _features(data, target)
    return sums / np.bincount(modules)[:, None, None]


def _features(data: Dataset, target: int) -> np.ndarray:
    """A prior that was not built from features is the only feature."""
    if data.knowledge.features is not None:
        return data.knowledge.features[target]
    return logit(data.prior_of(target)).clip(-15, 15)[:, None]


@dataclass(frozen=True)
class MetaPrior:
    """Coefficients have a Laplace prior, whose rate falls with a logistic score of the features."""

    contrast: float
    """Rates lie within this distance of 1."""
    centre: np.ndarray
    spread: np.ndarray
    weights: np.ndarray
    """The intercept, then one for each feature."""
    markers: int
    """They follow the regulators in a program. They have no features, so their rate is 1."""

    @classmethod
    def flat(cls, features: np.ndarray, contrast: float, markers: int = 0) -> "MetaPrior":
        """Every rate is 1."""
        centre, spread = features.mean(axis=(0, 1)), features.std(axis=(0, 1))
        return cls(contrast, centre, spread + 1e-9, np.zeros(len(centre) + 1), markers)

    def _design(self, features: np.ndarray) -> np.ndarray:
        return np.insert((features - self.centre) / self.spread, 0, 1, axis=-1)

    def rates(self, features: np.ndarray) -> np.ndarray:
        rates = 1 + self.contrast * (1 - 2 * expit(self._design(features) @ self.weights))
        return np.pad(rates, [(0, 0), (0, self.markers)], constant_values=1)

    def refitted(self, features: np.ndarray, programs: np.ndarray) -> "MetaPrior":
        """With the weights under which these programs are likeliest."""
        programs = programs[:, : features.shape[1]]
        if not programs.any():
            return self
        design = self._design(features).reshape(programs.size, -1)
        sizes = np.abs(programs).ravel() / np.abs(programs).mean()

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            score = expit(design @ weights)
            rate = 1 + self.contrast * (1 - 2 * score)
            slope = ((1 / rate - sizes) * 2 * self.contrast * score * (1 - score)) @ design
            return (rate * sizes - np.log(rate)).sum() + weights @ weights / 2, slope + weights

        return replace(self, weights=minimize(loss, self.weights, jac=True, method="L-BFGS-B").x)
