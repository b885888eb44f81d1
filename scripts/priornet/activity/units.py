"""The independent units of an experiment, on which activities are tested."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from priornet.activity.linear import averaging, indicators
from priornet.model.experiment import Experiment


def cells_per_sample(experiment: Experiment) -> np.ndarray:
    return np.bincount(experiment.cells.pools) if experiment.cells else np.ones(len(experiment.sheet.samples))


@dataclass(frozen=True)
class Units:
    """Samples; or where they are cells of known donors, the mean of each donor's cells that are alike."""

    activities: np.ndarray  # (regulators, units)
    covariates: np.ndarray  # (covariates, units)
    first: np.ndarray
    """A sample of each unit, for its labels."""
    series: np.ndarray
    """The donor or series of each unit, or ""."""
    replicated: bool
    """False for cells of one donor or of none, which are no replicates of a condition."""

    @classmethod
    def of(cls, experiment: Experiment, activities: np.ndarray, alike: Sequence[tuple]) -> "Units":
        series, covariates = np.array(experiment.sheet.series), experiment.covariates.values
        if not experiment.is_single_cell or len(set(series)) == 1:
            return cls(activities, covariates, np.arange(len(series)), series, not experiment.is_single_cell)
        means, first = averaging(list(zip(series, alike, strict=True)), cells_per_sample(experiment))
        return cls(activities @ means, covariates @ means, first, series[first], True)

    def nuisance(self, chosen: np.ndarray, conditions: Sequence) -> np.ndarray:
        """The covariates of some units, and their series if those pair their conditions."""
        series = self.series[chosen].tolist()
        paired = len(set(zip(series, conditions, strict=True))) > len(set(series))
        return np.vstack([self.covariates[:, chosen], indicators(series if paired else [""] * len(series))])
