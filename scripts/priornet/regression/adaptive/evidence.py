"""What the data say about each candidate regulator of one target."""

from dataclasses import dataclass, replace

import numpy as np

from priornet.data.vectors import orthonormal
from priornet.design.adjusted import Adjusted
from priornet.methods.adaptive import MOST_COLUMNS_STORED
from priornet.regression.adaptive.gibbs import sample_models
from priornet.regression.adaptive.rows import Rows

PUSH_SIZE, PUSH_ODDS = 1.5, 0.2
FORCED_ODDS = 1e30


@dataclass(frozen=True)
class Fit:
    """What all targets' regressions share."""

    shapes: np.ndarray
    """The prior share of each shape of effect."""
    effect_size: float = 0.3
    """The prior standard deviation of an effect, in units of the noise per standard deviation of its regulator.

    It starts low: strong effects soon raise it, while too high a value takes weak data for proof of no edge.
    """
    heat: float = 1.0
    """What a row is worth, as a share of an independent one: the power to which the likelihood is raised."""


@dataclass(frozen=True)
class Evidence:
    log_factors: np.ndarray  # (regulators,): log Bayes factors
    coefficients: np.ndarray  # (regulators,): of z-scores, given that the edge exists
    inclusion: np.ndarray  # (columns,)


@dataclass(frozen=True)
class Regression:
    """Whitened columns: every regulator in each shape, then a push for each series."""

    rows: Rows
    columns: np.ndarray
    gram: np.ndarray
    squares: np.ndarray
    slopes: np.ndarray
    """(shapes, regulators): the linear part of each effect."""
    own: np.ndarray
    adjusted: Adjusted

    @classmethod
    def of(cls, rows: Rows, saturating: bool, adjusted: Adjusted) -> "Regression":
        effects = rows.effects(rows.data.regulators, saturating)
        columns = rows.whiten(np.vstack([*effects, rows.pushes()]))
        gram = columns @ columns.T if len(columns) <= MOST_COLUMNS_STORED else np.empty((0, 0))
        own = rows.whiten(rows.own(np.arange(len(rows.levels))))
        slopes = (effects * effects[0]).mean(axis=2)
        return cls(rows, columns, gram, np.einsum("ij,ij->i", columns, columns), slopes, own, adjusted)

    def with_responses(self, targets: np.ndarray, levels: np.ndarray) -> "Regression":
        """With other levels for these targets. The regulators stay as they were."""
        own = self.own.copy()
        own[targets] = self.rows.whiten(replace(self.rows, levels=levels).own(np.arange(len(targets))))
        return replace(self, own=own)

    def covariates(self, target: int) -> np.ndarray:
        """An orthonormal basis of what is in every model of this target."""
        covariates = self.own[target, 1:]
        if not self.rows.data.experiment.regulated[target].all():
            covariates = np.vstack([covariates, self.rows.whiten(self.rows.unknowns(target))])
        return orthonormal(covariates)

    def evidence(
        self, target: int, log_odds: np.ndarray, fit: Fit, steps: int, random: np.ndarray
    ) -> Evidence:
        """`log_odds` is the prior, -inf for a gene that is no candidate."""
        basis, regulators = self.covariates(target), len(log_odds)
        response = self.own[target, 0] - basis @ self.own[target, 0] @ basis
        projected = np.vstack([response, basis]) @ self.columns.T
        odds = np.minimum(np.exp(log_odds), FORCED_ODDS)
        effects, pushes = self.slopes.size, len(self.columns) - self.slopes.size
        rows, heat = len(response) - len(basis), fit.heat * self.adjusted.worth[target]
        freedom = round(heat * rows)
        if freedom < 1 or not odds.any() or not response.any():
            return Evidence(np.zeros(regulators), np.zeros(regulators), np.zeros(len(self.columns)))
        inside, outside, means = sample_models(
            self.columns,
            self.gram,
            projected[1:],
            self.squares - np.einsum("ij,ij->j", projected[1:], projected[1:]),
            projected[0],
            # No fit counts as closer than the replicates agree.
            response @ response + (self.adjusted.noise[target] + 1e-9) * rows,
            np.repeat([fit.effect_size**-2, PUSH_SIZE**-2], [effects, pushes]) / heat,
            np.append(np.outer(fit.shapes, odds), np.full(pushes, PUSH_ODDS)),
            np.append((np.arange(effects) + regulators) % effects, np.arange(effects, effects + pushes)),
            freedom,
            steps,
            random,
        )
        shape = self.slopes.shape
        present = inside[:effects].reshape(shape).sum(axis=0) + 1e-300
        absent = outside[:effects].reshape(shape).mean(axis=0) + 1e-300
        log_factors = np.where(odds > 0, np.log(present) - np.log(absent) - np.log(odds + 1e-300), 0)
        return Evidence(
            log_factors, (means[:effects].reshape(shape) * self.slopes).sum(axis=0) / present, inside
        )
