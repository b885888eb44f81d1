"""What all targets' regressions share, learned from a sample of them by expectation-maximisation."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from priornet.design.adjusted import Adjusted, Structure
from priornet.model.dataset import Dataset
from priornet.regression.adaptive.best_models import BestModels, Residuals
from priornet.regression.adaptive.dynamics_fit import fit_dynamics
from priornet.regression.adaptive.evidence import Evidence, Fit, Regression
from priornet.regression.adaptive.rows import THRESHOLDS, Dynamics, Rows
from priornet.regression.adaptive.tempering import decoy_inflation, median_inflation

MOST_PAIRS_WITH_SHAPES = 250_000
"""Shapes take four times as long, and on real genomes they gain nothing."""
INFLATION_POWER = 0.7
"""Weak true regulators inflate the statistics too, so only this power of the inflation is misfit."""


@dataclass(frozen=True)
class Settings:
    regression: Regression
    fit: Fit
    inflation: float = 1.0
    """What the targets' best models leave of it."""

    @classmethod
    def first(cls, data: Dataset, adjusted: Adjusted, left_out: Collection[str]) -> "Settings":
        rows = Rows(data, adjusted.levels, Dynamics(even="gaps" in left_out))
        pairs = len(data.regulators) * len(data.genes)
        saturating = "saturation" not in left_out and pairs <= MOST_PAIRS_WITH_SHAPES
        shapes = 1 + len(THRESHOLDS) * saturating
        fit = Fit(np.full(shapes, 1 / shapes), power=_likelihood_power(adjusted.structure, rows, 1))
        return cls(Regression.of(rows, saturating, adjusted), fit)

    def refitted(self, targets: np.ndarray, found: list[Evidence], left_out: Collection[str]) -> "Settings":
        regression, fit, rows = self.regression, self.fit, self.regression.rows
        structure = regression.adjusted.structure
        inclusion = np.array([one.inclusion for one in found])
        models = BestModels(regression, targets, inclusion)
        residuals = models.residuals(rows)
        by_shape = inclusion[:, : regression.slopes.size].reshape(len(targets), *regression.slopes.shape)
        edges = by_shape.sum(axis=1)
        if len(fit.shapes) > 1:
            counts = (by_shape * (edges[:, None] > 0.5)).sum(axis=(0, 2)) + 1  # Laplace's rule
            fit = replace(fit, shapes=counts / counts.sum())
        if "effect-size" not in left_out:
            coefficients = np.array([one.coefficients for one in found])
            fit = replace(fit, effect_size=_effect_size(fit, edges, coefficients, residuals))

        # The copies and the dimensions that adjusting took are accounted for already.
        expected = 1 / _likelihood_power(structure, rows, 1)
        left = median_inflation(models, residuals) / expected
        timed = rows.data.experiment.is_time_series
        if "tempering" not in left_out:
            misfit = max(left, decoy_inflation(models, residuals) / expected) if timed else left
            fit = replace(fit, power=_likelihood_power(structure, rows, misfit))
        if timed:
            free = {"measurement", "lead", "pushes"} - set(left_out)
            if np.ptp(rows.gaps):
                free.add("memory")
            if (dynamics := fit_dynamics(models, free)) != rows.dynamics:
                regression = Regression.of(
                    replace(rows, dynamics=dynamics), len(fit.shapes) > 1, regression.adjusted
                )
        return Settings(regression, fit, left)


def _likelihood_power(structure: Structure, rows: Rows, misfit: float) -> float:
    return structure.worth(len(rows.gaps)) / max(misfit, 1) ** INFLATION_POWER


def _effect_size(fit: Fit, edges: np.ndarray, coefficients: np.ndarray, residuals: Residuals) -> float:
    """The posterior's mean square, of which its variance is most where the data are few."""
    # A copy of a gene fits it exactly, and would outweigh all other edges.
    squares = np.minimum(np.square(coefficients) / residuals.variances[:, None], residuals.freedom[:, None])
    squares += 1 / (fit.power * residuals.freedom[:, None] + fit.effect_size**-2)
    edges = edges * (edges > 0.5)  # the many unlikely ones would only hand the old value back
    total = (edges * squares).sum() + Fit.effect_size**2  # the start counts as an edge
    return float(np.sqrt(total / (edges.sum() + 1)))
