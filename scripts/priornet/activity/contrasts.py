"""Differences in activity between two conditions, and between each group and the others."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr

from priornet.activity.conditions import times_of
from priornet.activity.linear import averaging, beyond, indicators, q_values, residual_squares
from priornet.activity.units import Units
from priornet.model.contrast import Contrast
from priornet.model.experiment import Experiment


@dataclass(frozen=True)
class Difference:
    """Case minus control, for each regulator."""

    effects: np.ndarray
    unit_variance: float
    """That of an effect, in units of the residual variance; infinite if the case is confounded."""
    squares: np.ndarray
    freedom: int

    @classmethod
    def of(cls, activities: np.ndarray, case: np.ndarray, nuisance: np.ndarray) -> "Difference":
        design, base = beyond(case[None].astype(float), nuisance)
        if not len(design):
            plain = activities[:, case].mean(axis=1) - activities[:, ~case].mean(axis=1)
            return cls(plain, np.inf, *residual_squares(activities, base))
        slope = design[0] / (design[0] @ case)
        return cls(activities @ slope, float(slope @ slope), *residual_squares(activities, design, base))

    def p_values(self) -> np.ndarray:
        if not self.freedom or np.isinf(self.unit_variance):
            return np.full(len(self.effects), np.nan)
        errors = np.sqrt(self.squares / self.freedom * self.unit_variance)
        return 2 * stdtr(self.freedom, -np.abs(self.effects) / errors)


@dataclass(frozen=True)
class Comparison:
    labels: list
    """Of the rows: times, with NaN for the overall one; or groups."""
    effects: np.ndarray  # (rows, regulators)
    q_values: np.ndarray  # (rows, regulators), from all rows together; NaN without replicates

    @classmethod
    def of(
        cls, differences: dict, units: Units, row_weights: np.ndarray, tested: bool = True
    ) -> "Comparison":
        """Activities that vary more get more of the allowed false discoveries, which is fair since no label is
        used for it (Bourgon et al. 2010).
        """
        effects = np.array([one.effects for one in differences.values()])
        weights = np.outer(row_weights, units.activities.var(axis=1) + 1e-12)
        p_values = np.array([one.p_values() for one in differences.values()]) * weights.mean() / weights
        return cls(list(differences), effects, q_values(np.minimum(p_values, 1 if tested else np.nan)))


def compare_conditions(experiment: Experiment, activities: np.ndarray, contrast: Contrast) -> Comparison:
    """Overall, then at each time that has both conditions. Conditions are compared within each group."""
    sheet = experiment.sheet
    labels = np.array(sheet.columns[contrast.column])
    times = times_of(experiment)
    groups = np.array(experiment.groups or [""] * len(labels))
    if len(set(zip(groups, labels, strict=True))) == len(set(groups)):
        groups = np.full(len(labels), "")  # the groups are the conditions themselves
    units = Units.of(experiment, activities, list(zip(labels, times, groups, strict=True)))
    labels, times, groups = (column[units.first] for column in (labels, times, groups))
    case, control = labels == contrast.case, labels == contrast.control
    shared = np.intersect1d(times[case], times[control])
    strata = list(zip(times.tolist(), groups.tolist(), strict=True))

    def difference(chosen: np.ndarray) -> Difference:
        rows = np.flatnonzero(chosen & (case | control))
        return _difference(units, rows, case[rows], [strata[i] if len(shared) else groups[i] for i in rows])

    differences = {np.nan: difference(np.isin(times, shared) | (not len(shared)))}
    if sheet.times is None or not len(shared):
        return Comparison.of(differences, units, np.ones(1), units.replicated)
    differences |= {time: difference(times == time) for time in shared.tolist()}
    each = list(differences.values())[1:]
    if len(set(units.series)) == 1 and (freedom := sum(one.freedom for one in each)):
        # The samples were harvested separately, so all times tell the same noise.
        squares = np.sum([one.squares for one in each], axis=0)
        differences = {
            time: replace(one, squares=squares, freedom=freedom) for time, one in differences.items()
        }
    # The overall rows get half of the false discoveries that are allowed, and the times share the rest.
    return Comparison.of(differences, units, np.array([len(each), *[1] * len(each)]), units.replicated)


def _difference(units: Units, rows: np.ndarray, case: np.ndarray, strata: list) -> Difference:
    """A series counts once in each condition, however many times and groups it has."""
    activities, series = units.activities[:, rows], units.series[rows].tolist()
    if len(set(series)) == 1:
        return Difference.of(activities, case, np.vstack([units.covariates[:, rows], indicators(strata)]))
    equal = np.ones(len(rows))
    activities = activities - activities @ averaging(strata, equal)[0] @ indicators(strata)
    means, first = averaging(list(zip(series, case.tolist(), strict=True)), equal)
    return Difference.of(activities @ means, case[first], units.nuisance(rows, case.tolist()) @ means)


def compare_groups(experiment: Experiment, activities: np.ndarray) -> Comparison:
    """Each group against all the others. Where there are no donors, cells count as replicates of their type."""
    assert experiment.groups
    units = Units.of(experiment, activities, [(group,) for group in experiment.groups])
    groups = np.array(experiment.groups)[units.first]
    nuisance = units.nuisance(np.arange(len(groups)), groups.tolist())
    differences = {
        group: Difference.of(units.activities, groups == group, nuisance)
        for group in sorted(set(groups.tolist()))
    }
    return Comparison.of(differences, units, np.ones(len(differences)))
