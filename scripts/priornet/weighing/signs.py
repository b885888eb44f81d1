"""Whether an edge activates or represses, where that is clear."""

from dataclasses import dataclass, replace

import numpy as np

from priornet.priors.claims import KNOWN, Claims
from priornet.priors.log_odds import expit, logit
from priornet.priors.logistic import fit_logistic
from priornet.weighing.fit import DECISIVE, SPREAD

CLEAR = float(logit(0.8))
"""A sign is stated where it is at least this likely, given the edge."""


@dataclass(frozen=True)
class Signs:
    """The clues are log-odds for activation, (2, targets, regulators): from the mRNAs, and from the activity."""

    activated: np.ndarray
    repressed: np.ndarray
    """(regulators,): listed targets of each sign."""
    weights: np.ndarray
    """Of the clues, and of the regulator's usual sign."""

    @classmethod
    def untaught(cls, claims: Claims) -> "Signs":
        activated, repressed = np.zeros((2, len(claims.data.regulators)))
        for target in np.flatnonzero(claims.studied)[:, None] if claims.has_signs else ():
            listed = claims.signs(target)[0]
            activated += listed > 0
            repressed += listed < 0
        return cls(activated, repressed, np.ones(3))

    def taught(self, listed: np.ndarray, clues: np.ndarray) -> "Signs":
        """With the weights that best predict the listed signs, each held out."""
        signed = listed != 0
        design = np.column_stack([*clues[:, signed], self._usual(listed)[signed]])
        change = fit_logistic(design, listed[signed] > 0, np.zeros(3), design.sum(axis=1), SPREAD**-2)[0]
        return replace(self, weights=np.maximum(1 + change, 0))

    def of(self, listed: np.ndarray, clues: np.ndarray) -> np.ndarray:
        """1, -1, or 0 for unclear. The data can cast doubt on a listed sign, and never turn it round."""
        log_odds = self._from_data(clues) + self.weights[2] * self._usual(listed) + logit(KNOWN) * listed
        signs = np.sign(log_odds) * (np.abs(log_odds) >= CLEAR)
        return np.where(signs * listed < 0, 0, signs).astype(np.int8)

    def discounted(self, evidence: np.ndarray, listed: np.ndarray, clues: np.ndarray) -> np.ndarray:
        """A target that moves against its listed sign does not bear that edge out."""
        agreement = listed * self._from_data(clues)
        against = (evidence > 0) & (agreement < 0)
        chance = 2 * expit(agreement[against])
        evidence = evidence.copy()
        evidence[against] = np.log1p(np.expm1(evidence[against].clip(max=DECISIVE)) * chance)
        return evidence

    def _from_data(self, clues: np.ndarray) -> np.ndarray:
        return self.weights[0] * clues[0] + self.weights[1] * clues[1]

    def _usual(self, listed: np.ndarray) -> np.ndarray:
        return np.log(
            (self.activated - (listed > 0) + 0.5).clip(min=0.5)
            / (self.repressed - (listed < 0) + 0.5).clip(min=0.5)
        )


def shown_sign(
    directions: np.ndarray | float, evidence: np.ndarray, credit: np.ndarray | float
) -> np.ndarray:
    """A move's direction is the edge's sign only if the move is real, and is the edge's doing.

    `evidence` is the log-likelihood ratio of the move, and `credit` the share of such moves that edges cause.
    """
    shown = credit * np.tanh(evidence.clip(0, DECISIVE) / 2)  # twice the probability, less 1
    return np.sign(directions) * 2 * np.arctanh(shown)
