"""The weights of the prior and of each kind of evidence: those under which expression best predicts the prior.

Let p be the knowledge's probability of a pair, u the mean of p over some pairs, and e the evidence, found without
that pair. The data then make the claim p more likely than it was by the factor
(1 - p + p exp(e)) / (1 - u + u exp(e)). The likelihood is the product of these factors at two levels: for the pairs
within each regulator, and for the regulators among each other.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from priornet.priors.log_odds import expit, logit
from priornet.weighing.belief import Terms

LEVEL_PRECISION, PRIOR_PRECISION, DATA_PRECISION = 1.0, 16.0, 4.0
"""Of the priors, around 0 for the level and 1 for the weights. On real data mRNA errs more often than priors."""
TAILS = np.array([100.0, 100.0, 10.0, 100.0])
"""Their degrees of freedom. The regression's has long tails, so that known edges can overrule the strongest data."""
LEAN_PER_FINDING = 16.0
"""Each edge per gene that the regression finds unaided, net of the known edges that it misses, tightens its own
prior and loosens the knowledge's, so that strong data outlast a prior that they contradict."""
SHARPEST, LEVELS = 3.0, (-3.0, 0.0)
"""The level shifts the unlisted pairs. At its lowest, their odds are a twentieth of the base rate's."""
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

    given, lean = Weights.given(prior_weight, data_weight), 1 + LEAN_PER_FINDING * findings
    centre = np.array([0, 1, given.regression, given.coregulation])
    precision = np.array([LEVEL_PRECISION, PRIOR_PRECISION / lean, DATA_PRECISION * lean**2, DATA_PRECISION])
    prior_bounds = 0.0 if prior_weight is None else min(prior_weight, 1), SHARPEST
    data_bounds = (0.0, 1.0) if data_weight is None else (data_weight, data_weight)
    bounds = [LEVELS, prior_bounds, data_bounds, data_bounds]

    def loss(weights: np.ndarray, likelihood: _Likelihood) -> tuple[float, np.ndarray]:
        value, slopes = likelihood(*weights.tolist())
        distances = precision * (weights - centre) ** 2 / TAILS
        return TAILS @ np.log1p(distances) / 2 - value, precision * (weights - centre) / (
            1 + distances
        ) - slopes

    fit = partial(minimize, loss, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-5)
    # Where the data and the prior disagree, either may be at fault, and each case has its own optimum.
    starts = [np.clip(start, *np.transpose(bounds)) for start in ([0, 1, 0, 1], [0, 0, 1, 1])]
    likelihood = _Likelihood(terms, evidence, 1.0)
    best = min((fit(start, likelihood) for start in starts), key=lambda found: found.fun).x
    if 0 < best[2] < 1:
        best = fit(best, _Likelihood(terms, evidence, float(best[2]))).x
    level, prior, regression, coregulation = best.tolist()
    return Weights(min(prior, 1.0) if prior_weight is None else prior_weight, regression, coregulation, level)


class _Likelihood:
    def __init__(self, terms: Terms, evidence: np.ndarray, weight: float) -> None:
        """The regression's evidence is split between the two levels as it would be at this weight."""
        self.counted = (terms.fixed > -np.inf).astype(np.float32)
        self.pairs = np.maximum(self.counted.sum(axis=0), 1)
        self.fixed, self.support = terms.fixed.astype(np.float32), terms.support.astype(np.float32)
        self.unlisted = terms.unlisted.astype(np.float32)
        self.evidence = evidence.astype(np.float32) * self.counted
        usual = expit(terms.log_odds(1)).mean(axis=0).clip(1e-6, 1 - 1e-6).astype(np.float32)
        hubs = np.zeros_like(usual)
        for _ in range(CENTRING_ROUNDS):
            found = expit(logit(usual) + weight * (self.evidence[0] - hubs)).mean(axis=0).clip(1e-9, 1 - 1e-6)
            hubs += (logit(found) - logit(usual)) / weight
        self.evidence[0] = (self.evidence[0] - hubs) * self.counted
        self.hubs = hubs - np.log(np.exp(weight * hubs).mean()) / weight

    def __call__(
        self, level: float, prior: float, regression: float, coregulation: float
    ) -> tuple[float, np.ndarray]:
        """Its log, and the slopes of that."""
        sharpened = self.support * (1 - self.unlisted) if prior > 1 else self.support
        log_odds = self.fixed + level * self.unlisted + self.support + (prior - 1) * sharpened
        claims = expit(log_odds.clip(-2 * DECISIVE, DECISIVE)) * self.counted
        usual = claims.sum(axis=0) / self.pairs
        evidence = regression * self.evidence[0] + coregulation * self.evidence[1]
        within, by_claim, by_usual, by_evidence = _log_factors(claims, usual, evidence)
        between, by_own, by_mean, by_hub = _log_factors(usual, usual.mean(), regression * self.hubs)
        by_usual = by_usual.sum(axis=0) + self.pairs * by_own + np.mean(self.pairs * by_mean)
        by_log_odds = (by_claim + by_usual / self.pairs) * claims * (1 - claims)
        parts = by_log_odds * self.unlisted, by_log_odds * sharpened, *(by_evidence * self.evidence)
        slopes = np.array([part.sum(dtype=float) for part in parts])
        slopes[2] += self.pairs @ (by_hub * self.hubs)
        return within.sum(dtype=float) + self.pairs @ between, slopes


def _log_factors(claims: np.ndarray, usual: np.ndarray, evidence: np.ndarray) -> tuple[np.ndarray, ...]:
    """The logs of the factors, and their slopes by each argument."""
    ratio = np.exp(evidence.clip(-2 * DECISIVE, 2 * DECISIVE))
    own, typical = 1 - claims + claims * ratio, 1 - usual + usual * ratio
    return (
        np.log(own / typical),
        (ratio - 1) / own,
        (1 - ratio) / typical,
        (claims / own - usual / typical) * ratio,
    )
