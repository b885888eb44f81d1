"""The weights of the prior and of each kind of evidence: those under which expression best predicts the prior.

If a pair's log-odds are h before the data and its evidence is e, the data make the prior's claim on it
(1 - p + p exp(e)) times as likely as its regulator's usual claim u does, where p = expit(h) and u is the mean
of p. The product of (1 - p + p exp(e)) / (1 - u + u exp(e)) over all pairs is the likelihood.
"""

from dataclasses import astuple, dataclass

import numpy as np

from priornet.priors.log_odds import expit
from priornet.weighing.belief import Terms

SPREADS = np.array([2.0, 0.5, 0.25, 0.5])
"""Of the normal priors on the weights, in the order of their fields. The regression's is the narrowest, so
that a prior of which the data bear out nothing loses its weight, and the data keep theirs."""
MOST_WEIGHT = 3.0
COUNT_SPREAD = 0.02
"""How far, as a share, the weights may raise the number of edges that the knowledge expects."""
DECISIVE = 30.0
LAB=dict(r=3,c=1)


@dataclass(frozen=True)
class Weights:
    level: float = 0.0
    prior: float = 1.0
    regression: float = 1.0
    coregulation: float = 1.0


def fit_weights(
    terms: Terms, evidence: np.ndarray, start: Weights, prior_weight: float | None, data_weight: float | None
) -> Weights:
    """`evidence` is (2, targets, regulators): the regression's and co-regulation's."""
    from scipy.optimize import minimize

    centre = np.array(astuple(start))
    bounds = [(-15.0, 15.0), (0.0, MOST_WEIGHT), (0.0, LAB["r"]), (0.0, LAB["c"])]
    for place, given in ((1, prior_weight), (2, data_weight), (3, data_weight)):
        if given is not None:
            bounds[place] = given, given
    counted = (terms.fixed > -np.inf).astype(np.float32)
    pairs = np.maximum(counted.sum(axis=0), 1)
    fixed, free, support = (part.astype(np.float32) for part in (terms.fixed, terms.free, terms.support))
    evidence = evidence.astype(np.float32) * counted
    expected = expit(terms.log_odds(*centre[:2])).sum()

    def total(values: np.ndarray) -> float:
        return float(values.sum(dtype=float))

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        level, prior, regression, coregulation = weights.tolist()
        claim = expit((fixed + level * free + prior * support).clip(-DECISIVE, 15)) * counted
        usual = claim.sum(axis=0) / pairs
        ratio = np.exp((regression * evidence[0] + coregulation * evidence[1]).clip(-DECISIVE, DECISIVE))
        own, typical = 1 - claim + claim * ratio, 1 - usual + usual * ratio
        excess = max(np.log(total(claim) / expected), 0) / COUNT_SPREAD
        by_claim = (ratio - 1) / own - ((ratio - 1) / typical).sum(axis=0) / pairs
        by_log_odds = (by_claim - np.float32(excess / COUNT_SPREAD / total(claim))) * claim * (1 - claim)
        by_evidence = (claim / own - usual / typical) * ratio
        slope = [by_log_odds * free, by_log_odds * support, *(by_evidence * evidence)]
        distance = (weights - centre) / SPREADS
        value = (distance @ distance + excess**2) / 2 - total(np.log(own / typical))
        return value, distance / SPREADS - np.array([total(part) for part in slope])

    # Where the data and the prior disagree, either may be at fault, and each case has its own optimum.
    tries = [np.clip(centre * kept, *np.transpose(bounds)) for kept in ([1, 1, 0, 1], [1, 0, 1, 1])]
    fits = [minimize(loss, first, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-5) for first in tries]
    return Weights(*min(fits, key=lambda fit: fit.fun).x.tolist())
