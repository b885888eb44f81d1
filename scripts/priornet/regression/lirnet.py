"""Lirnet's meta-prior (Lee et al. 2009): each pair's penalty, learned from its regulatory features."""

from dataclasses import dataclass, replace

import numpy as np

from priornet.data.dataset import Dataset
from priornet.priors.log_odds import expit, logit

LOW_PENALTY, HIGH_PENALTY = 0.25, 1.75


@dataclass(frozen=True)
class MetaPrior:
    """Coefficients have a Laplace prior, whose rate falls from high to low with a logistic score of the pair."""

    data: Dataset
    centre: np.ndarray
    spread: np.ndarray
    weights: np.ndarray

    @classmethod
    def flat(cls, data: Dataset, targets: np.ndarray) -> "MetaPrior":
        features = np.concatenate([_features(data, target) for target in targets])
        return cls(data, features.mean(axis=0), features.std(axis=0) + 1e-9, np.zeros(features.shape[1] + 1))

    def _design(self, target: int) -> np.ndarray:
        scores = (_features(self.data, target) - self.centre) / self.spread
        return np.column_stack([np.ones(len(scores)), scores])

    def penalties(self, target: int) -> np.ndarray:
        return HIGH_PENALTY - (HIGH_PENALTY - LOW_PENALTY) * expit(self._design(target) @ self.weights)

    def refitted(self, targets: np.ndarray, coefficients: np.ndarray) -> "MetaPrior":
        """With the weights under which these targets' coefficients are likeliest."""
        from scipy.optimize import minimize

        candidates = np.concatenate([self.data.candidates(target) for target in targets])
        design = np.concatenate([self._design(target) for target in targets])[candidates]
        sizes = np.abs(coefficients).ravel()[candidates]
        sizes /= sizes.mean() or 1

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            score = expit(design @ weights)
            rate = HIGH_PENALTY - (HIGH_PENALTY - LOW_PENALTY) * score
            slope = ((1 / rate - sizes) * (HIGH_PENALTY - LOW_PENALTY) * score * (1 - score)) @ design
            return (rate * sizes - np.log(rate)).sum() + weights @ weights / 2, slope + weights

        return replace(self, weights=minimize(loss, self.weights, jac=True, method="L-BFGS-B").x)


def _features(data: Dataset, target: int) -> np.ndarray:
    """(regulators, features). A prior that was not built from features is the only feature."""
    if data.knowledge.features is not None:
        return data.knowledge.features[target].astype(float)
    return logit(data.prior_of(target)).clip(-15, 15)[:, None]
