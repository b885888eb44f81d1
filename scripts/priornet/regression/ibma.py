"""The iBMA engine: rank each target's candidates, then average over models of the best."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from priornet.design.design import Design
from priornet.methods.engine import Plan, combine_targets
from priornet.methods.ibma import IbmaOptions
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, reaches, target_edges
from priornet.model.knowledge import base_rate
from priornet.regression.shortlist import shortlist
from priornet.regression.windows import NARROWEST_WINDOW, WindowTooWide, average_models

ScorePrior = Literal["edges", "size"] | None


@dataclass(frozen=True)
class IbmaPlan(Plan):
    data: Dataset
    design: Design
    options: IbmaOptions
    rank_by_prior: bool
    score_prior: ScorePrior
    exact: bool


def plan(
    data: Dataset,
    options: IbmaOptions,
    seed: int,
    rank_by_prior: bool = False,
    score_prior: ScorePrior = None,
    exact: bool = False,
) -> IbmaPlan:
    return IbmaPlan(range(len(data.genes)), data, Design.of(data), options, rank_by_prior, score_prior, exact)


def run(plan: IbmaPlan, target: int) -> Edges:
    data, design, options = plan.data, plan.design, plan.options
    correlate, candidates = partial(design.correlations, target), data.candidates(target)
    if plan.rank_by_prior:
        prior = data.prior_of(target)
    else:
        prior = np.full(len(candidates), options.size_prior or base_rate(max(1, candidates.sum())))
    forced = np.flatnonzero(candidates & (prior == 1))
    listed = shortlist(candidates & (prior < 1), prior, correlate, options.shortlist)

    vectors = np.vstack([design.predictors[listed], design.responses[target]])
    if len(forced):
        # A forced regulator is in every model, so the others compete for what it leaves.
        loadings = np.linalg.lstsq(design.predictors[forced].T, vectors.T)[0]
        vectors -= loadings.T @ design.predictors[forced]
    rows = vectors.shape[1]
    costs = np.full(len(listed), np.log(rows) * (2 if options.variant == "networkbma" else 1))
    if plan.score_prior:
        costs -= 2 * (np.log(prior[listed]) - np.log1p(-prior[listed]))

    probability, coefficient = np.zeros((2, len(candidates)))
    summary = {}
    if len(listed):
        gram = vectors @ vectors.T
        try:
            probability[listed], coefficient[listed] = average_models(gram, costs, rows, options, plan.exact)
        except WindowTooWide:
            summary = {"targets_with_narrowed_window": 1}
            narrow = options.model_copy(update={"window": NARROWEST_WINDOW})
            probability[listed], coefficient[listed] = average_models(gram, costs, rows, narrow, plan.exact)
    if len(forced):
        probability[forced] = 1
        coefficient[forced] = loadings[:, -1] - loadings[:, :-1] @ coefficient[listed]
    used = {"prior": prior} if plan.rank_by_prior or plan.score_prior else {}
    edges = target_edges(
        data,
        target,
        candidates,
        correlate,
        probability=probability,
        coefficient=design.in_data_units(coefficient, target),
        selected=reaches(probability, options.threshold),
        **used,
    )
    return Edges(edges.columns, summary)


combine = combine_targets
