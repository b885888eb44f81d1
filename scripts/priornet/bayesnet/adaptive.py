"""bn-adaptive: a Bayesian network sampled by gene order, whose evidence is weighed as bma-adaptive's is."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from priornet.bayesnet.consensus import allowed_edges
from priornet.bayesnet.convergence import MOST_R_HAT, Chain, agreement, diagnose, r_hat
from priornet.bayesnet.order_chain import sample_orders, unconstrained_probabilities
from priornet.bayesnet.parent_sets import SetLists, by_member, plausible_sets, weigh
from priornet.bayesnet.scores import make_scorer
from priornet.design.adjusted import Adjusted
from priornet.design.design import Design
from priornet.design.innovations import INFLATION_BY_REGULATION, Innovations
from priornet.evidence.interventions import intervention_evidence
from priornet.evidence.regression import Dependence, Surveyed
from priornet.methods.bayesnet import OrderOptions
from priornet.methods.engine import Plan
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, join, reaches, target_edges
from priornet.model.vectors import evenly
from priornet.priors.belief import Belief
from priornet.priors.log_odds import logit
from priornet.runtime.logs import progress
from priornet.runtime.seeds import generator, kernel_state
from priornet.weighing.checks import Destroyed
from priornet.weighing.learning import learn_weighing
from priornet.weighing.model import Weighing

FORCED = 1e6
"""The log-odds of an edge with prior 1. It is finite, so that forced edges that form a cycle can give way."""
SURE = 1e-12
"""How near to 0 and 1 a sampled probability is taken."""
COOLING = np.geomspace(0.1, 1, 40)
SURVEY_SWEEPS = 100
GENES_DESTROYED = 20
HALVES_AGREE = 0.95
DEFAULT_STEP_LIMIT = 400_000
TRACE_POINTS = 200


@dataclass(frozen=True)
class AdaptivePlan(Plan):
    data: Dataset
    """Without times, unless the network is dynamic."""
    options: OrderOptions
    seed: int
    adjusted: Adjusted
    lists: SetLists
    holding: SetLists
    best_score: float
    weighing: Weighing
    summary: dict[str, Any]

    @property
    def dynamic(self) -> bool:
        return self.data.experiment.is_time_series


def plan(data: Dataset, options: OrderOptions, seed: int) -> AdaptivePlan:
    dynamic, genes, most = options.is_dynamic(data.size.time_series), len(data.genes), options.max_parents
    data = data if dynamic else data.without_times()
    experiment, belief = data.experiment, Belief.of(data, options.prior_weight, options.edge_penalty)
    adjusted = Adjusted.of(experiment, regulators=data.regulators)
    structure, rows = adjusted.structure, len(experiment.rows[0])
    power = structure.worth(rows) / max(structure.inflation / INFLATION_BY_REGULATION, 1)

    # The destroyed genes are further children, which no gene can have for a parent.
    destroyed = Destroyed.of(experiment, evenly(np.arange(genes), GENES_DESTROYED), seed)
    levels = np.vstack([adjusted.levels, destroyed.reordered(adjusted.levels)])
    scorer = make_scorer(levels, options, experiment.rows if dynamic else (), power)
    children = np.append(np.arange(genes), destroyed.genes)
    log_odds, scored = _log_odds(belief)[children], []
    for child in progress(range(len(children)), len(children), "Scoring parent sets, genes"):
        worth = adjusted.worth[children[child]]
        scored.append(plausible_sets(scorer, child + len(levels) * dynamic, log_odds[child], most, worth))

    lists = weigh(scored[:genes], log_odds[:genes], most)[0]
    surveyed = unconstrained_probabilities(lists, genes) if dynamic else _survey(lists, most, seed)
    innovations, slots = Innovations.of(adjusted.levels, experiment), data.regulators
    factors = _log_factors(surveyed, log_odds[:genes], children[:genes], adjusted)[:, slots]
    found = Surveyed(np.arange(genes), factors, innovations.new @ innovations.past[slots].T)
    unlinked = unconstrained_probabilities(weigh(scored[genes:], log_odds[genes:], most)[0], genes)
    factors = _log_factors(unlinked, log_odds[genes:], destroyed.genes, adjusted)[:, slots]
    dependence = Dependence(
        belief, intervention_evidence(data, adjusted.sample_values), reversible=False
    ).with_hubs(found)
    dependence = dependence.with_hidden_causes(found, adjusted, structure.hidden_share())
    shuffled = Surveyed(destroyed.genes, factors, 0 * factors)
    weighing, summary = learn_weighing(dependence, found, destroyed, shuffled, options)
    summary |= adjusted.summary
    lists, best_score = weigh(scored[:genes], _log_odds(weighing.dependence.belief), most)
    tasks, holding = (range(1), lists) if dynamic else (range(options.chains), by_member(lists, most))
    summary["likelihood_power"] = power
    return AdaptivePlan(tasks, data, options, seed, adjusted, lists, holding, best_score, weighing, summary)


def _log_odds(belief: Belief) -> np.ndarray:
    """(children, parents), for the sampler."""
    data = belief.claims.data
    log_odds = np.full((len(data.genes),) * 2, -np.inf)
    log_odds[:, data.regulators] = belief.log_odds(np.arange(len(data.genes)))
    if data.experiment.is_time_series:
        # A gene's own past is a candidate whether or not it is a regulator, and the prior is not about it.
        np.fill_diagonal(log_odds, 0)
    return log_odds.clip(max=FORCED)


def _survey(lists: SetLists, most: int, seed: int) -> np.ndarray:
    """Edge probabilities from one short chain."""
    holding, order = by_member(lists, most), generator(seed, "weight").permutation(len(lists.starts) - 1)
    random = kernel_state(seed, "weight")
    sample_orders(lists, holding, order, COOLING, random)
    return sample_orders(lists, holding, order, np.ones(SURVEY_SWEEPS), random)[0]


def _log_factors(
    probability: np.ndarray, log_odds: np.ndarray, children: np.ndarray, adjusted: Adjusted
) -> np.ndarray:
    """What the data added to the sampler's log-odds, (children, parents)."""
    usable = np.isin(np.arange(len(adjusted.levels)), adjusted.usable)
    informed = (np.abs(log_odds) < FORCED) & usable[children, None] & usable
    return np.where(informed, logit(probability.clip(SURE, 1 - SURE)) - log_odds, 0)


