"""The weights of the prior and of each kind of evidence: those under which expression best predicts the prior.

Let p be the knowledge's probability of a pair, u its mean over the regulator's pairs, and e the evidence, found
without that pair. The data then make the claim p more likely than it was by the factor
(1 - p + p exp(e)) / (1 - u + u exp(e)), and the product over all pairs is the likelihood.
"""

from dataclasses import dataclass

import numpy as np

from priornet.priors.log_odds import expit, logit
from priornet.weighing.belief import Terms

LEVEL_PRECISION, PRIOR_PRECISION, DATA_PRECISION = 1.0, 16.0, 4.0
"""Of the normal priors, around 0 for the level and 1 for the weights. On real data mRNA errs more than priors."""
LEAN_PER_FINDING = 16.0
"""Each edge per gene that the regression finds unaided tightens its own prior and loosens the knowledge's, so
that strong data outlast a prior that they contradict."""
SHARPEST, LEVELS = 3.0, (-3.0, 0.0)
"""Even the best curation is taken to miss a twentieth of the edges that it could."""
CENTRING_ROUNDS = 4
DECISIVE = 15.0
"""Log-odds up to which single precision tells a probability from 1."""


@dataclass(frozen=True)
class Weights:
    prior: float = 1.0
    regression: float = 1.0
    coregulation: float = 1.0
    unlisted_shift: float = 0.0

    @classmethod
    def given(cls, prior_weight: float | None, data_weight: float | None) -> "Weights":
        prior, data = (1.0 if weight is None else weight for weight in (prior_weight, data_weight))
        return cls(prior, data, data)


def fit_weights(
    terms: Terms, evidence: np.ndarray, findings: float, prior_weight: float | None, data_weight: float | None
) -> Weights:
    """`evidence` is (2, targets, regulators): the regression's and co-regulation's. A given weight stays.

    The fit may sharpen the listed claims, or a prior that is surer than it says would inflate the other
    weights. But agreement may come from errors that prior and data share, so no learned weight exceeds 1.
    """
    from scipy.optimize import minimize

    given = Weights.given(prior_weight, data_weight)
    centre = np.array([0, 1, given.regression, given.coregulation])
    lean = 1 + LEAN_PER_FINDING * findings
    precision = np.array([LEVEL_PRECISION, PRIOR_PRECISION / lean, DATA_PRECISION * lean, DATA_PRECISION])
    data_bounds = (0.0, 1.0) if data_weight is None else (data_weight, data_weight)
    bounds = [
        LEVELS,
        (0.0 if prior_weight is None else min(prior_weight, 1), SHARPEST),
        data_bounds,
        data_bounds,
    ]
    counted = (terms.fixed > -np.inf).astype(np.float32)
    pairs = np.maximum(counted.sum(axis=0), 1)
    fixed, support, unlisted = (
        part.astype(np.float32) for part in (terms.fixed, terms.support, terms.unlisted)
    )
    evidence = evidence.astype(np.float32) * counted
    evidence[0] = _within_regulators(evidence[0], expit(terms.log_odds(1)).mean(axis=0)) * counted

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        level, prior, regression, coregulation = weights.tolist()
        sharpened = support * (1 - unlisted) if prior > 1 else support
        log_odds = fixed + level * unlisted + support + (prior - 1) * sharpened
        claim = expit(log_odds.clip(-2 * DECISIVE, DECISIVE)) * counted
        usual = claim.sum(axis=0) / pairs
        ratio = np.exp(
            (regression * evidence[0] + coregulation * evidence[1]).clip(-2 * DECISIVE, 2 * DECISIVE)
        )
        own, typical = 1 - claim + claim * ratio, 1 - usual + usual * ratio
        by_claim = ((ratio - 1) / own - ((ratio - 1) / typical).sum(axis=0) / pairs) * claim * (1 - claim)
        by_evidence = (claim / own - usual / typical) * ratio
        slopes = [by_claim * unlisted, by_claim * sharpened, *(by_evidence * evidence)]
        pull = precision * (weights - centre)
        value = pull @ (weights - centre) / 2 - np.log(own / typical).sum(dtype=float)
        return value, pull - [slope.sum(dtype=float) for slope in slopes]

    # Where the data and the prior disagree, either may be at fault, and each case has its own optimum.
    starts = [np.clip(start, *np.transpose(bounds)) for start in ([0, 1, 0, 1], [0, 0, 1, 1])]
    fits = [minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-5) for start in starts]
    level, prior, regression, coregulation = min(fits, key=lambda fit: fit.fun).x.tolist()
    return Weights(min(prior, 1.0) if prior_weight is None else prior_weight, regression, coregulation, level)


def _within_regulators(evidence: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Shifted so that it leaves each regulator's number of targets as it was, which is not what is predicted."""
    usual = usual.clip(1e-6, 1 - 1e-6).astype(np.float32)
    for _ in range(CENTRING_ROUNDS):
        found = expit(logit(usual) + evidence).mean(axis=0).clip(1e-9, 1 - 1e-6)
        evidence = evidence + logit(usual) - logit(found)
    return evidence
