"""What the data say about each candidate regulator of one target."""

from dataclasses import dataclass, replace

import numpy as np

from priornet.design.adjusted import Adjusted
from priornet.methods.adaptive import MOST_PRODUCTS_STORED
from priornet.model.vectors import orthonormal
from priornet.regression.adaptive.focus import average_models
from priornet.regression.adaptive.gibbs import Candidates, multiply
from priornet.regression.adaptive.rows import Rows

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
    power: float = 1.0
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
    """In single precision, since reading them is most of the cost."""
    by_row: np.ndarray
    gram: np.ndarray
    squares: np.ndarray
    rings: np.ndarray
    rivals: np.ndarray
    """The shapes of one regulator are a ring of rivals."""
    slopes: np.ndarray
    """(shapes, regulators): the linear part of each effect."""
    own: np.ndarray
    adjusted: Adjusted

    @classmethod
    def of(cls, rows: Rows, saturating: bool, adjusted: Adjusted) -> "Regression":
        effects = rows.effects(rows.data.regulators, saturating)
        columns = rows.whiten(np.vstack([*effects, rows.pushes()])).astype(np.float32)
        slopes, places = (
            np.einsum("sij,ij->si", effects, effects[0]) / effects.shape[2],
            np.arange(len(columns)),
        )
        regulators, is_effect = slopes.shape[1], places < slopes.size
        return cls(
            rows,
            columns,
            by_row=np.ascontiguousarray(columns.T),
            gram=columns[: MOST_PRODUCTS_STORED // len(columns)] @ columns.T,
            squares=np.einsum("ij,ij->i", columns, columns, dtype=float),
            rings=np.where(is_effect, places % regulators, places - slopes.size + regulators),
            rivals=np.where(is_effect, (places + regulators) % slopes.size, places),
            slopes=slopes,
            own=rows.whiten(rows.own(np.arange(len(rows.levels)))),
            adjusted=adjusted,
        )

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

    def evidence(self, target: int, odds: np.ndarray, fit: Fit, steps: int, random: np.ndarray) -> Evidence:
        """`odds` is the prior, 0 for a gene that is no candidate."""
        basis, regulators = self.covariates(target), len(odds)
        response = self.own[target, 0] - basis @ self.own[target, 0] @ basis
        odds = np.minimum(odds, FORCED_ODDS)
        effects, pushes = self.slopes.size, len(self.columns) - self.slopes.size
        rows, power = len(response) - len(basis), fit.power * self.adjusted.worth[target]
        freedom = round(power * rows)
        if freedom < 1 or not odds.any() or not response.any():
            return Evidence(np.zeros(regulators), np.zeros(regulators), np.zeros(len(self.columns)))
        projected = np.empty((1 + len(basis), len(self.columns)), np.float32)
        multiply(np.concatenate([response[None], basis], dtype=np.float32), self.by_row, projected)
        projected = projected.astype(float)
        candidates = Candidates(
            self.gram,
            self.columns,
            self.by_row,
            projected[1:],
            self.squares - np.einsum("ij,ij->j", projected[1:], projected[1:]),
            projected[0],
            np.repeat(
                [fit.effect_size**-2 / power, self.rows.dynamics.push_size**-2 / power], [effects, pushes]
            ),
            np.append(np.outer(fit.shapes, odds), np.full(pushes, self.rows.dynamics.push_odds)),
            self.rivals,
        )
        # No fit counts as closer than the replicates agree.
        rss = response @ response + (self.adjusted.noise[target] + 1e-9) * rows
        inside, outside, means = average_models(candidates, self.rings, rss, freedom, steps, random)
        shape = self.slopes.shape
        present = inside[:effects].reshape(shape).sum(axis=0) + 1e-300
        absent = outside[:effects].reshape(shape).mean(axis=0) + 1e-300
        log_factors = np.where(odds > 0, np.log(present) - np.log(absent) - np.log(odds + 1e-300), 0)
        return Evidence(
            log_factors, (means[:effects].reshape(shape) * self.slopes).sum(axis=0) / present, inside
        )
