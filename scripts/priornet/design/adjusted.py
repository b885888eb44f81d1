"""The levels that priornet's own methods regress: without covariates, hidden factors and outliers."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from priornet.design.box_cox import BoxCox
from priornet.design.course import course_excess, residual_inflation
from priornet.design.factors import GENES_PER_FACTOR, hidden_factors, moving_most
from priornet.design.innovations import GENES_SAMPLED, INFLATION_BY_REGULATION, Innovations
from priornet.design.levels import (
    replicate_noise,
    sample_covariates,
    seen_share,
    worth_of_sparse,
)
from priornet.design.measured_factors import unmeasured
from priornet.design.outliers import without_outliers
from priornet.design.samples import copies_per_sample, whitened
from priornet.model.experiment import Experiment
from priornet.model.vectors import evenly, orthonormal, standardise, without, z_scores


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
    drivers: tuple[int, ...] = ()
    """The genes that cause a factor, which therefore stays in the levels."""
    unseen: float = 0.0
    """The share of the values that are tied at their gene's lowest, as zero counts are."""

    def worth(self, rows: int) -> float:
        """What a row is worth, as a share of an independent one."""
        return max(1 / self.copies - self.lost / rows, 0.1 / rows)

    def hidden_share(self, residual_inflation: float = 0.0) -> float:
        """The share of the genes' dependence that neither regulation nor a few factors account for.

        A regression's residuals show it best, unless regulators stood in for the hidden causes there.
        Counting noise masks the inflation, and makes a hidden cause of any regulator whose reads are too few.
        """
        inflation = max(residual_inflation, self.inflation / INFLATION_BY_REGULATION)
        return max(
            self.unseen**2,
            1 - INFLATION_BY_REGULATION / max(inflation * self.whitened_away, INFLATION_BY_REGULATION),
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
    reliability: np.ndarray
    """The share of each gene's variance that is not counting noise."""
    structure: Structure
    power: float
    """Of the Box-Cox transformation."""

    @classmethod
    def of(
        cls, experiment: Experiment, left_out: Collection[str] = (), regulators: np.ndarray | None = None
    ) -> "Adjusted":
        """A factor that one of the `regulators` causes is left in. By default any gene may be one."""
        transform = BoxCox.none(experiment) if "square-root" in left_out else BoxCox.fit(experiment)
        values, samples = transform(experiment.values), transform(experiment.sample_values)
        covariates = orthonormal(standardise(experiment.at_points(sample_covariates(experiment)))[0])
        levels, negligible = without(values, covariates), 1e-6 * values.std(axis=1)
        usable, structure = (
            experiment.measurable & (levels.std(axis=1) > negligible),
            Structure(len(covariates)),
        )
        if usable.sum() >= GENES_PER_FACTOR and "factors" not in left_out:
            levels, genes = levels.copy(), np.flatnonzero(usable)
            candidates = np.isin(genes, genes if regulators is None else regulators)
            levels[usable], structure = _deflated(
                levels[usable], genes, candidates, experiment, len(covariates)
            )
            usable &= levels.std(axis=1) > negligible
        spreads, seen = np.where(usable, levels.std(axis=1), 1), seen_share(values)
        if "outliers" not in left_out:
            # A gene that is mostly unseen has only its high values, and whitening has shrunk the shared ones.
            redescending = (seen > 0.5) & (structure.whitened_away == 1)
            levels = without(without_outliers(levels, redescending, experiment), covariates)
        return cls(
            levels=z_scores(levels) * usable[:, None],
            sample_values=samples,
            spreads=spreads * experiment.values.std(axis=1) / values.std(axis=1),
            noise=replicate_noise(experiment, samples) / spreads**2 * ("replicates" not in left_out),
            worth=worth_of_sparse(values),
            reliability=seen,
            structure=replace(structure, unseen=float((1 - seen[usable]).sum() / max(usable.sum(), 1))),
            power=transform.power,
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
            "box_cox_power": self.power,
        }


def _deflated(
    levels: np.ndarray, genes: np.ndarray, candidates: np.ndarray, experiment: Experiment, lost: int
) -> tuple[np.ndarray, Structure]:
    sample = evenly(np.arange(len(levels)), GENES_SAMPLED)
    course, excess = course_excess(standardise(levels[sample])[0], experiment, lost)
    levels, lost = levels - excess * levels @ course.T @ course, lost + int(excess * len(course))
    profiles = standardise(levels[sample])[0]
    copies = copies_per_sample(profiles, experiment)
    # With the course shrunk, the series differ enough for a regulator to be told from a trend.
    if (
        len(course)
        and (left := residual_inflation(profiles, experiment, lost) / copies) <= INFLATION_BY_REGULATION
    ):
        return levels, Structure(lost, 0, copies, left)

    def inflation(values: np.ndarray, factors: np.ndarray) -> float:
        return Innovations.of(without(values, factors), experiment).inflation(lost + len(factors)) / copies

    factors = hidden_factors(profiles, experiment, lost, copies)
    rest = Structure(lost, inflation=inflation(profiles, factors))
    # The samples' covariance is learned from the genes, so they must be many.
    may_whiten = not experiment.is_time_series and len(levels) > min(levels.shape[1], GENES_SAMPLED)
    if may_whiten and rest.hidden_share():
        # The factors were only the strongest of many overlapping patterns.
        levels = whitened(levels, sample, experiment, lost, copies)
        before, after = inflation(profiles, factors[:0]), inflation(levels[sample], factors[:0])
        return levels, Structure(lost, 0, copies, after, before / after if after else 1.0)
    factors, drivers = unmeasured(factors, levels, sample, candidates, experiment)
    factors = moving_most(factors, profiles)
    return without(levels, factors), Structure(
        lost + len(factors), len(factors), copies, rest.inflation, drivers=tuple(genes[drivers].tolist())
    )
