"""Regulators and targets as regression rows, built once for every engine."""

from dataclasses import dataclass

import numpy as np

from priornet.model.dataset import Dataset
from priornet.model.vectors import standardise, without

COST_OF_A_COPY = 4
"""Of a row, in products with it."""


def published_levels(data: Dataset) -> np.ndarray:
    """The values as the papers' methods take them: adjusted only for covariates that the user names."""
    experiment = data.experiment
    if experiment.design.covariates_named:
        return without(experiment.values, experiment.at_points(experiment.design.covariate_matrix))
    return experiment.values


@dataclass(frozen=True)
class Design:
    """Rows that are centred and of unit length. Their products are correlations, which a regression needs."""

    predictors: np.ndarray  # (regulators, rows)
    responses: np.ndarray  # (genes, rows)
    predictor_lengths: np.ndarray
    response_lengths: np.ndarray

    @classmethod
    def of(cls, data: Dataset, levels: np.ndarray | None = None) -> "Design":
        levels = published_levels(data) if levels is None else levels
        earlier, later = data.experiment.rows
        predictors, predictor_lengths = standardise(levels[data.regulators].take(earlier, axis=1))
        responses, response_lengths = standardise(levels.take(later, axis=1))
        return cls(predictors, responses, predictor_lengths, response_lengths)

    def products(self, vectors: np.ndarray, regulators: np.ndarray) -> np.ndarray:
        if len(regulators) * COST_OF_A_COPY > len(self.predictors):
            return (vectors @ self.predictors.T)[..., regulators]
        return vectors @ self.predictors[regulators].T

    def correlations(self, target: int, regulators: np.ndarray) -> np.ndarray:
        return self.products(self.responses[target], regulators)

    def in_data_units(self, coefficients: np.ndarray, target: int) -> np.ndarray:
        lengths = self.predictor_lengths
        return coefficients * self.response_lengths[target] / np.where(lengths > 0, lengths, np.inf)
