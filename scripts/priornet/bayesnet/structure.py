"""The engine behind the three samplers of Gao & Wang 2011: bn-reservoir, bn-plain and bn-werhli."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from priornet.bayesnet.consensus import allowed_edges, graph_edges, prior_matrix
from priornet.bayesnet.convergence import Chain, diagnose
from priornet.bayesnet.scores import Scorer, make_scorer, workspace
from priornet.bayesnet.structure_chain import sample_structures
from priornet.bayesnet.werhli import partition_table
from priornet.design.design import published_levels
from priornet.methods.bayesnet import StructureOptions
from priornet.methods.engine import Plan
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges
from priornet.runtime.seeds import kernel_state

Sampler = Literal["reservoir", "plain", "werhli"]
STEPS_PER_COPY, BURN_IN_PER_COPY = 80, 50
THINNING, FEWEST_SAMPLES = 1000, 100


@dataclass(frozen=True)
class StructurePlan(Plan):
    data: Dataset
    options: StructureOptions
    seed: int
    scorer: Scorer
    reservoir: np.ndarray
    steps: int
    prior: np.ndarray | None
    """As the sampler uses it, (children, parents)."""
    log_partition: np.ndarray


def reservoir_copies(p_link: np.ndarray) -> np.ndarray:
    return np.maximum(np.ceil(np.round(10 * p_link, 9)), 1).astype(int)


def plan(data: Dataset, options: StructureOptions, seed: int, sampler: Sampler) -> StructurePlan:
    allowed = allowed_edges(data)
    directed = prior_matrix(data) * allowed * (data.knowledge.prior is not None)
    # An edge and its reverse must be equally likely draws, or a reversal would need a correction.
    symmetric = np.maximum(directed, directed.T)
    copies = reservoir_copies(symmetric)[allowed]
    fewest_steps = -(-FEWEST_SAMPLES * STEPS_PER_COPY // (STEPS_PER_COPY - BURN_IN_PER_COPY))
    steps = max(options.steps or STEPS_PER_COPY * int(copies.sum()), fewest_steps)
    edges = np.argwhere(allowed)[:, ::-1].astype(np.uint16)
    return StructurePlan(
        range(options.chains),
        data,
        options,
        seed,
        make_scorer(published_levels(data), options),
        np.repeat(edges, copies if sampler == "reservoir" else 1, axis=0),
        steps,
        {"reservoir": symmetric, "werhli": directed}.get(sampler),
        partition_table(directed.T, allowed.T, options.max_parents) if sampler == "werhli" else np.empty(0),
    )


def run(plan: StructurePlan, chain: int) -> Chain:
    burn_in = plan.steps * BURN_IN_PER_COPY // STEPS_PER_COPY
    knowledge = plan.prior if plan.prior is not None else np.zeros((len(plan.data.genes),) * 2)
    frequency, trace, acceptance = sample_structures(
        plan.scorer,
        workspace(plan.scorer),
        plan.options.max_parents,
        plan.reservoir,
        1 - 2 * knowledge,
        plan.log_partition,
        knowledge.sum(),
        float(plan.options.edge_penalty),
        plan.steps,
        burn_in,
        min(THINNING, (plan.steps - burn_in) // FEWEST_SAMPLES),
        kernel_state(plan.seed, "chain", chain),
    )
    return Chain(frequency, plan.steps, burn_in / plan.steps, trace, acceptance)


def combine(plan: StructurePlan, chains: list[Chain]) -> Edges:
    """A chain shows an edge when any of its kept samples has it."""
    probability = sum(chain.probability for chain in chains) / len(chains)
    showing = np.sum([chain.probability > 0 for chain in chains], axis=0)
    selected = (showing > plan.options.consensus * len(chains)) & (probability >= plan.options.threshold)
    used = {} if plan.prior is None else {"prior": plan.prior}
    edges = graph_edges(
        plan.data, probability=np.asarray(probability), chains=showing, selected=selected, **used
    )
    return Edges(edges.columns, *diagnose(chains, allowed_edges(plan.data)))
