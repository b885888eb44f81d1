"""The bma-adaptive engine: learn what the targets share from a sample of them, then weigh each one's edges."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from priornet.design.adjusted import Adjusted
from priornet.design.design import Design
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
from priornet.weighing.checks import Destroyed, has_enough_samples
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
    settings: Settings | None
    """None where the regression has no weight."""
    weighing: Weighing
    summary: dict[str, Any]


def plan(data: Dataset, options: AdaptiveOptions, seed: int) -> AdaptivePlan:
    left_out, experiment = set(options.without), data.experiment
    if "known" in left_out:
        data = replace(data, knowledge=data.knowledge.without_known())
    adjusted = Adjusted.of(experiment, left_out, data.regulators)
    dependence = Dependence(
        Belief.of(data, options.prior_weight),
        intervention_evidence(data, adjusted.sample_values),
        reversible=not experiment.is_time_series and "direction" not in left_out,
        has_hubs="hubs" not in left_out,
    )
    usable = adjusted.usable if len(adjusted.usable) else np.arange(len(data.genes))
    destroyed = Destroyed.of(experiment, evenly(usable, TARGETS_FOR_SETTINGS), seed)
    # Up to half are the studied genes, from which the weights are learned.
    most = max(TARGETS_FOR_SETTINGS, PAIRS_FOR_HUBS // len(data.regulators))
    studied = evenly(usable[dependence.belief.claims.studied[usable]], most // 2)
    many = np.union1d(studied, evenly(np.setdiff1d(usable, studied), most - len(studied)))

    settings, count = None, len(data.regulators)
    found, shuffled = (
        Surveyed.without_evidence(many, count),
        Surveyed.without_evidence(destroyed.genes, count),
    )
    if has_enough_samples(data) if options.data_weight is None else options.data_weight:
        settings, dependence = _learn_settings(dependence, adjusted, destroyed.genes, seed, left_out)
        found = _surveyed(many, _survey(settings, dependence, many, seed))
        regression, genes = settings.regression, destroyed.genes
        regression = regression.with_responses(genes, destroyed.reordered(regression.rows.levels))
        shuffled = _surveyed(
            genes, _survey(replace(settings, regression=regression), dependence, genes, seed)
        )
        dependence = dependence.with_hubs(found)
        if "hidden-causes" not in left_out:
            least = adjusted.structure.hidden_share(settings.inflation)
            dependence = dependence.with_hidden_causes(found, adjusted, least)
    weighing, summary = learn_weighing(dependence, found, destroyed, shuffled, options, left_out)
    summary |= adjusted.summary | (_described(settings, weighing) if settings else {})
    design, settings = (
        Design.of(data, adjusted.in_data_units),
        settings if weighing.weights[REGRESSION] else None,
    )
    return AdaptivePlan(range(len(data.genes)), data, options, seed, design, settings, weighing, summary)


def _learn_settings(
    dependence: Dependence, adjusted: Adjusted, genes: np.ndarray, seed: int, left_out: Collection[str]
) -> tuple[Settings, Dependence]:
    settings = Settings.first(dependence.belief.claims.data, adjusted, left_out)
    settings = settings.refitted(genes, _survey(settings, dependence, genes, seed), left_out)
    found = _survey(settings, dependence, genes, seed)
    return settings.refitted(genes, found, left_out), dependence.with_hubs(_surveyed(genes, found))


def _described(settings: Settings, weighing: Weighing) -> dict[str, Any]:
    survey, rows = weighing.dependence.survey, settings.regression.rows
    return {
        "likelihood_power": settings.fit.power,
        "effect_size": settings.fit.effect_size,
        "saturating_share": float(1 - settings.fit.shapes[0]),
        "hub_spread": survey and survey.hubs.spread,
    } | ({"dynamics": asdict(rows.dynamics)} if rows.data.experiment.is_time_series else {})


def _survey(settings: Settings, dependence: Dependence, genes: np.ndarray, seed: int) -> list[Evidence]:
    surveyed = progress(genes, len(genes), "Learning what the targets share, genes")
    return [_evidence(settings, seed, gene, dependence.odds(gene[None]), SURVEY_STEPS) for gene in surveyed]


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
    targets, correlate = np.array([target]), partial(plan.design.correlations, target)
    odds, slots = plan.weighing.dependence.odds(targets), np.arange(len(plan.data.regulators))
    if plan.settings:
        # The sampler's error is multiplied by the regression's weight, so a low weight needs fewer steps.
        steps = round(
            plan.options.steps * np.clip(plan.weighing.weights[REGRESSION] ** 2, LEAST_SHARE_OF_STEPS, 1)
        )
        found = _surveyed(targets, [_evidence(plan.settings, plan.seed, target, odds, steps)])
    else:
        found = Surveyed(targets, np.zeros((1, len(slots))), correlate(slots)[None])
    columns = plan.weighing.columns(found, odds)
    return target_edges(
        plan.data,
        target,
        plan.data.regulators != target,
        correlate,
        coefficient=plan.design.in_data_units(columns["probability"] * found.coefficients[0], target),
        selected=reaches(columns["probability"], plan.options.threshold),
        **columns,
    )


def combine(plan: AdaptivePlan, results: list[Edges]) -> Edges:
    return Edges(join(results).columns, plan.summary)
