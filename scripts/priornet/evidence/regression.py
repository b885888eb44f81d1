"""Evidence from the regression. An edge is only one of the causes of a dependence between two mRNAs."""

from dataclasses import dataclass, replace

import numpy as np

from priornet.design.adjusted import Adjusted
from priornet.evidence.hubs import Hubs
from priornet.evidence.pairs import PairEvidence
from priornet.evidence.proxies import stand_in_chances
from priornet.priors.belief import Belief
from priornet.priors.log_odds import expit

DECISIVE = 60.0
"""Log-odds past which nothing changes, and products of odds could overflow."""
ROUNDS_WHEN_REVERSIBLE = 3
"""A hub's edges take evidence from their reverses, which changes the hubs again."""
INDIRECT = 0.9
"""A hidden cause reaches two genes by two paths, so it explains this power of a large Bayes factor."""


@dataclass(frozen=True)
class Surveyed:
    """What an engine's regression found for some targets. The arrays are (targets, regulators)."""

    targets: np.ndarray
    log_factors: np.ndarray
    """Log Bayes factors for a dependence."""
    coefficients: np.ndarray

    @classmethod
    def without_evidence(cls, targets: np.ndarray, regulators: int) -> "Surveyed":
        return cls(targets, *np.zeros((2, len(targets), regulators), np.float32))

    def only(self, rows: np.ndarray) -> "Surveyed":
        return Surveyed(self.targets[rows], self.log_factors[rows], self.coefficients[rows])


@dataclass(frozen=True)
class Odds:
    """What may cause a dependence of some targets on each candidate, before their own data are seen."""

    edge: np.ndarray
    """The knowledge's log-odds."""
    hub: np.ndarray
    """What the regulator's other targets add to them."""
    reverse: np.ndarray
    """The log-odds of the reverse edge."""
    moved: np.ndarray
    """What perturbing the regulator showed. It guides the sampler, and is weighed by itself."""

    @property
    def either(self) -> np.ndarray:
        """A regression cannot tell an edge from its reverse, so it gets the odds of either."""
        return (np.exp(self.edge + self.hub + self.moved) + np.exp(self.reverse)) * (self.edge > -np.inf)


def _open_to_hubs(log_odds: np.ndarray) -> np.ndarray:
    """A known edge would tell nothing of a hub, being sure already, so it counts as an even bet."""
    return log_odds.clip(-DECISIVE, 0)


def _directed(log_factors: np.ndarray, reverse: np.ndarray) -> np.ndarray:
    """A dependence counts for an edge only so far as the reverse edge does not explain it."""
    odds = np.exp(reverse)
    return np.log((1 + odds) / (np.exp(-log_factors.clip(-4 * DECISIVE, 4 * DECISIVE)) + odds))


@dataclass(frozen=True)
class Survey:
    """The hubs, and the likelihood ratios that they were learned from, so that no edge supports itself."""

    hubs: Hubs
    ratios: np.ndarray  # (targets + 1, regulators); the last row is all 1
    row_of_gene: np.ndarray  # -1 for a gene that was not surveyed


@dataclass(frozen=True)
class Dependence:
    belief: Belief
    interventions: PairEvidence
    reversible: bool
    """Whether an edge and its reverse compete for the same evidence, as they do at steady state."""
    has_hubs: bool = True
    survey: Survey | None = None
    least_hidden: float = 0.0
    """The share of all dependence that has a hidden cause. Such causes make hubs too, so hubs count less."""
    hidden: np.ndarray | float = 0.0
    """That share for each regulator, which is larger for a stand-in."""

    @property
    def typical_hidden(self) -> float:
        return float(np.median(self.hidden))

    def odds(self, targets: np.ndarray) -> Odds:
        edge, survey = self.belief.log_odds(targets), self.survey
        hub = np.zeros(edge.shape)
        for row, target in enumerate(targets) if survey else ():
            assert survey
            hub[row] = survey.hubs.shift(_open_to_hubs(edge[row]), survey.ratios[survey.row_of_gene[target]])
        return Odds(edge, hub, self._reverse(targets), self.interventions.of(targets))

    def _reverse(self, targets: np.ndarray) -> np.ndarray:
        data, survey = self.belief.claims.data, self.survey
        reverse = np.full((len(targets), len(data.regulators)), -np.inf)
        for row in np.flatnonzero(data.slot[targets] >= 0) if self.reversible else ():
            slot = data.slot[targets[row]]
            reverse[row] = self.belief.reverse_log_odds(targets[row]).clip(-DECISIVE, DECISIVE)
            if survey:
                ratios = survey.ratios[survey.row_of_gene[data.regulators], slot]
                reverse[row] += survey.hubs.shift(reverse[row], ratios, slot)
            reverse[row] += self.interventions.from_regulator(slot, data.regulators)
        return reverse

    def evidence(self, odds: Odds, log_factors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The log-likelihood ratios of an edge: from the regulator's other targets, and from the pair's own.

        As much regulation is unseen in mRNA as dependence is hidden.
        """
        hidden, hub = self.hidden, np.exp(odds.hub * (1 - self.least_hidden))
        factors = np.exp(log_factors.clip(-4 * DECISIVE, 4 * DECISIVE))
        reverse, shared = np.exp(odds.reverse), hidden * hub * np.exp(self.belief.base)
        of_others = hidden + (1 - hidden) * hub
        with_edge = (hidden + (1 - hidden) * hub * factors) / of_others
        without_edge = 1 + reverse * factors + shared * np.minimum(factors, factors**INDIRECT)
        return np.log(of_others), np.log(with_edge / without_edge * (1 + reverse + shared))

    def with_hubs(self, found: Surveyed) -> "Dependence":
        """With the hubs that best explain what was found."""
        row_of_gene = np.full(len(self.belief.claims.studied), -1)
        row_of_gene[found.targets] = np.arange(len(found.targets))
        edge, learned = self.belief.log_odds(found.targets), self
        moved = self.interventions.of(found.targets)
        for _ in range(ROUNDS_WHEN_REVERSIBLE if self.reversible else 1):
            directed = _directed(found.log_factors, learned._reverse(found.targets)) + moved
            ratios = np.exp(np.where(np.isfinite(edge), directed, 0).clip(-DECISIVE, DECISIVE))
            hubs = Hubs.fit(_open_to_hubs(edge), ratios, self.has_hubs, self.belief.base)
            ratios = np.vstack([ratios, np.ones(ratios.shape[1])])
            learned = replace(self, survey=Survey(hubs, ratios, row_of_gene))
        return learned

    def with_hidden_causes(self, found: Surveyed, adjusted: Adjusted, least: float) -> "Dependence":
        """`least` is the share that holds for all regulators; stand-ins get more."""
        odds = self.odds(found.targets)
        dependent = expit(odds.edge + odds.hub + _directed(found.log_factors, odds.reverse))
        dependent *= found.log_factors > 0  # an edge that rests on the prior alone shows no dependence
        chances = stand_in_chances(self.belief.claims.data, adjusted, found.targets, dependent)
        return replace(self, least_hidden=least, hidden=np.maximum(chances, least))
