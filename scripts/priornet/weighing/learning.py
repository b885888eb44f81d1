"""The model of one run: its evidence is gathered, checked, and weighed on held-out genes."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from priornet.evidence.coregulation import Profiles, sample_of
from priornet.evidence.following import Following
from priornet.evidence.regression import Dependence, Surveyed
from priornet.evidence.response import Calls, response_evidence
from priornet.evidence.scrambling import BEYOND_CHANCE, lead_over_scrambled
from priornet.methods.options import WeighedOptions
from priornet.model.edges import reaches
from priornet.priors.claims import LISTED_ODDS
from priornet.priors.log_odds import expit
from priornet.weighing import checks
from priornet.weighing.fit import Bounds, Taught, fit_weights
from priornet.weighing.model import COREGULATION, INTERVENTION, REGRESSION, RESPONSE, Weighing
from priornet.weighing.signs import Signs

UNVOUCHED_POWER = 4
"""Of the hidden share, where no other evidence bears the prior out. The regression then seldom gives way."""


def learn_weighing(
    dependence: Dependence,
    found: Surveyed,
    destroyed: checks.Destroyed,
    shuffled: Surveyed,
    options: WeighedOptions,
    left_out: Collection[str] = (),
) -> tuple[Weighing, dict[str, Any]]:
    """And its summary. `found` and `shuffled` are what the regression gave for some genes, and for the `destroyed`."""
    calls = Calls.of(dependence.belief.claims)
    model = _at_defaults(dependence, calls, destroyed, options, left_out)
    claims, shown = model.claims, dict[str, Any]()
    taught = found.only(sample_of(np.flatnonzero(claims.studied[found.targets]), len(claims.data.regulators)))
    labels = claims.values(taught.targets)
    hubs, evidence = model.evidence(taught, dependence.odds(taught.targets))

    failed = []
    if not (
        checks.has_enough_samples(claims.data) and checks.beats_shuffled_genes(dependence, found, shuffled)
    ):
        failed.append(REGRESSION)
        model = replace(model, weights=model.weights | {REGRESSION: options.data_weight or 0.0})
    if labels.any() and COREGULATION not in (*evidence, *left_out):
        failed.append(COREGULATION)
    if not model.weights[REGRESSION]:  # nor does it make hubs
        model, hubs = replace(model, dependence=replace(dependence, survey=None)), 0 * hubs
    if labels.any():
        model = _fitted(
            model, Taught(taught.targets, hubs.mean(axis=0), np.array([*evidence.values()])), found, options
        )
        signs = model.signs.taught(claims.signs(taught.targets), model.sign_clues(taught, evidence))
        model = replace(model, signs=signs)
        from_data = np.sum([model.weights[kind] * values for kind, values in evidence.items()], axis=0)
        shown = checks.held_out_recovery(claims, taught.targets, from_data)
        # Co-regulation and the drivers have passed this test already.
        has_passed = COREGULATION in evidence or bool(calls.rankings)
        shown["prior_fits"] = has_passed or lead_over_scrambled(labels, from_data) > BEYOND_CHANCE
    return model, model.summary | shown | {"failed_checks": failed} | _on_destroyed(
        model, shuffled, options.threshold
    )


def _at_defaults(
    dependence: Dependence,
    calls: Calls,
    destroyed: checks.Destroyed,
    options: WeighedOptions,
    left_out: Collection[str],
) -> Weighing:
    claims = dependence.belief.claims
    experiment, others = claims.data.experiment, {}
    profiles = Profiles.of(claims, destroyed.profiles(experiment))
    if profiles and COREGULATION not in left_out and checks.has_enough_samples(claims.data):
        others[COREGULATION] = profiles.coregulation()
    others[INTERVENTION] = dependence.interventions
    if calls.rankings and RESPONSE not in left_out:
        others[RESPONSE] = response_evidence(claims, calls)
    others = {kind: evidence for kind, evidence in others.items() if evidence}
    weights = dict.fromkeys(
        [REGRESSION, *others], 1.0 if options.data_weight is None else options.data_weight
    )
    following = Following.of(profiles) if profiles and COREGULATION in others else None
    return Weighing(dependence, others, following, Signs.untaught(claims), weights)


def _fitted(model: Weighing, taught: Taught, found: Surveyed, options: WeighedOptions) -> Weighing:
    dependence, claims = model.dependence, model.claims
    only_grades, hidden = claims.listed.full_support is not None, dependence.typical_hidden
    # Agreement may come from errors that prior and data share, so it cannot show that evidence was understated.
    # Only co-regulation that was calibrated on a list of uncertain pairs is known to be.
    most = {COREGULATION: np.inf} if claims.is_list and not only_grades else {}
    bounds: list[Bounds] = [
        (0, most.get(kind, 1)) if weight and options.data_weight is None else (weight, weight)
        for kind, weight in model.weights.items()
    ]
    if not {COREGULATION, RESPONSE} & model.weights.keys():
        hidden **= UNVOUCHED_POWER
    scale = (0, np.inf) if options.prior_weight is None else (options.prior_weight,) * 2
    fit = fit_weights(dependence.belief, taught, hidden, bounds, scale)
    weights = dict(zip(model.weights, fit.weights, strict=True))
    # Co-regulation shows that a gene belongs with the listed targets, and not that these are the regulator's.
    ceiling = np.log(LISTED_ODDS) + fit.credence if only_grades and weights.get(COREGULATION) else np.inf
    if RESPONSE in weights and options.data_weight is None:
        # What the fit took from the response for co-regulation comes back, so far as that is held down.
        weights[RESPONSE] += (1 - weights[RESPONSE]) * float(expit(-ceiling))
    dependence = replace(dependence, belief=fit.belief)
    return replace(
        model,
        dependence=dependence.with_hubs(found) if dependence.survey else dependence,
        weights=weights,
        ceiling=ceiling,
    )


def _on_destroyed(model: Weighing, shuffled: Surveyed, threshold: float) -> dict[str, int]:
    """Counts the edges that would be shown as new for genes whose signal is destroyed."""
    genes, odds = shuffled.targets, model.dependence.odds(shuffled.targets)
    hubs, evidence = model.evidence(shuffled, odds, len(model.claims.studied) + np.arange(len(genes)))
    selected = reaches(expit(np.add(*model.log_odds(genes, odds, hubs, evidence))), threshold)
    new = selected & ~np.array([model.claims.supported(gene) for gene in genes])
    return {"shuffled_genes": len(genes), "shuffled_genes_new_edges": int(new.sum())}
