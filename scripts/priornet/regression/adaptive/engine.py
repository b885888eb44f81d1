"""The bma-adaptive engine: learn what the targets share from a sample of them, then weigh each one's edges."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from priornet.data.dataset import Dataset
from priornet.data.design import Design
from priornet.data.edges import Edges, join, target_edges
from priornet.engine import Plan
from priornet.options import AdaptiveOptions
from priornet.priors.log_odds import expit
from priornet.regression.adaptive.best_models import BestModels
from priornet.regression.adaptive.dynamics_fit import fit_dynamics
from priornet.regression.adaptive.edge_prior import EdgePrior, one_way_factors
from priornet.regression.adaptive.evidence import Evidence, Fit, Regression
from priornet.regression.adaptive.hubs import SPREADS
from priornet.regression.adaptive.rows import Dynamics, Rows, steadier_levels
from priornet.regression.adaptive.tempering import inflation
from priornet.regression.adaptive.trust import Trust, learn_trust
from priornet.runtime.logs import progress
from priornet.runtime.seeds import generator, kernel_state

SHAPES = np.array([3, 1, 1, 1]) / 6
MOST_REGULATORS_WITH_SHAPES = 500
TARGETS_FOR_SETTINGS, PAIRS_FOR_HUBS = 100, 2_000_000
ROUNDS, SURVEY_STEPS = 2, 150
CHEAP_WORK = 150_000
"""Steps times columns. Small networks get more steps, for nearly nothing."""
STRONG = 10.0
DISCOUNT = 0.93
"""On log Bayes factors. The normal prior counts effects too small to be edges; this calibrates simulations."""


@dataclass(frozen=True)
class AdaptivePlan(Plan):
    options: AdaptiveOptions
    seed: int
    design: Design
    regression: Regression
    fit: Fit
    prior: EdgePrior
    trust: Trust | None = None
    summary: dict[str, Any] | None = None


def plan(data: Dataset, options: AdaptiveOptions, seed: int) -> AdaptivePlan:
    without, steady = set(options.without), data.experiment.times is None
    levels, rooted = steadier_levels(data, "square-root" not in without)
    rows = Rows(data, levels, Dynamics(even="gaps" in without))
    saturating = "saturation" not in without and len(data.regulators) <= MOST_REGULATORS_WITH_SHAPES
    weight = 1.0 if options.prior_weight is None else options.prior_weight
    current = AdaptivePlan(
        range(len(data.genes)),
        options,
        seed,
        Design.of(data),
        Regression.of(rows, saturating),
        Fit(
            SHAPES if saturating else np.ones(1),
            inflation=1 if steady or "tempering" in without else Fit.inflation,
        ),
        EdgePrior.of(data, steady and "direction" not in without, weight),
    )
    shuffled = generator(seed, "sample").permutation(len(data.genes))
    few = np.sort(shuffled[:TARGETS_FOR_SETTINGS])
    # Targets of known edges come first, since the trust in data and prior is learned on them.
    shuffled = shuffled[np.argsort(~np.isin(shuffled, data.knowledge.known[:, 1]), kind="stable")]
    many = np.sort(shuffled[: max(TARGETS_FOR_SETTINGS, PAIRS_FOR_HUBS // len(data.regulators))])

    for round_ in range(ROUNDS + 1):
        targets = many if round_ == ROUNDS else few
        surveyed = progress(targets, len(targets), "Learning what the targets share, genes")
        found = [_evidence(current, target, current.prior.parts(target), SURVEY_STEPS) for target in surveyed]
        log_factors = np.array([one.log_factors for one in found])
        if round_:
            spreads = SPREADS[:1] if "hubs" in without else SPREADS
            current = replace(
                current,
                prior=current.prior.learn(targets, log_factors, spreads, options.prior_weight is None),
            )
        if round_ < ROUNDS:
            current = _refitted(current, targets, found)

    evidence = [
        _data_log_odds(row, current.prior.parts(target))
        for target, row in zip(many, log_factors, strict=True)
    ]
    trust = learn_trust(current.prior, many, np.array(evidence), current.fit.inflation, options)
    summary: dict[str, Any] = {
        "data_weight": trust.data,
        **({"prior_weight": trust.prior} if data.knowledge.prior else {}),
        "weights_learned_from": "the data and known edges" if trust.known else "the data",
        **({"known_count_weight": trust.study, "activity_weight": trust.activity} if trust.known else {}),
        "likelihood_power": current.fit.heat,
        "effect_size": current.fit.effect_size,
        "saturating_share": float(1 - current.fit.shapes[0]),
        "hub_spread": current.prior.hubs and current.prior.hubs.spread,
        "square_root": rooted,
        **({} if steady else {"dynamics": asdict(current.regression.rows.dynamics)}),
    }
    if trust.misfit:
        summary["caution"] = "The data show more dependence than direct regulation explains, " + (
            "so they were given little weight."
            if trust.data < 0.5
            else "so read the probabilities as a ranking. A prior and known edges would correct them."
        )
    return replace(current, trust=trust, summary=summary)


def _evidence(plan: AdaptivePlan, target: int, parts: tuple[np.ndarray, ...], steps: int) -> Evidence:
    log_odds, shift, reverse_odds = parts
    # A regression cannot tell an edge from its reverse, so it gets the odds of either.
    with np.errstate(divide="ignore"):
        either = np.where(log_odds > -np.inf, np.logaddexp(log_odds + shift, np.log(reverse_odds)), -np.inf)
    steps *= max(1, CHEAP_WORK // (500 * len(plan.regression.columns)))
    random = kernel_state(plan.seed, plan.prior.data.genes[target])
    return plan.regression.evidence(target, either, plan.fit, steps, random)


def _refitted(plan: AdaptivePlan, targets: np.ndarray, found: list[Evidence]) -> AdaptivePlan:
    """The shared settings after a round of expectation-maximisation."""
    regression, fit, without = plan.regression, plan.fit, set(plan.options.without)
    rows, inclusion = regression.rows, np.array([one.inclusion for one in found])
    models = BestModels(regression, targets, inclusion)
    residuals, basis = models.residuals(rows)
    freedom = np.maximum(models.seen.sum(axis=1) - np.square(basis).sum(axis=(1, 2)), 1)
    variances = np.square(residuals).sum(axis=1) / freedom + 1e-9

    by_shape = inclusion[:, : regression.slopes.size].reshape(len(targets), *regression.slopes.shape)
    edges = by_shape.sum(axis=1)
    if len(fit.shapes) > 1:
        counts = (by_shape * (edges[:, None] > 0.5)).sum(axis=(0, 2)) + 10 * SHAPES
        fit = replace(fit, shapes=counts / counts.sum())
    if "effect-size" not in without:
        squares = np.minimum(np.square([one.coefficients for one in found]) / variances[:, None], 100)
        fit = replace(
            fit,
            effect_size=float(
                np.sqrt(((edges * squares).sum() + 2 * Fit.effect_size**2) / (edges.sum() + 2))
            ),
        )
    if rows.data.experiment.is_time_series:
        if "tempering" not in without:
            fit = replace(fit, inflation=inflation(models, residuals, basis, variances))
        free = {"measurement", "lead", "pushes", *["memory"] * bool(np.ptp(rows.gaps))} - without
        if (dynamics := fit_dynamics(models, free)) != rows.dynamics:
            regression = Regression.of(replace(rows, dynamics=dynamics), len(fit.shapes) > 1)
    return replace(plan, regression=regression, fit=fit)


def _data_log_odds(log_factors: np.ndarray, parts: tuple[np.ndarray, ...]) -> np.ndarray:
    _, shift, reverse_odds = parts
    directed = one_way_factors(DISCOUNT * log_factors, reverse_odds)
    # Past a point a Bayes factor measures the model's faults more than the edge, so it grows only slowly.
    return shift + np.minimum(directed, STRONG) + 4 * np.log1p(np.maximum(directed - STRONG, 0) / 4)


def run(plan: AdaptivePlan, target: int) -> Edges:
    assert plan.trust
    data, parts = plan.prior.data, plan.prior.parts(target)
    found = _evidence(plan, target, parts, plan.options.steps)
    from_prior, from_data = plan.trust.log_odds(plan.prior, target, _data_log_odds(found.log_factors, parts))
    probability = expit(from_prior + from_data)
    return target_edges(
        data,
        target,
        data.regulators != target,
        probability=probability,
        correlation=plan.design.correlations(target),
        coefficient=plan.design.in_data_units(probability * found.coefficients, target),
        selected=(probability.round(13) >= plan.options.threshold) & (probability > 0),
        sign=np.sign(found.coefficients).astype(np.int8),
        prior_log_odds=from_prior,
        data_log_odds=from_data,
        **({"prior": data.knowledge.prior.of(target)} if data.knowledge.prior else {}),
    )


def combine(plan: AdaptivePlan, results: list[Edges]) -> Edges:
    return Edges(join(results).columns, plan.summary or {})
