"""A moderated linear model for every gene, fitted to the independent units of a comparison."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import stdtr

from priornet.activity.moderation import moderated
from priornet.model.design import SampleDesign, covariate_terms, pairs
from priornet.model.factors import first_of, indicators, level_means, levels, varies_within
from priornet.model.false_discoveries import q_values
from priornet.model.signature import Replicates, Signature
from priornet.model.vectors import evenly

GENES_FOR_WEIGHTS = 1000
NO_UNITS = "There is no test, as these are cells whose donors are not known. Name their column as `unit`."
CONFOUNDED = "There is no test, as a covariate changes with the conditions, and could be the cause."
NO_REPLICATES = "There is no test, as the design leaves no replicates to measure the noise."


@dataclass(frozen=True)
class Question:
    """Which samples to compare. The other arrays have an entry for each of `rows`."""

    rows: np.ndarray
    conditions: np.ndarray
    """Numbered from 0."""
    contrasts: np.ndarray | None = None
    """(comparisons, conditions). None compares each condition with the rest."""
    strata: list[np.ndarray] = field(default_factory=list)
    """The other factors, within which the conditions are compared."""
    crossed: list[np.ndarray] = field(default_factory=list)
    """The two factors of an interaction."""


@dataclass(frozen=True)
class _Observations:
    """A unit counts once in each condition, however many samples, cells or times it has there."""

    values: np.ndarray  # (genes, observations)
    sizes: np.ndarray
    first: np.ndarray
    """A row of each, for its labels."""
    covariates: np.ndarray  # (terms, observations)
    strata: list[np.ndarray]

    @classmethod
    def of(
        cls, values: np.ndarray, design: SampleDesign, question: Question, units: np.ndarray
    ) -> "_Observations":
        """A factor that varies inside most observations is taken out there, where it costs no replicate."""
        rows, owner = question.rows, levels(units, question.conditions)
        sizes, first = design.sizes[rows], first_of(owner)
        covariates = [one[rows] for one in design.covariates.values()]
        if design.units is not None:  # batches that each hold one unit are part of the noise between units
            covariates = [
                one for one in covariates if one.dtype.kind == "f" or varies_within(levels(one), units).any()
            ]
        strata = [levels(one) for one in question.strata]

        def is_inner(factor: np.ndarray) -> bool:
            return bool(varies_within(owner, factor).mean() > 0.5)

        def terms(factors: list[np.ndarray]) -> np.ndarray:
            return np.vstack([np.empty((0, len(rows))), *map(covariate_terms, factors)])

        values = values[:, rows]
        means = level_means(values, owner, sizes)
        if len(inner := terms(list(filter(is_inner, covariates + strata)))):
            typical, root = level_means(inner, owner, sizes), np.sqrt(sizes)
            slopes = values @ (np.linalg.pinv((inner - typical[:, owner]) * root, 1e-9) * root[:, None])
            means -= slopes @ (typical - typical.mean(axis=1, keepdims=True))
        outer = level_means(terms([one for one in covariates if not is_inner(one)]), owner, sizes)
        return cls(
            means,
            np.bincount(owner, sizes),
            first,
            outer,
            [one[first] for one in strata if not is_inner(one)],
        )


def signatures(values: np.ndarray, design: SampleDesign, question: Question) -> list[Signature]:
    """One for each comparison, from (genes, samples)."""
    units = np.arange(len(question.rows)) if design.units is None else levels(design.units[question.rows])
    seen = _Observations.of(values, design, question, units)
    units, conditions = units[seen.first], question.conditions[seen.first]
    matrix = indicators(conditions)
    contrasts = _against_the_rest(matrix @ seen.sizes) if question.contrasts is None else question.contrasts

    def adding(terms: np.ndarray) -> np.ndarray | None:
        """None if the matrix then lacks the rank to estimate the contrasts."""
        wider = np.vstack([matrix, terms])
        padded = np.pad(contrasts, [(0, 0), (0, len(wider) - contrasts.shape[1])])
        return wider if np.allclose(padded @ _estimator(wider) @ wider.T, padded, atol=1e-6) else None

    is_paired, stratum = False, np.zeros(len(units), int)
    for block in [units, *(levels(units, factor[seen.first]) for factor in question.crossed)]:
        if pairs(block, conditions) and (wider := adding(indicators(block))) is not None:
            matrix, is_paired = wider, True
    for factor in seen.strata:
        if (wider := adding(indicators(stratum, factor))) is not None:
            matrix, stratum = wider, levels(stratum, factor)
    adjusted = adding(seen.covariates)
    matrix = matrix if adjusted is None else adjusted
    noise_matrix = _with_interaction(matrix, indicators(conditions, stratum))

    # A gene that is the same in all these samples was not detected in them.
    measured = np.ptp(values[:, question.rows], axis=1) > 0
    observed, level = seen.values[measured], seen.values[measured].mean(axis=1)
    root = np.sqrt(_precisions(observed, level, noise_matrix, seen.sizes))
    estimator = contrasts @ _estimator(matrix * root)[: contrasts.shape[1]]
    changes, basis = observed @ (estimator * root).T, _row_space(noise_matrix * root)
    freedom, replicates, p_values = len(units) - len(basis), None, None
    reason = (
        NO_UNITS
        if design.units is None
        else CONFOUNDED
        if adjusted is None
        else ""
        if freedom
        else NO_REPLICATES
    )
    if freedom and measured.any():
        residuals = _residuals(observed * root, basis)
        variances, total_freedom = moderated(np.square(residuals).sum(axis=1) / freedom, freedom, level)
        statistics = changes / np.sqrt(np.outer(variances, np.square(estimator).sum(axis=1)))
        if not reason:
            p_values = _of_all(2 * stdtr(total_freedom, -np.abs(statistics)), measured)
            scaled = _of_all(residuals / np.sqrt(variances)[:, None], measured)
            replicates = Replicates(np.nan_to_num(scaled).astype(np.float32), freedom)
    else:
        statistics = changes / (np.linalg.norm(changes) / np.sqrt(max(changes.size, 1)) or 1)
    changes, statistics = _of_all(changes, measured), _of_all(statistics, measured)
    told = reason or _tested_on(design, units.max() + 1, is_paired)
    return [
        Signature(
            changes[:, i],
            statistics[:, i],
            None if p_values is None else q_values(p_values[:, i]),
            replicates,
            told,
            not reason,
        )
        for i in range(len(contrasts))
    ]


def _tested_on(design: SampleDesign, units: int, is_paired: bool) -> str:
    what = f"independent units (the labels of '{design.unit_heading}')" if design.unit_heading else "samples"
    return f"It is tested on {units} {what}" + (", each compared with itself." if is_paired else ".")


def _against_the_rest(sizes: np.ndarray) -> np.ndarray:
    others = sizes * (1 - np.eye(len(sizes)))
    return np.eye(len(sizes)) - others / others.sum(axis=1, keepdims=True)


def _estimator(matrix: np.ndarray) -> np.ndarray:
    """(terms, observations), from a design matrix of that shape."""
    return np.linalg.pinv(matrix.T, 1e-9)


def _row_space(matrix: np.ndarray) -> np.ndarray:
    _, sizes, rows = np.linalg.svd(matrix, full_matrices=False)
    return rows[sizes > 1e-9 * sizes[0]]


def _residuals(values: np.ndarray, basis: np.ndarray) -> np.ndarray:
    return values - values @ basis.T @ basis


def _with_interaction(matrix: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """A response that differs between strata is no noise. It must stand in for noise where replicates are fewer."""
    full = np.vstack([matrix, cells])
    rank, full_rank = len(_row_space(matrix)), len(_row_space(full))
    return full if full.shape[1] - full_rank >= full_rank - rank else matrix


def _precisions(values: np.ndarray, level: np.ndarray, matrix: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Of means of so many cells or samples, which correlate within their unit.

    The correlation is found by restricted maximum likelihood over the better measured genes.
    """
    rank = len(_row_space(matrix))
    if not np.ptp(sizes) or rank == len(sizes) or not len(values):
        return np.ones(len(sizes))
    from scipy.optimize import fminbound

    values = evenly(values[level >= np.median(level)], GENES_FOR_WEIGHTS)

    def at(correlation: float) -> np.ndarray:
        return 1 / (correlation + (1 - correlation) / sizes)

    def deviance(correlation: float) -> float:
        precisions = at(correlation)
        _, singular, rows = np.linalg.svd(matrix * np.sqrt(precisions), full_matrices=False)
        squares = np.square(_residuals(values * np.sqrt(precisions), rows[:rank])).sum(axis=1)
        misfit = (len(sizes) - rank) * np.log(squares + 1e-9 * squares.mean() + 1e-300).mean()
        return float(misfit - np.log(precisions).sum() + 2 * np.log(singular[:rank]).sum())

    return at(fminbound(deviance, 0, 1))


def _of_all(values: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """With a row of NaN for each gene that was left out."""
    full = np.full((len(measured), values.shape[1]), np.nan)
    full[measured] = values
    return full
