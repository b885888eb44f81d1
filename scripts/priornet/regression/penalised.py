"""The L1 engine: LASSO and LAR, with or without a shortlist. Penalties are cross-validated."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from priornet.design.design import Design
from priornet.methods.engine import Plan, combine_targets
from priornet.methods.options import Options, ShortlistOptions
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, target_edges
from priornet.regression.folds import fold_grams, held_out_rows
from priornet.regression.lars import MOST_MEMBERS, lars_path
from priornet.regression.shortlist import shortlist

Kind = Literal["lasso", "lar"]
GRID = np.geomspace(1, 0.02, 15)
"""Penalties, as shares of one that selects next to nothing."""
STAGES = 5, 7, 9, 11, 15


@dataclass(frozen=True)
class PenalisedPlan(Plan):
    data: Dataset
    design: Design
    kind: Kind
    shortlist: int | None
    folds: list[np.ndarray]
    grams: list[np.ndarray]
    """Of all regulators for each fit, where there is no shortlist."""


def plan(data: Dataset, options: Options, seed: int, kind: Kind) -> PenalisedPlan:
    design, folds = Design.of(data), held_out_rows(data, seed)
    length = options.shortlist if isinstance(options, ShortlistOptions) else None
    grams = [] if length else fold_grams(design.predictors, folds)
    return PenalisedPlan(range(len(data.genes)), data, design, kind, length, folds, grams)


def _coefficients(plan: PenalisedPlan, target: int) -> np.ndarray:
    data, design, response = plan.data, plan.design, plan.design.responses[target]
    correlate, listed = partial(design.correlations, target), np.flatnonzero(data.candidates(target))
    if plan.shortlist:
        listed = shortlist(data.candidates(target), data.prior_of(target), correlate, plan.shortlist)
    coefficients = np.zeros(len(data.regulators))
    if not len(listed):
        return coefficients
    grams, places = plan.grams, listed
    if plan.shortlist:
        grams, places = fold_grams(design.predictors[listed], plan.folds), np.arange(len(listed))
    penalties = GRID * np.abs(correlate(listed)).max()
    scales, absent = np.ones(len(listed)), np.zeros(len(listed))
    held = np.array([np.bincount(rows, minlength=len(response)) for rows in plan.folds])
    products = design.products((1 - held) * response, listed)

    def path(fit: int, penalties: np.ndarray) -> np.ndarray:
        rows = len(response) - len(plan.folds[fit])
        share, most = rows / len(response), max(1, min(MOST_MEMBERS, len(listed), rows - 1))
        lasso, cuts = plan.kind == "lasso", penalties * share
        return lars_path(grams[fit], places, products[fit].copy(), scales, absent, 0.0, cuts, lasso, most)

    def errors(fit: int, length: int) -> np.ndarray:
        found, rows = path(fit, penalties[:length]), plan.folds[fit]
        used = found.any(axis=0)
        return np.square(response[rows] - found[:, used] @ design.predictors[np.ix_(listed[used], rows)]).sum(
            axis=1
        )

    # The far end of a path costs most, and is needed only while the error still falls.
    for length in STAGES:
        best = np.sum([errors(fit, length) for fit in range(len(held) - 1)], axis=0).argmin()
        if best < length - 1:
            break
    coefficients[listed] = path(-1, penalties[[best]])[0]
    return np.where(np.abs(coefficients) > 1e-12, coefficients, 0)


def sparse_edges(
    data: Dataset, design: Design, target: int, coefficients: np.ndarray, with_prior: bool
) -> Edges:
    """Every coefficient that is not 0 is an edge."""
    return target_edges(
        data,
        target,
        data.candidates(target),
        partial(design.correlations, target),
        strength=np.abs(coefficients),
        coefficient=design.in_data_units(coefficients, target),
        selected=coefficients != 0,
        **({"prior": data.prior_of(target)} if with_prior else {}),
    )


def run(plan: PenalisedPlan, target: int) -> Edges:
    return sparse_edges(plan.data, plan.design, target, _coefficients(plan, target), bool(plan.shortlist))


combine = combine_targets
