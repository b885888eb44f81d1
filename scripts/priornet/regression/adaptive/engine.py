"""The bma-adaptive engine: learn what the targets share from a sample of them, then weigh each one's edges."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from priornet.design.adjusted import Adjusted
from priornet.design.design import Design
from priornet.design.innovations import Innovations
from priornet.methods.adaptive import AdaptiveOptions
from priornet.methods.engine import Plan
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, join, reaches, target_edges
from priornet.model.vectors import evenly
from priornet.regression.adaptive.evidence import Evidence
from priornet.regression.adaptive.settings import Settings
from priornet.runtime.logs import progress
from priornet.runtime.seeds import kernel_state
from priornet.weighing.belief import Belief
from priornet.weighing.checks import Destroyed
from priornet.weighing.coregulation import Coregulation
from priornet.weighing.dependence import Dependence, Odds
from priornet.weighing.hubs import SPREADS
from priornet.weighing.interventions import Interventions
from priornet.weighing.model import Surveyed, Weighing

TARGETS_FOR_SETTINGS, PAIRS_FOR_HUBS = 100, 2_000_000
SURVEY_STEPS, LEAST_SHARE_OF_STEPS = 150, 0.1
CHEAP_COLUMNS = 600
"""Networks with fewer columns get more steps, for nearly nothing."""


@dataclass(frozen=True)
class AdaptivePlan(Plan):
    data: Dataset
    options: AdaptiveOptions
    seed: int
    design: Design
    settings: Settings
    weighing: Weighing
    summary: dict[str, Any]


def plan(data: Dataset, options: AdaptiveOptions, seed: int) -> AdaptivePlan:
    left_out, experiment = set(options.without), data.experiment
    if "known" in left_out:
        data = replace(data, knowledge=data.knowledge.without_known())
    adjusted, belief = Adjusted.of(experiment, left_out), Belief.of(data, options.prior_weight)
    settings = Settings.first(data, adjusted, left_out)
    reversible = not experiment.is_time_series and "direction" not in left_out
    spreads = SPREADS[:1] if "hubs" in left_out else SPREADS
    dependence = Dependence(belief, Interventions.of(data, adjusted.sample_values), reversible, spreads)

    def survey(targets: np.ndarray) -> list[Evidence]:
        surveyed = progress(targets, len(targets), "Learning what the targets share, genes")
        return [_evidence(settings, seed, gene, dependence.odds(gene), SURVEY_STEPS) for gene in surveyed]

    usable = adjusted.usable if len(adjusted.usable) else np.arange(len(data.genes))
    few = evenly(usable, TARGETS_FOR_SETTINGS)
    settings = settings.refitted(few, survey(few), left_out)
    found = survey(few)
    dependence = dependence.with_hubs(few, _surveyed(few, found).log_factors)
    settings = settings.refitted(few, found, left_out)

    many = belief.studied_first(usable, max(TARGETS_FOR_SETTINGS, PAIRS_FOR_HUBS // len(data.regulators)))
    destroyed = Destroyed.of(experiment, few, seed)
    learn_coregulation = Coregulation.none if "coregulation" in left_out else Coregulation.of
    weighing = Weighing.learn(
        dependence,
        learn_coregulation(belief, destroyed.profiles(experiment)),
        _surveyed(many, survey(many)),
        None if "hidden-causes" in left_out else Innovations.of(adjusted.levels, experiment),
        adjusted.structure.hidden_share(settings.inflation),
        options.prior_weight,
        options.data_weight,
    )
    hubs = weighing.dependence.survey
    summary = {
        **weighing.summary,
        **weighing.check(
            destroyed, _destroyed_factors(settings, weighing, destroyed, seed), options.threshold
        ),
        **adjusted.summary,
        "likelihood_power": settings.fit.power,
        "effect_size": settings.fit.effect_size,
        "saturating_share": float(1 - settings.fit.shapes[0]),
        "hub_spread": hubs and hubs.hubs.spread,
    }
    if experiment.is_time_series:
        summary["dynamics"] = asdict(settings.regression.rows.dynamics)
    design = Design.of(data, adjusted.in_data_units)
    return AdaptivePlan(range(len(data.genes)), data, options, seed, design, settings, weighing, summary)


def _evidence(settings: Settings, seed: int, target: int, odds: Odds, steps: int) -> Evidence:
    regression = settings.regression
    steps *= max(1, CHEAP_COLUMNS // len(regression.columns))
    random = kernel_state(seed, regression.rows.data.genes[target])
    return regression.evidence(target, odds.either, settings.fit, steps, random)


def _surveyed(targets: np.ndarray, found: list[Evidence]) -> Surveyed:
    return Surveyed(
        targets, np.array([one.log_factors for one in found]), np.array([one.coefficients for one in found])
    )


def _destroyed_factors(settings: Settings, weighing: Weighing, destroyed: Destroyed, seed: int) -> np.ndarray:
    regression, odds = settings.regression, weighing.dependence.odds
    levels = destroyed.reordered(regression.rows.levels)
    settings = replace(settings, regression=regression.with_responses(destroyed.genes, levels))
    return np.array(
        [_evidence(settings, seed, gene, odds(gene), SURVEY_STEPS).log_factors for gene in destroyed.genes]
    )


def run(plan: AdaptivePlan, target: int) -> Edges:
    odds = plan.weighing.dependence.odds(target)
    # The sampler's error is multiplied by the regression's weight, so a low weight needs fewer steps.
    steps = round(plan.options.steps * np.clip(plan.weighing.weights.regression**2, LEAST_SHARE_OF_STEPS, 1))
    found = _evidence(plan.settings, plan.seed, target, odds, steps)
    columns = plan.weighing.columns(target, odds, found.log_factors, found.coefficients)
    return target_edges(
        plan.data,
        target,
        plan.data.regulators != target,
        partial(plan.design.correlations, target),
        coefficient=plan.design.in_data_units(columns["probability"] * found.coefficients, target),
        selected=reaches(columns["probability"], plan.options.threshold),
        **columns,
    )


def combine(plan: AdaptivePlan, results: list[Edges]) -> Edges:
    return Edges(join(results).columns, plan.summary)
