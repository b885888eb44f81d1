"""The simulation of Lo et al. 2012, whose true network is a model fitted to real data."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from priornet.model.dataset import Dataset
from priornet.network.selection import Network


@dataclass(frozen=True)
class FittedModel:
    data: Dataset
    coefficients: sparse.csr_array  # (targets, regulators), as gene numbers
    intercepts: np.ndarray
    noise: np.ndarray  # standard deviations

    @classmethod
    def of(cls, data: Dataset, network: Network) -> "FittedModel":
        """The selected edges, with their posterior mean coefficients."""
        regulators, targets = network.selected_pairs().T
        values = network.columns["coefficient"][network.columns["selected"]]
        coefficients = sparse.csr_array((values, (targets, regulators)), (len(data.genes),) * 2)
        earlier, later = data.experiment.rows
        residuals = data.experiment.values[:, later] - coefficients @ data.experiment.values[:, earlier]
        return cls(data, coefficients, residuals.mean(axis=1), residuals.std(axis=1, ddof=1))

    def simulate(self, rng: np.random.Generator) -> Dataset:
        """Series start at their measured levels and follow the model without noise; noise is added afterwards."""
        earlier, later = self.data.experiment.rows
        levels = self.data.experiment.values.copy()
        for before, after in zip(earlier, later, strict=True):
            levels[:, after] = self.intercepts + self.coefficients @ levels[:, before]
        levels[:, later] += self.noise[:, None] * rng.normal(size=(len(levels), len(later)))
        measured = self.data.experiment
        experiment = replace(
            measured,
            values=levels,
            observed=np.ones(levels.shape, bool),
            sample_values=levels[:, measured.point_of_sample],
        )
        # The known edges are true of yeast, and not of this network.
        return Dataset(experiment, self.data.regulators, self.data.knowledge.without_known())
