"""Regulators and targets as regression rows, centred and of unit length."""

from dataclasses import dataclass

import numpy as np

from priornet.data.dataset import Dataset


def standardise(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row centred and of unit length, and the length that it had."""
    centred = np.ascontiguousarray(values - values.mean(axis=-1, keepdims=True))
    length = np.sqrt(np.einsum("...i,...i", centred, centred))
    centred /= np.where(length > 0, length, 1)[..., None]
    return centred, length


@dataclass(frozen=True)
class Design:
    """Products of these rows are correlations, which is all that a regression needs."""

    predictors: np.ndarray  # (regulators, rows)
    responses: np.ndarray  # (genes, rows)
    predictor_lengths: np.ndarray
    response_lengths: np.ndarray

    @classmethod
    def of(cls, data: Dataset) -> "Design":
        earlier, later = data.experiment.rows
        predictors, predictor_lengths = standardise(
            data.experiment.values[data.regulators].take(earlier, axis=1)
        )
        responses, response_lengths = standardise(data.experiment.values.take(later, axis=1))
        return cls(predictors, responses, predictor_lengths, response_lengths)

    def correlations(self, target: int) -> np.ndarray:
        return self.predictors @ self.responses[target]

    def in_data_units(self, coefficients: np.ndarray, target: int) -> np.ndarray:
        return coefficients * self.response_lengths[target] / self.predictor_lengths
