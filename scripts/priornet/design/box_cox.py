"""A power transformation for noise that changes with the level (Box & Cox 1964).

Levels are measured from the lowest value, of the table or of each gene, so it does not matter where zero lies.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from priornet.design.innovations import GENES_SAMPLED, Innovations
from priornet.model.experiment import Experiment
from priornet.model.vectors import evenly, standardise

TINY = 1e-100


@dataclass(frozen=True)
class BoxCox:
    floors: np.ndarray  # (genes, 1)
    power: float = 1.0

    @classmethod
    def none(cls, experiment: Experiment) -> "BoxCox":
        return cls(experiment.sample_values.min(axis=1, keepdims=True))

    @classmethod
    def fit(cls, experiment: Experiment) -> "BoxCox":
        """The likeliest, where each gene is regressed on its own past and on the genes that predict it best."""
        from scipy.optimize import minimize_scalar

        own, values = cls.none(experiment).floors, experiment.values
        # Values that are tied at the floor, as zero counts are, have no density.
        untied = experiment.measurable & ((values <= own).sum(axis=1) <= 1)
        genes = evenly(np.flatnonzero(untied), GENES_SAMPLED)
        if untied.sum() <= (experiment.measurable & ~untied).sum():
            return cls(own)
        predictors = Innovations.of(values[genes], experiment).best_predictors()
        fits = []
        for floors in own, np.full_like(own, own.min()):
            heights = (values - floors)[genes].clip(min=0)
            misfit = partial(_misfit, heights, predictors, experiment)
            found = minimize_scalar(misfit, bounds=(0, 1), options={"xatol": 0.01})
            fits.append((found.fun, cls(floors, float(found.x))))
        best = min(fits, key=lambda fit: fit[0])[1]

        def unexplained(levels: np.ndarray) -> float:
            lengths = standardise(levels[genes][:, experiment.rows[1]])[1]
            return (
                _log_residual(levels[genes], predictors, experiment) - np.log(lengths.clip(min=TINY)).mean()
            )

        # On log arrays a power often makes each gene more normal, and their relations less linear.
        return best if unexplained(best(values)) < unexplained(values) else cls(own)

    def __call__(self, values: np.ndarray) -> np.ndarray:
        return (values - self.floors).clip(min=0) ** self.power


def _misfit(heights: np.ndarray, predictors: np.ndarray, experiment: Experiment, power: float) -> float:
    """The negative log-likelihood of a value, with the Jacobian."""
    responses = heights[:, experiment.rows[1]]
    jacobian = (power - 1) * np.log(responses[responses > 0]).mean()
    return _log_residual(heights**power / power, predictors, experiment) - jacobian


def _log_residual(levels: np.ndarray, predictors: np.ndarray, experiment: Experiment) -> float:
    """The mean log of the lengths of the genes' residuals."""
    innovations = Innovations.of(levels, experiment)
    lengths = np.einsum("ij,ij->i", levels[:, experiment.rows[1]], innovations.new)
    lengths *= np.linalg.norm(innovations.residuals(predictors), axis=1)
    return float(np.log(lengths.clip(min=TINY)).mean())
