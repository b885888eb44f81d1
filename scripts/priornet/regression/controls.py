"""Baselines that fit no model: correlation alone, and chance."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from priornet.design.design import Design
from priornet.methods.engine import Plan, combine_targets
from priornet.methods.options import Options
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, target_edges
from priornet.runtime.seeds import generator

RankBy = Literal["correlation", "chance"]


@dataclass(frozen=True)
class ControlPlan(Plan):
    data: Dataset
    design: Design
    rank_by: RankBy
    seed: int


def plan(data: Dataset, options: Options, seed: int, rank_by: RankBy) -> ControlPlan:
    return ControlPlan(range(len(data.genes)), data, Design.of(data), rank_by, seed)


def run(plan: ControlPlan, target: int) -> Edges:
    data, candidates = plan.data, plan.data.candidates(target)
    if plan.rank_by == "correlation":
        return target_edges(data, target, candidates, partial(plan.design.correlations, target))
    chance = generator(plan.seed, data.genes[target]).random(len(candidates))
    return target_edges(data, target, candidates, strength=chance)


combine = combine_targets
