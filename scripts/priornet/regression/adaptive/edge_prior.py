"""Each target's prior log-odds, and how a Bayes factor adds to them."""

from dataclasses import dataclass, field, replace

import numpy as np

from priornet.data.dataset import Dataset
from priornet.data.knowledge import REGULATORS_PER_GENE, Prior, base_rate
from priornet.priors.log_odds import expit, logit
from priornet.regression.adaptive.hubs import Hubs, fit_weight

MOST_PRIOR_SHARE = 0.25
"""In a small network the base rate would make every other pair an edge."""
MOST_EXPECTED = 2 * REGULATORS_PER_GENE
DECISIVE = 60.0
ROUNDS = 3


@dataclass(frozen=True)
class EdgePrior:
    data: Dataset
    base: float
    """The log-odds of a pair that nothing is known about."""
    one_way: bool
    """Whether an edge and its reverse compete for the same evidence, as they do at steady state."""
    reverse: Prior | None
    weight: float = 1.0
    excess: float = 0.0
    """Taken from the log-odds of a prior that expects more edges than genes can have."""
    hubs: Hubs | None = None
    seen: dict[int, np.ndarray] = field(default_factory=dict)
    """The Bayes factors, by target, from which the hubs were learned."""

    @classmethod
    def of(cls, data: Dataset, one_way: bool, weight: float) -> "EdgePrior":
        rate = min(base_rate(len(data.regulators)), MOST_PRIOR_SHARE)
        reverse = (
            data.knowledge.prior.reversed(data.regulators, data.slot)
            if data.knowledge.prior and one_way
            else None
        )
        return cls(data, float(logit(rate)), one_way, reverse, weight, _excess(data))

    def support(self, target: int, prior: Prior | None) -> np.ndarray:
        """A prior's log-odds above the base. It is infinite where a pair is forced, or is no candidate."""
        support = (
            logit(prior.of(target)) - self.excess - self.base
            if prior
            else np.zeros(len(self.data.regulators))
        )
        support[self.data.regulators == target] = -np.inf
        return support

    def weighted(self, support: np.ndarray, weight: float | None = None) -> np.ndarray:
        finite = np.isfinite(support)
        scaled = (self.weight if weight is None else weight) * np.where(finite, support, 0)
        return np.where(finite, self.base + scaled, support)

    def parts(self, target: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The log-odds of the edges to a target, what the hubs add to them, and the odds of their reverses."""
        log_odds, slot = (
            self.weighted(self.support(target, self.data.knowledge.prior)),
            self.data.slot[target],
        )
        shift, reverse = np.zeros((2, len(log_odds)))
        if self.hubs:
            shift = self.hubs.shift(log_odds.clip(-DECISIVE, DECISIVE), self.seen.get(target, 1.0))
        if self.one_way and slot >= 0:
            reverse = self.weighted(self.support(target, self.reverse)).clip(-DECISIVE, DECISIVE)
            if self.hubs:
                factors = np.array(
                    [self.seen[gene][slot] if gene in self.seen else 1 for gene in self.data.regulators]
                )
                reverse += self.hubs.shift(reverse, factors, [slot])
            reverse = np.exp(reverse)
        return log_odds, shift, reverse

    def learn(
        self, targets: np.ndarray, log_factors: np.ndarray, spreads: tuple[float, ...], reweigh: bool
    ) -> "EdgePrior":
        """With the hubs, and the prior's weight, that best explain these targets' Bayes factors."""
        support = np.array([self.support(target, self.data.knowledge.prior) for target in targets])
        open_, learned = np.isfinite(support), self
        reweigh = reweigh and self.data.knowledge.prior is not None
        for round_ in range(ROUNDS if self.one_way else 1 + reweigh):
            directed = log_factors
            if self.one_way or (reweigh and round_):
                parts = np.array([learned.parts(target) for target in targets])
                directed = one_way_factors(log_factors, parts[:, 2])
            if reweigh and round_:
                log_odds = (parts[:, 0] + parts[:, 1])[open_]
                learned = replace(
                    learned, weight=fit_weight(support[open_], log_odds, directed[open_], learned.weight)
                )
            factors = np.where(open_, np.exp(np.minimum(directed, DECISIVE)), 1)
            hubs = Hubs.fit(learned.weighted(support).clip(-DECISIVE, DECISIVE), factors, spreads, self.base)
            learned = replace(learned, hubs=hubs, seen=dict(zip(targets.tolist(), factors, strict=True)))
        return learned


def _excess(data: Dataset) -> float:
    """Scores such as p_link rank pairs well, but taken as probabilities they would give a gene dozens of regulators."""
    targets = range(0, len(data.genes), -(-len(data.genes) // 200))
    log_odds = logit(np.concatenate([data.prior_of(target)[data.regulators != target] for target in targets]))
    log_odds, excess = log_odds[np.isfinite(log_odds)], 0.0
    if expit(log_odds).sum() > MOST_EXPECTED * len(targets):
        while (surplus := expit(log_odds - excess).sum() / (REGULATORS_PER_GENE * len(targets))) > 1.01:
            excess += float(np.log(surplus))
    return excess


def one_way_factors(log_factors: np.ndarray, reverse_odds: np.ndarray) -> np.ndarray:
    """A dependence counts for an edge only so far as the reverse edge does not explain it."""
    log_factors = np.minimum(log_factors, 4 * DECISIVE)
    return log_factors - np.log((1 + reverse_odds * np.exp(log_factors)) / (1 + reverse_odds))
