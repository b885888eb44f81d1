"""The one model from evidence to probability, for every engine that weighs its prior:

log-odds = the knowledge's log-odds + the sum over the kinds of evidence of weight x log-likelihood ratio
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from priornet.evidence.following import Following
from priornet.evidence.pairs import PairEvidence
from priornet.evidence.regression import Dependence, Odds, Surveyed
from priornet.priors.claims import Claims
from priornet.priors.log_odds import expit
from priornet.weighing.signs import Signs, shown_sign

REGRESSION, COREGULATION, INTERVENTION, RESPONSE = "regression", "coregulation", "intervention", "response"


@dataclass(frozen=True)
class Weighing:
    dependence: Dependence
    others: dict[str, PairEvidence]
    """The kinds besides the regression that have something to say."""
    following: Following | None
    signs: Signs
    weights: dict[str, float]
    ceiling: float = np.inf
    """Of the log-odds to which co-regulation can lift a pair."""

    @property
    def claims(self) -> Claims:
        return self.dependence.belief.claims

    def columns(self, found: Surveyed, odds: Odds) -> dict[str, np.ndarray]:
        """Those of the edge table, for one target."""
        hubs, evidence = self.evidence(found, odds)
        before, from_data = self.log_odds(found.targets, odds, hubs, evidence)
        listed, clues = self.claims.signs(found.targets), self.sign_clues(found, evidence)
        from_data, prior = self.signs.discounted(from_data, listed, clues), self.claims.data.knowledge.prior
        return {
            "probability": expit(before + from_data)[0],
            "strength": (before + from_data)[0],
            "prior_log_odds": before[0],
            "data_log_odds": from_data[0],
            "sign": self.signs.of(listed, clues)[0],
            **({"prior": prior.of(found.targets[0])} if prior else {}),
        }

    def evidence(
        self, found: Surveyed, odds: Odds, rows: np.ndarray | None = None
    ) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """The hubs' term, and each kind's log-likelihood ratios. `rows` are the other kinds', if not the targets."""
        hubs, own = self.dependence.evidence(odds, found.log_factors)
        rows = found.targets if rows is None else rows
        return hubs, {REGRESSION: own} | {kind: evidence.of(rows) for kind, evidence in self.others.items()}

    def log_odds(
        self, targets: np.ndarray, odds: Odds, hubs: np.ndarray, evidence: dict[str, np.ndarray]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Before the targets' own values are seen, and what these add."""
        added = {kind: self.weights[kind] * values for kind, values in evidence.items()}
        before = odds.edge + self.weights[REGRESSION] * hubs
        from_data = np.sum([*added.values()], axis=0)
        for kind, other in self.others.items():
            if other.shifts is not None:
                shifts = self.weights[kind] * other.of_regulators * (self.claims.values(targets) > 0)
                # What the other targets gave is lost by one that did not move with them.
                before, from_data = before + shifts, from_data - shifts * (evidence[kind] <= 0)
        if self.ceiling < np.inf:
            free = np.isnan(self.dependence.belief.terms(targets).fixed)
            unaided = (from_data - np.maximum(added[COREGULATION], 0))[free]
            after, before[free] = (
                -np.logaddexp(-one[free], -self.ceiling) for one in (before + from_data, before)
            )
            from_data[free] = np.maximum(after - before[free], unaided)
        return before, from_data

    def sign_clues(self, found: Surveyed, evidence: dict[str, np.ndarray]) -> np.ndarray:
        credit = {kind: min(weight, 1) for kind, weight in self.weights.items()}
        moves = shown_sign(
            found.coefficients, found.log_factors, credit[REGRESSION] * (1 - self.dependence.hidden)
        )
        for kind, other in self.others.items():
            if other.directions is not None:
                moves += shown_sign(other.directions_of(found.targets), evidence[kind], credit[kind])
        return np.array([moves, self.following.log_odds(found.targets) if self.following else 0 * moves])

    @property
    def summary(self) -> dict[str, Any]:
        knowledge, belief = self.claims.data.knowledge, self.dependence.belief
        summary: dict[str, Any] = {"data_weight": self.weights[REGRESSION]}
        if knowledge.prior:
            summary |= {"prior_weight": belief.scale, "prior_level": belief.level}
        summary |= {f"{kind}_weight": self.weights[kind] for kind in self.others}
        summary["weights_learned_from"] = " and ".join(knowledge.sources.values()) or "nothing"
        return summary | {
            "hidden_share": self.dependence.typical_hidden,
        }
