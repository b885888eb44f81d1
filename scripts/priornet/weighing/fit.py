"""The one fit: the prior's level and scale, and each kind's weight, under which expression best predicts the prior.

Let p be a pair's probability before its target's data are seen, u the mean of p over its regulator's pairs, and e the
weighted sum of the evidence, found without that pair. The data make the claim p more likely than it was by the factor
(1 - p + p exp(e)) / (1 - u + u exp(e)). The likelihood is the product of these factors, and of the like ones that
compare each regulator's u with the others'.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from priornet.model.knowledge import REGULATORS_PER_GENE
from priornet.priors.belief import Belief
from priornet.priors.log_odds import expit

SPREAD = 0.7
"""Of the normal priors: around 0 for the level, and 1 for the scale and the weights."""
SHARED_BIAS = 0.13
"""The usual gain in log-likelihood per edge of a list whose genes only share a bias, such as being well studied."""
DECISIVE = 15.0
"""Log-odds up to which single precision tells a probability from 1."""
STEP = 0.01
"""For the slopes by level and scale."""
Bounds = tuple[float, float]


@dataclass(frozen=True)
class Fit:
    belief: Belief
    weights: list[float]
    credence: float
    """The log Bayes factor that the data agree with the prior by more than a shared bias would give."""


@dataclass(frozen=True)
class Taught:
    """The evidence on some genes that have listed edges."""

    genes: np.ndarray
    hubs: np.ndarray  # (regulators,)
    evidence: np.ndarray  # (kinds, genes, regulators), the regression's first


def fit_weights(belief: Belief, taught: Taught, hidden: float, weights: list[Bounds], scale: Bounds) -> Fit:
    """Where regression and prior disagree, the regression gives way as far as its dependence is `hidden`.

    Known edges overrule it in any case.
    """
    from scipy.optimize import brentq, minimize

    claims, likelihood = belief.claims, _Likelihood(belief, taught)
    usual_edges, centre = REGULATORS_PER_GENE * len(taught.genes), np.append(0, np.ones(1 + len(weights)))
    below, above = np.full((2, len(centre)), SPREAD)
    below[1] *= (1 - hidden) ** 2
    below[2] *= 1 if claims.known_counts.any() else hidden
    if not claims.is_list:  # a table's level is as doubtful as it is unusual
        above[0] *= max(np.log(usual_edges / likelihood.edges(0, 1)), 1)
    bounds = [(-DECISIVE, 0 if claims.is_list else DECISIVE), scale, *weights]

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        gains, slopes = likelihood(values)
        spreads = np.where(values < centre, below + 1e-3, above)
        distances = (values - centre) / spreads
        return distances @ distances / 2 - sum(gains), distances / spreads - slopes

    fit = partial(minimize, loss, jac=True, bounds=bounds, method="L-BFGS-B", tol=1e-5)
    # Either of the two may be at fault, and each case has its own optimum.
    starts = [
        np.clip(centre * (np.arange(len(centre)) != doubted), *np.transpose(bounds)) for doubted in (1, 2)
    ]
    best = min(map(fit, starts), key=lambda found: found.fun).x
    level, fitted, *learned = best.tolist()
    # Each parameter gains about 1 by chance.
    credence = (
        max(likelihood(best)[0][0] - len(best), 0) / likelihood.edges(level, fitted) / SHARED_BIAS
    ) ** 2 / 2
    # The prior teaches some kinds, so a faint echo of it would pass for proof that every claim is sure.
    fitted = max(min(fitted, 1 + credence / max(belief.typical_support, 1e-9)), scale[0])
    if not learned[0]:  # the same holds for the level, unless the regression shows it
        level = min(level, credence)

    def excess(level: float) -> float:
        return likelihood.edges(level, fitted) - usual_edges

    # Nor can agreement show that genes have more regulators than usual.
    if not claims.is_list and excess(level) > 0 > excess(-DECISIVE):
        level = brentq(excess, -DECISIVE, level, xtol=STEP)
    return Fit(replace(belief, level=level, scale=fitted), learned, credence)


class _Likelihood:
    def __init__(self, belief: Belief, taught: Taught) -> None:
        self.belief, self.terms, self.studied = belief, belief.terms(taught.genes), belief.claims.slots
        if belief.claims.is_list:  # its edges show how far it holds, whether or not they are also known
            also_known = self.terms.listed & np.isfinite(self.terms.fixed)
            self.terms = replace(self.terms, fixed=np.where(also_known, np.nan, self.terms.fixed))
        self.counted = (self.terms.fixed != -np.inf).astype(np.float32)
        self.pairs = np.maximum(self.counted.sum(axis=0), 1)
        self.hubs, self.evidence = (
            taught.hubs.astype(np.float32),
            taught.evidence.astype(np.float32) * self.counted,
        )
        before = self._log_odds(belief.level, belief.scale).clip(max=0)
        found, expected = (
            expit(before + shift).sum(axis=0) + 0.5 for shift in (self.hubs + self.evidence[0], 0)
        )
        self.busier = np.log(found / expected)[self.studied].astype(float)

    def edges(self, level: float, scale: float) -> float:
        return (
            float(expit(self._log_odds(level, scale)).sum(where=self.terms.listed | (self.terms.fixed > 0)))
            + 1e-9
        )

    def __call__(self, values: np.ndarray) -> tuple[tuple[float, float], np.ndarray]:
        """Its log, within and between regulators; and the slopes of their sum."""
        level, scale, *weights = values.tolist()
        log_odds = self._log_odds(level, scale)
        claims = expit(log_odds + self.hubs) * self.counted
        evidence = np.tensordot(np.float32(weights), self.evidence, 1)
        within, by_claim, by_usual, by_evidence = _log_factors(
            claims, claims.sum(axis=0) / self.pairs, evidence
        )
        by_log_odds = (by_claim + by_usual.sum(axis=0) / self.pairs) * claims * (1 - claims)

        claims = expit(log_odds) * self.counted
        usual, busier = (
            (claims.sum(axis=0) / self.pairs)[self.studied].astype(float),
            np.exp(weights[0] * self.busier),
        )
        between, by_own, by_mean, by_busier = _log_factors(
            usual, usual.mean(), np.log(busier / busier.mean())
        )
        by_regulator = np.zeros(len(self.pairs), np.float32)
        by_regulator[self.studied] = by_own + by_mean.mean()
        by_log_odds += by_regulator * claims * (1 - claims)

        moved = self._log_odds(level + STEP, scale), self._log_odds(level, scale + STEP)
        parts = *(by_log_odds * (one - log_odds) / STEP for one in moved), *(by_evidence * self.evidence)
        slopes = np.array([part.sum(dtype=float) for part in parts])
        slopes[2] += len(claims) * by_busier @ (self.busier - np.average(self.busier, weights=busier))
        return (float(within.sum(dtype=float)), float(len(claims) * between.sum())), slopes

    def _log_odds(self, level: float, scale: float) -> np.ndarray:
        log_odds = replace(self.belief, level=level, scale=scale).at(self.terms)
        return log_odds.astype(np.float32).clip(-2 * DECISIVE, DECISIVE)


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
