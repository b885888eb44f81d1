"""The engine of prior-only: the default method's model, with every term that uses expression left out."""

from dataclasses import dataclass

import numpy as np

from priornet.methods.engine import Plan, combine_targets
from priornet.methods.options import Options
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, target_edges
from priornet.priors.belief import Belief
from priornet.priors.log_odds import expit, logit


@dataclass(frozen=True)
class PriorPlan(Plan):
    belief: Belief


def plan(data: Dataset, options: Options, seed: int) -> PriorPlan:
    return PriorPlan(range(len(data.genes)), Belief.of(data))


def run(plan: PriorPlan, target: int) -> Edges:
    claims, data, targets = plan.belief.claims, plan.belief.claims.data, np.array([target])
    log_odds, prior = plan.belief.log_odds(targets)[0], data.knowledge.prior
    own = data.regulators == target
    # Listed in a time series, as by the papers' methods.
    log_odds[own] = logit(claims.listed.of(target)[own] if prior else claims.base)
    return target_edges(
        data,
        target,
        data.candidates(target),
        correlate=None,
        probability=expit(log_odds),
        strength=claims.expected,
        sign=claims.signs(targets)[0],
        prior_log_odds=log_odds,
        data_log_odds=np.zeros(len(log_odds)),
        **({"prior": prior.of(target)} if prior else {}),
    )


combine = combine_targets
