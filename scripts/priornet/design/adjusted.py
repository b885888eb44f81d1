"""The levels that priornet's own methods regress: without covariates, hidden factors and outliers."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from priornet.design.factors import GENES_PER_FACTOR, hidden_factors, moving_most
from priornet.design.innovations import INFLATION_BY_REGULATION, Innovations
from priornet.design.levels import (
    replicate_noise,
    sample_covariates,
    wants_square_roots,
    winsorised,
    worth_of_sparse,
)
from priornet.design.samples import copies_per_sample, whitened
from priornet.model.experiment import Experiment
from priornet.model.vectors import evenly, orthonormal, standardise, without, z_scores

GENES_SAMPLED = 400
FEW_FACTORS = 5
"""More factors than this that still leave inflation are no factors, but the tip of many overlapping patterns."""
FEWEST_GENES_TO_WHITEN = 200


@dataclass(frozen=True)
class Structure:
    """What ties the samples or genes together besides regulation."""

    lost: int
    """The dimensions that covariates and factors took."""
    factors: int = 0
    copies: float = 1.0
    inflation: float = 1.0
    """What is left of it, beyond that of the copies."""
    whitened_away: float = 1.0
    """The factor by which whitening lowered the inflation."""

    def worth(self, rows: int) -> float:
        """What a row is worth, as a share of an independent one."""
        return max(1 / self.copies - self.lost / rows, 0.1 / rows)

    def hidden_share(self, residual_inflation: float = 0.0) -> float:
        """The share of the genes' dependence that neither regulation nor a few factors account for.

        A regression's residuals show it best, unless regulators stood in for the hidden causes there.
        """
        inflation = max(residual_inflation, self.inflation / INFLATION_BY_REGULATION)
        return max(
            0.0, 1 - INFLATION_BY_REGULATION / max(inflation * self.whitened_away, INFLATION_BY_REGULATION)
        )


@dataclass(frozen=True)
class Adjusted:
    levels: np.ndarray  # (genes, points), z-scores; 0 for a gene that is no evidence
    sample_values: np.ndarray
    """(genes, samples), on the scale that is regressed, and otherwise as they were."""
    spreads: np.ndarray
    """The standard deviation behind each gene's z-scores, in the data's units."""
    noise: np.ndarray
    """The share of each gene's variance that its replicates show to be noise."""
    worth: np.ndarray
    """What each gene's samples are worth, as a share of what a normal gene's are."""
    structure: Structure
    rooted: bool

    @classmethod
    def of(cls, experiment: Experiment, left_out: Collection[str] = ()) -> "Adjusted":
        rooted = "square-root" not in left_out and wants_square_roots(experiment)
        values, samples = experiment.values, experiment.sample_values
        if rooted:
            values, samples = np.sqrt(values), np.sqrt(samples.clip(min=0))
        covariates = orthonormal(standardise(experiment.at_points(sample_covariates(experiment)))[0])
        levels, negligible = without(values, covariates), 1e-6 * values.std(axis=1)
        usable, structure = (
            experiment.measurable & (levels.std(axis=1) > negligible),
            Structure(len(covariates)),
        )
        if usable.sum() >= GENES_PER_FACTOR and "factors" not in left_out:
            levels = levels.copy()
            levels[usable], structure = _deflated(levels[usable], experiment, len(covariates))
            usable &= levels.std(axis=1) > negligible
        spreads = np.where(usable, levels.std(axis=1), 1)
        if "outliers" not in left_out:
            levels = without(winsorised(levels, experiment), covariates)
        return cls(
            levels=z_scores(levels) * usable[:, None],
            sample_values=samples,
            spreads=spreads * experiment.values.std(axis=1) / values.std(axis=1),
            noise=replicate_noise(experiment, samples) / spreads**2 * ("replicates" not in left_out),
            worth=worth_of_sparse(values),
            structure=structure,
            rooted=rooted,
        )

    @property
    def usable(self) -> np.ndarray:
        return np.flatnonzero(self.levels.any(axis=1))

    @property
    def in_data_units(self) -> np.ndarray:
        return self.levels * self.spreads[:, None]

    @property
    def summary(self) -> dict[str, Any]:
        return {
            "hidden_factors": self.structure.factors,
            "whitened": self.structure.whitened_away != 1,
            "copies_per_sample": self.structure.copies,
            "genes_without_evidence": len(self.levels) - len(self.usable),
            "square_root": self.rooted,
        }


def _deflated(levels: np.ndarray, experiment: Experiment, lost: int) -> tuple[np.ndarray, Structure]:
    sample = evenly(np.arange(len(levels)), GENES_SAMPLED)
    profiles = standardise(levels[sample])[0]
    copies = copies_per_sample(profiles, experiment)

    def inflation(values: np.ndarray, factors: np.ndarray) -> float:
        return Innovations.of(without(values, factors), experiment).inflation(lost + len(factors)) / copies

    factors = hidden_factors(profiles, experiment, lost, copies)
    may_whiten = not experiment.is_time_series and len(levels) >= FEWEST_GENES_TO_WHITEN
    if may_whiten and len(factors) > FEW_FACTORS and inflation(profiles, factors) > INFLATION_BY_REGULATION:
        factors = factors[:0]
    before = after = inflation(profiles, factors)
    factors = moving_most(factors, profiles)
    levels = without(levels, factors)
    if may_whiten and before > INFLATION_BY_REGULATION:
        levels = whitened(levels, sample, experiment, lost + len(factors), copies)
        after = inflation(levels[sample], factors)
    return levels, Structure(
        lost + len(factors), len(factors), copies, after, before / after if after else 1.0
    )
