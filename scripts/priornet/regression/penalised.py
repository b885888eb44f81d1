"""The L1 engine: LASSO and LAR, with or without a shortlist, and Lirnet. Penalties are cross-validated."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from priornet.data.dataset import Dataset
from priornet.data.edges import Edges, target_edges
from priornet.design.design import Design
from priornet.methods.engine import Plan, combine_targets
from priornet.methods.options import Options, ShortlistOptions
from priornet.regression.lars import lars_path
from priornet.regression.lirnet import MetaPrior
from priornet.regression.shortlist import shortlist
from priornet.runtime.seeds import generator

Kind = Literal["lasso", "lar", "lirnet"]
FOLDS = 5
GRID = np.geomspace(1, 0.02, 15)
"""Penalties, as shares of the smallest one that selects nothing."""
STAGES = 5, 7, 9, 11, 15
MOST_MEMBERS = 200
LIRNET_RIDGE, LIRNET_ROUNDS, LIRNET_TARGETS = 0.05, 3, 300


@dataclass(frozen=True)
class PenalisedPlan(Plan):
    data: Dataset
    design: Design
    kind: Kind
    shortlist: int | None
    folds: list[np.ndarray]
    """The rows held out of each fit. The last fit is the final one, and holds out none."""
    grams: list[np.ndarray]
    """Of all regulators for each fit, where there is no shortlist."""
    meta_prior: MetaPrior | None = None


def plan(data: Dataset, options: Options, seed: int, kind: Kind) -> PenalisedPlan:
    design, rng = Design.of(data), generator(seed, "folds")
    length = options.shortlist if isinstance(options, ShortlistOptions) else None
    # Whole series are held out; if there are too few, runs of consecutive rows.
    series = np.unique(data.experiment.series[data.experiment.rows[0]], return_inverse=True)[1]
    units = np.arange(len(series)) if data.experiment.times is None else series
    if units.max() + 1 < FOLDS:
        units = np.arange(len(series)) * FOLDS // len(series)
    fold = (rng.permutation(units.max() + 1) % FOLDS)[units]
    folds = [np.flatnonzero(fold == number) for number in [*np.unique(fold), FOLDS]]
    grams = [] if length else _grams(design.predictors, folds)
    current = PenalisedPlan(range(len(data.genes)), data, design, kind, length, folds, grams)
    if kind == "lirnet":
        targets = np.sort(rng.permutation(len(data.genes))[:LIRNET_TARGETS])
        meta_prior = MetaPrior.flat(data, targets)
        for _ in range(LIRNET_ROUNDS):
            current = replace(current, meta_prior=meta_prior)
            meta_prior = meta_prior.refitted(
                targets, np.array([_coefficients(current, target) for target in targets])
            )
        current = replace(current, meta_prior=meta_prior)
    return current


def _grams(predictors: np.ndarray, folds: list[np.ndarray]) -> list[np.ndarray]:
    whole = predictors @ predictors.T
    return [whole - predictors[:, rows] @ predictors[:, rows].T for rows in folds]


def _coefficients(plan: PenalisedPlan, target: int) -> np.ndarray:
    data, design, response = plan.data, plan.design, plan.design.responses[target]
    correlation, listed = design.correlations(target), np.flatnonzero(data.candidates(target))
    if plan.shortlist:
        listed = shortlist(data.candidates(target), data.prior_of(target), correlation, plan.shortlist)
    coefficients = np.zeros(len(correlation))
    if not len(listed):
        return coefficients
    grams, places = plan.grams, listed
    if plan.shortlist:
        grams, places = _grams(design.predictors[listed], plan.folds), np.arange(len(listed))
    scales = 1 / plan.meta_prior.penalties(target)[listed] if plan.meta_prior else np.ones(len(listed))
    penalties = GRID * np.abs(correlation[listed] * scales).max()
    held = np.array([np.bincount(rows, minlength=len(response)) for rows in plan.folds])
    products = ((1 - held) * response @ design.predictors.T)[:, listed]

    def path(fit: int, penalties: np.ndarray) -> np.ndarray:
        rows = len(response) - len(plan.folds[fit])
        share, most = rows / len(response), max(1, min(MOST_MEMBERS, len(listed), rows - 1))
        ridge, lasso = LIRNET_RIDGE * share * (plan.kind == "lirnet"), plan.kind != "lar"
        return lars_path(
            grams[fit], places, products[fit].copy(), scales, ridge, penalties * share, lasso, most
        )

    def errors(fit: int, length: int) -> np.ndarray:
        found, rows = path(fit, penalties[:length]), plan.folds[fit]
        used = found.any(axis=0)
        return np.square(response[rows] - found[:, used] @ design.predictors[np.ix_(listed[used], rows)]).sum(
            axis=1
        )

    # The far end of a path costs most, and is needed only while the error still falls.
    for length in STAGES:
        best = np.argmin(sum(errors(fit, length) for fit in range(len(plan.folds) - 1)))
        if best < length - 1:
            break
    coefficients[listed] = path(-1, penalties[[best]])[0]
    return np.where(np.abs(coefficients) > 1e-12, coefficients, 0)


def run(plan: PenalisedPlan, target: int) -> Edges:
    coefficients = _coefficients(plan, target)
    return target_edges(
        plan.data,
        target,
        plan.data.candidates(target),
        strength=np.abs(coefficients),
        correlation=plan.design.correlations(target),
        coefficient=plan.design.in_data_units(coefficients, target),
        selected=coefficients != 0,
        **({"prior": plan.data.prior_of(target)} if plan.shortlist or plan.meta_prior else {}),
    )


combine = combine_targets
