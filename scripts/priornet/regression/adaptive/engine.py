"""The bma-adaptive engine: learn what the targets share from a sample of them, then weigh each one's edges."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from priornet.design.adjusted import Adjusted
from priornet.design.design import Design
from priornet.design.innovations import Innovations
from priornet.evidence.interventions import intervention_evidence
from priornet.evidence.regression import Dependence, Odds, Surveyed
from priornet.methods.adaptive import AdaptiveOptions
from priornet.methods.engine import Plan
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, join, reaches, target_edges
from priornet.model.vectors import evenly
from priornet.priors.belief import Belief
from priornet.regression.adaptive.evidence import Evidence
from priornet.regression.adaptive.settings import Settings
from priornet.runtime.logs import progress
from priornet.runtime.seeds import kernel_state
from priornet.weighing.checks import Destroyed
from priornet.weighing.learning import learn_weighing
from priornet.weighing.model import REGRESSION, Weighing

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
    dependence = Dependence(
        belief, intervention_evidence(data, adjusted.sample_values), reversible, "hubs" not in left_out
    )

    def survey(targets: np.ndarray, settings: Settings) -> list[Evidence]:
        surveyed = progress(targets, len(targets), "Learning what the targets share, genes")
        return [
            _evidence(settings, seed, gene, dependence.odds(gene[None]), SURVEY_STEPS) for gene in surveyed
        ]

    usable = adjusted.usable if len(adjusted.usable) else np.arange(len(data.genes))
    few = evenly(usable, TARGETS_FOR_SETTINGS)
    settings = settings.refitted(few, survey(few, settings), left_out)
    found = survey(few, settings)
    dependence = dependence.with_hubs(_surveyed(few, found))
    settings = settings.refitted(few, found, left_out)

    # Up to half are the studied genes, from which the weights are learned.
    most = max(TARGETS_FOR_SETTINGS, PAIRS_FOR_HUBS // len(data.regulators))
    studied = evenly(usable[belief.claims.studied[usable]], most // 2)
    many = np.union1d(studied, evenly(np.setdiff1d(usable, studied), most - len(studied)))
    surveyed, destroyed = _surveyed(many, survey(many, settings)), Destroyed.of(experiment, few, seed)
    regression = settings.regression.with_responses(few, destroyed.reordered(settings.regression.rows.levels))
    shuffled = _surveyed(few, survey(few, replace(settings, regression=regression)))
    dependence = dependence.with_hubs(surveyed)
    if "hidden-causes" not in left_out:
        least = adjusted.structure.hidden_share(settings.inflation)
        dependence = dependence.with_hidden_causes(
            surveyed, Innovations.of(adjusted.levels, experiment), least
        )
    weighing, summary = learn_weighing(dependence, surveyed, destroyed, shuffled, options, left_out)
    hubs = weighing.dependence.survey
    summary |= {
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
    return regression.evidence(target, odds.either[0], settings.fit, steps, random)


def _surveyed(targets: np.ndarray, found: list[Evidence]) -> Surveyed:
    return Surveyed(
        targets, np.array([one.log_factors for one in found]), np.array([one.coefficients for one in found])
    )


def run(plan: AdaptivePlan, target: int) -> Edges:
    odds = plan.weighing.dependence.odds(np.array([target]))
    # The sampler's error is multiplied by the regression's weight, so a low weight needs fewer steps.
    steps = round(
        plan.options.steps * np.clip(plan.weighing.weights[REGRESSION] ** 2, LEAST_SHARE_OF_STEPS, 1)
    )
    found = _evidence(plan.settings, plan.seed, target, odds, steps)
    columns = plan.weighing.columns(_surveyed(np.array([target]), [found]), odds)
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
