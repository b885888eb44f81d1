"""The engine of prior-only: the default method's model, with every term that uses expression left out."""

from dataclasses import dataclass

import numpy as np

from priornet.methods.engine import Plan, combine_targets
from priornet.methods.options import Options
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, target_edges
from priornet.priors.log_odds import expit, logit
from priornet.weighing.belief import Belief


@dataclass(frozen=True)
class PriorPlan(Plan):
    belief: Belief


def plan(data: Dataset, options: Options, seed: int) -> PriorPlan:
    return PriorPlan(range(len(data.genes)), Belief.of(data))


def run(plan: PriorPlan, target: int) -> Edges:
    belief, data = plan.belief, plan.belief.data
    log_odds, prior = belief.log_odds(target), data.knowledge.prior
    own = data.regulators == target
    log_odds[own] = logit(data.prior_of(target)[own])  # listed in a time series, as by the papers' methods
    return target_edges(
        data,
        target,
        data.candidates(target),
        correlate=None,
        probability=expit(log_odds),
        strength=belief.counts,
        sign=belief.signs(target),
        prior_log_odds=log_odds,
        data_log_odds=np.zeros(len(log_odds)),
        **({"prior": prior.of(target)} if prior else {}),
    )


combine = combine_targets