def run(plan: AdaptivePlan, chain: int) -> Chain:
    """Doubles its length until its two halves agree, or until that would pass the limit."""
    if plan.dynamic:
        return Chain(
            unconstrained_probabilities(plan.lists, len(plan.data.genes)), 0, 0, np.empty(0), np.empty(0)
        )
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
    data, genes = plan.data, np.arange(len(plan.data.genes))
    sampled = np.mean([chain.probability for chain in chains], axis=0)
    log_odds = _log_odds(plan.weighing.dependence.belief)
    log_factors = _log_factors(sampled, log_odds, genes, plan.adjusted)[:, data.regulators]
    design, innovations = (
        Design.of(data, plan.adjusted.levels),
        Innovations.of(plan.adjusted.levels, data.experiment),
    )
    pasts, parts = innovations.past[data.regulators], []
    for target in range(len(genes)):
        # The sampler's own log-odds also cover a gene's own past, which no hub term bears on.
        odds = plan.weighing.dependence.odds(genes[[target]])
        odds = replace(
            odds, edge=log_odds[None, target, data.regulators], hub=odds.hub * (data.regulators != target)
        )
        found = Surveyed(genes[[target]], log_factors[[target]], innovations.new[[target]] @ pasts.T)
        columns = plan.weighing.columns(found, odds)
        columns["selected"] = reaches(columns["probability"], plan.options.threshold)
        parts.append(
            target_edges(
                data, target, data.candidates(target), partial(design.correlations, target), **columns
            )
        )
    if plan.dynamic:
        verdict = "The dynamic network's sums are exact; no chain was needed."
        return Edges(join(parts).columns, {"converged": True, "verdict": verdict} | plan.summary)
    summary, plots = diagnose(chains, allowed_edges(data))
    return Edges(join(parts).columns, summary | plan.summary, plots)
