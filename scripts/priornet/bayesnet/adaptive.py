"""bn-adaptive: a Bayesian network whose prior is part of its posterior, sampled by gene order."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from priornet.bayesnet.consensus import allowed_edges, graph_edges, prior_matrix
from priornet.bayesnet.convergence import MOST_R_HAT, Chain, agreement, diagnose, r_hat
from priornet.bayesnet.order_chain import sample_orders, unconstrained_probabilities
from priornet.bayesnet.parent_sets import SetLists, by_member, plausible_sets, weigh
from priornet.bayesnet.scores import make_scorer
from priornet.data.dataset import Dataset
from priornet.data.edges import Edges
from priornet.data.knowledge import base_rate
from priornet.engine import Plan
from priornet.options import OrderOptions
from priornet.priors.log_odds import logit
from priornet.priors.logistic import fit_logistic
from priornet.runtime.logs import progress
from priornet.runtime.seeds import generator, kernel_state

FORCED = 1e6
"""The log-odds of an edge with prior 1. It is finite, so that forced edges that form a cycle can give way."""
WEIGHT_SPREAD = 0.5
"""The standard deviation, around 1, of the prior on the prior's weight."""
WEIGHT_ROUNDS, SWEEPS_PER_ROUND = 6, 20
COOLING = np.geomspace(0.1, 1, 40)
HALVES_AGREE = 0.95
DEFAULT_STEP_LIMIT = 400_000
TRACE_POINTS = 200


@dataclass(frozen=True)
class AdaptivePlan(Plan):
    data: Dataset
    options: OrderOptions
    seed: int
    dynamic: bool
    lists: SetLists
    holding: SetLists
    best_score: float
    prior_weight: float


def plan(data: Dataset, options: OrderOptions, seed: int) -> AdaptivePlan:
    dynamic, genes, most = (
        options.is_dynamic(data.experiment.is_time_series),
        len(data.genes),
        options.max_parents,
    )
    scorer = make_scorer(data.experiment.values, options, data.experiment.rows if dynamic else ())
    prior = prior_matrix(data) * allowed_edges(data, dynamic)
    open_ = (prior > 0) & (prior < 1)
    support = logit(prior[open_]) - (logit(prior[open_].mean()) if open_.any() else 0)
    penalty = (
        -logit(base_rate(len(data.regulators))) if options.edge_penalty is None else options.edge_penalty
    )

    def log_odds(weight: float) -> np.ndarray:
        odds = np.where(prior == 1, FORCED, -np.inf)
        odds[open_] = weight * support - penalty
        if dynamic:
            # A gene's own past is a candidate whether or not it is a regulator, and the prior is not about it.
            np.fill_diagonal(odds, 0)
        return odds

    weight = 1.0 if options.prior_weight is None else options.prior_weight
    scored = [
        plausible_sets(scorer, child + genes * dynamic, odds, most)
        for child, odds in progress(enumerate(log_odds(weight)), genes, "Scoring parent sets, genes")
    ]
    if options.prior_weight is None and len(support) and np.ptp(support) > 0:
        order, random = generator(seed, "weight").permutation(genes), kernel_state(seed, "weight")
        others = ~np.eye(genes, dtype=bool)[open_]
        design = np.column_stack([np.ones(len(support)), support])[others]
        for round_ in range(WEIGHT_ROUNDS):
            lists, _ = weigh(scored, log_odds(weight), most)
            if dynamic:
                probability = unconstrained_probabilities(lists)
            else:
                heats = np.append(COOLING[: len(COOLING) * (round_ == 0)], np.ones(SWEEPS_PER_ROUND))
                probability = sample_orders(lists, by_member(lists, most), order, heats, random)[0]
            # Expectation-maximisation: the weight under which the prior best predicts the posterior's edges.
            precision, offset = np.array([1e-6, WEIGHT_SPREAD**-2]), support[others] - penalty
            change = fit_logistic(design, probability[open_][others], np.zeros(2), offset, precision)[0]
            weight = max(0.0, 1 + float(change[1]))
    lists, best_score = weigh(scored, log_odds(weight), most)
    tasks, holding = (range(1), lists) if dynamic else (range(options.chains), by_member(lists, most))
    return AdaptivePlan(tasks, data, options, seed, dynamic, lists, holding, best_score, weight)


def run(plan: AdaptivePlan, chain: int) -> Chain:
    """Doubles its length until its two halves agree, or until that would pass the limit."""
    if plan.dynamic:
        return Chain(unconstrained_probabilities(plan.lists), 0, 0, np.empty(0), np.empty(0))
    genes, candidates = len(plan.data.genes), allowed_edges(plan.data)
    order, random = (
        generator(plan.seed, "chain", chain).permutation(genes),
        kernel_state(plan.seed, "order", chain),
    )

    def sample(heats: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return sample_orders(plan.lists, plan.holding, order, heats, random)

    sample(COOLING)
    most_sweeps = max((plan.options.steps or DEFAULT_STEP_LIMIT) // genes, 8)
    # Sweeps over few genes cost little, and buy probabilities that are right to two decimals.
    probability, trace, moved = sample(np.ones(min(max(64, 400_000 // genes**2), most_sweeps // 2)))
    while True:
        later = sample(np.ones(len(trace)))
        trace, moved = np.append(trace, later[1]), np.append(moved, later[2])
        halves = agreement(probability[candidates], later[0][candidates])
        settled = halves >= HALVES_AGREE and r_hat([trace]) <= MOST_R_HAT
        probability = (probability + later[0]) / 2
        if settled or 2 * len(trace) > most_sweeps:
            break
    parts = np.array_split(np.arange(len(trace)), min(TRACE_POINTS, len(trace)))
    scores = trace[[part[-1] for part in parts]] + plan.best_score
    return Chain(
        probability,
        len(trace) * genes,
        0,
        scores,
        np.array([moved[part].mean() for part in parts]),
        not settled,
    )


def combine(plan: AdaptivePlan, chains: list[Chain]) -> Edges:
    data = plan.data
    probability = np.minimum(np.asarray(sum(chain.probability for chain in chains)) / len(chains), 1)
    used = {"prior": prior_matrix(data)} if data.knowledge.prior else {}
    selected = (probability.round(13) >= plan.options.threshold) & (probability > 0)
    edges = graph_edges(data, plan.dynamic, probability=probability, selected=selected, **used)
    plots: dict[str, Any]
    if plan.dynamic:
        summary, plots = (
            {"converged": True, "verdict": "The dynamic network's sums are exact; no chain was needed."},
            {},
        )
    else:
        summary, plots = diagnose(chains, allowed_edges(data))
    return Edges(
        edges.columns, summary | ({"prior_weight": plan.prior_weight} if data.knowledge.prior else {}), plots
    )
