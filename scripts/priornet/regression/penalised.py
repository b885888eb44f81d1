"""The L1 engine: LASSO and LAR, with or without a shortlist, and Lirnet. Penalties are cross-validated."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from priornet.data.dataset import Dataset
from priornet.data.design import Design
from priornet.data.edges import Edges, target_edges
from priornet.engine import Plan, combine_targets
from priornet.options import Options, ShortlistOptions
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
    gram: np.ndarray | None
    """Of all regulators, where there is no shortlist."""
    folds: list[np.ndarray]
    meta_prior: MetaPrior | None = None


def plan(data: Dataset, options: Options, seed: int, kind: Kind) -> PenalisedPlan:
    design, rng = Design.of(data), generator(seed, "folds")
    length = options.shortlist if isinstance(options, ShortlistOptions) else None
    # Whole series are held out; if there are too few, runs of consecutive rows.
    series = np.unique(data.series[data.rows[0]], return_inverse=True)[1]
    units = np.arange(len(series)) if data.times is None else series
    if units.max() + 1 < FOLDS:
        units = np.arange(len(series)) * FOLDS // len(series)
    fold = (rng.permutation(units.max() + 1) % FOLDS)[units]
    gram = None if length else design.predictors @ design.predictors.T
    folds = [np.flatnonzero(fold == number) for number in np.unique(fold)]
    current = PenalisedPlan(range(len(data.genes)), data, design, kind, length, gram, folds)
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


def _coefficients(plan: PenalisedPlan, target: int) -> np.ndarray:
    data, design, response = plan.data, plan.design, plan.design.responses[target]
    correlation, listed = design.correlations(target), np.flatnonzero(data.candidates(target))
    if plan.shortlist:
        listed = shortlist(data.candidates(target), data.prior_of(target), correlation, plan.shortlist)
    coefficients = np.zeros(len(correlation))
    if not len(listed):
        return coefficients
    predictors = design.predictors[listed].T
    gram, places = (
        (predictors.T @ predictors, np.arange(len(listed))) if plan.gram is None else (plan.gram, listed)
    )
    scales = 1 / plan.meta_prior.penalties(target)[listed] if plan.meta_prior else np.ones(len(listed))
    penalties = GRID * np.abs(correlation[listed] * scales).max()

    def path(rows: np.ndarray, penalties: np.ndarray) -> np.ndarray:
        held, share = np.ascontiguousarray(predictors[rows]), 1 - len(rows) / len(response)
        products = correlation[listed] - response[rows] @ held
        most = max(1, min(MOST_MEMBERS, len(listed), len(response) - len(rows) - 1))
        ridge = LIRNET_RIDGE * share * (plan.kind == "lirnet")
        return lars_path(
            gram, places, held, products, scales, ridge, penalties * share, plan.kind != "lar", most
        )

    # The far end of a path costs most, and is needed only while the error still falls.
    for length in STAGES:
        errors = sum(
            np.square(response[rows] - path(rows, penalties[:length]) @ predictors[rows].T).sum(axis=1)
            for rows in plan.folds
        )
        if np.argmin(errors) < length - 1:
            break
    coefficients[listed] = path(np.empty(0, int), penalties[[np.argmin(errors)]])[0]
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
