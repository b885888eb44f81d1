"""The one model from evidence to probability, for every engine that weighs its prior:

log-odds = the knowledge's log-odds + weight x the regression's evidence + weight x co-regulation's evidence
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from priornet.design.innovations import Innovations
from priornet.model.edges import reaches
from priornet.model.vectors import evenly
from priornet.priors.log_odds import expit
from priornet.weighing.checks import Destroyed, held_out_recovery
from priornet.weighing.coregulation import Coregulation
from priornet.weighing.dependence import Dependence, Odds
from priornet.weighing.signs import Signs, mrna_log_odds
from priornet.weighing.weights import Weights, fit_weights


@dataclass(frozen=True)
class Surveyed:
    """What an engine's regression found for some targets. The arrays are (targets, regulators)."""

    targets: np.ndarray
    log_factors: np.ndarray
    """Log Bayes factors for a dependence."""
    coefficients: np.ndarray


@dataclass(frozen=True)
class Weighing:
    dependence: Dependence
    coregulation: Coregulation
    signs: Signs
    weights: Weights
    held_out: dict[str, Any]

    @classmethod
    def learn(
        cls,
        dependence: Dependence,
        coregulation: Coregulation,
        found: Surveyed,
        innovations: Innovations | None,
        least_hidden: float,
        prior_weight: float | None,
        data_weight: float | None,
    ) -> "Weighing":
        """Without `innovations`, no dependence is put down to hidden causes. A weight that is given is not learned."""
        dependence = dependence.with_hubs(found.targets, found.log_factors)
        if innovations:
            odds = dependence.odds_of_many(found.targets)
            dependence = dependence.with_hidden_causes(
                found.targets, odds, found.log_factors, innovations, least_hidden
            )
        belief, weights = dependence.belief, Weights.given(prior_weight, data_weight)
        model = cls(dependence, coregulation, Signs.untaught(belief), weights, {})
        taught = np.flatnonzero(belief.studied[found.targets])
        taught = evenly(taught, belief.sample_size)
        if not len(taught):
            return model
        genes, log_factors = found.targets[taught], found.log_factors[taught]
        regression = dependence.evidence(dependence.odds_of_many(genes), log_factors)
        evidence = np.array([regression, coregulation.evidence(genes)])
        unaided = belief.base + regression - np.median(regression, axis=0).clip(min=0) > 0  # hub terms aside
        # Findings vouch for the data only so far as they outnumber the known edges that the data miss.
        missed = np.array([belief.known.of(gene) > 0 for gene in genes]) & ~unaided
        findings = max(unaided.sum() - missed.sum(), 0) / len(genes)
        weights = fit_weights(belief.of_many(genes), evidence, findings, prior_weight, data_weight)
        dependence = replace(dependence, belief=belief.reweighted(weights.prior, weights.unlisted_shift))
        from_data = weights.regression * evidence[0] + weights.coregulation * evidence[1]
        model = replace(
            model,
            dependence=dependence.with_hubs(found.targets, found.log_factors),
            weights=weights,
            held_out=held_out_recovery(belief, genes, from_data),
        )
        if not belief.has_signs:
            return model
        listed = np.array([belief.signs(gene) for gene in genes])
        from_mrna = model._mrna_signs(genes, found.coefficients[taught], log_factors)
        return replace(model, signs=model.signs.taught(listed, from_mrna, coregulation.sign_evidence(genes)))

    def check(self, destroyed: Destroyed, log_factors: np.ndarray, threshold: float) -> dict[str, int]:
        """Counts the edges that would be shown as findings for genes whose signal is destroyed."""
        belief, found = self.dependence.belief, 0
        for place, target in enumerate(destroyed.genes):
            odds = self.dependence.odds(target)
            odds = replace(odds, moved=0 * odds.moved)
            from_data = self._data_log_odds(len(belief.studied) + place, odds, log_factors[place])
            selected = reaches(expit(odds.edge + from_data), threshold)
            found += int((selected & ~belief.supported(target)).sum())
        return {"shuffled_genes": len(destroyed.genes), "shuffled_genes_new_edges": found}

    def _data_log_odds(self, row: int, odds: Odds, log_factors: np.ndarray) -> np.ndarray:
        """`row` is the target's in `coregulation`."""
        regression, coregulation = (
            self.dependence.evidence(odds, log_factors),
            self.coregulation.evidence(row),
        )
        return self.weights.regression * regression + self.weights.coregulation * coregulation

    def columns(
        self, target: int, odds: Odds, log_factors: np.ndarray, coefficients: np.ndarray
    ) -> dict[str, np.ndarray]:
        """A target's columns of the edge table."""
        belief, from_data = self.dependence.belief, self._data_log_odds(target, odds, log_factors)
        from_mrna = self._mrna_signs(target, coefficients, log_factors)
        prior = belief.data.knowledge.prior
        return {
            "probability": expit(odds.edge + from_data),
            "strength": odds.edge + from_data,
            "prior_log_odds": odds.edge,
            "data_log_odds": from_data,
            "sign": self.signs.of(belief.signs(target), from_mrna, self.coregulation.sign_evidence(target)),
            **({"prior": prior.of(target)} if prior else {}),
        }

    def _mrna_signs(
        self, targets: np.ndarray | int, coefficients: np.ndarray, log_factors: np.ndarray
    ) -> np.ndarray:
        credit, interventions = min(self.weights.regression, 1), self.dependence.interventions
        observed = mrna_log_odds(coefficients, log_factors, credit * (1 - self.dependence.hidden))
        if not len(interventions.slots):
            return observed
        return observed + mrna_log_odds(
            interventions.sign_evidence(targets), interventions.evidence(targets), credit
        )

    @property
    def summary(self) -> dict[str, Any]:
        knowledge, hidden = self.dependence.belief.data.knowledge, float(np.median(self.dependence.hidden))
        summary: dict[str, Any] = {"data_weight": self.weights.regression}
        if knowledge.prior:
            summary["prior_weight"] = self.weights.prior
        if self.coregulation.log_ratios.any():
            summary["coregulation_weight"] = self.weights.coregulation
        summary["weights_learned_from"] = " and ".join(knowledge.sources.values()) or "nothing"
        return summary | {"hidden_share": hidden} | self.held_out
