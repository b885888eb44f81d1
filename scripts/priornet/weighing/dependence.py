"""From a dependence between two mRNAs to evidence of an edge, which is only one of its possible causes."""

from dataclasses import dataclass, replace

import numpy as np

from priornet.design.innovations import Innovations
from priornet.priors.log_odds import expit
from priornet.weighing.belief import Belief
from priornet.weighing.hubs import Hubs
from priornet.weighing.interventions import Interventions
from priornet.weighing.proxies import stand_in_chances

DECISIVE = 60.0
"""Log-odds past which nothing changes, and products of odds could overflow."""
ROUNDS_WHEN_REVERSIBLE = 3
"""A hub's edges take evidence from their reverses, which changes the hubs again."""
INDIRECT = 0.9
"""A hidden cause reaches two genes by two paths, so it explains this power of a large Bayes factor."""


@dataclass(frozen=True)
class Odds:
    """What may cause a dependence of a target on each candidate, before its own data are seen."""

    edge: np.ndarray
    """The knowledge's log-odds."""
    hub: np.ndarray
    """What the regulator's other targets add to them."""
    reverse: np.ndarray
    """The log-odds of the reverse edge."""
    moved: np.ndarray
    """What perturbing the regulator adds."""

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
    interventions: Interventions
    reversible: bool
    """Whether an edge and its reverse compete for the same evidence, as they do at steady state."""
    hub_spreads: tuple[float, ...]
    """Those to choose from."""
    survey: Survey | None = None
    least_hidden: float = 0.0
    """The share of all dependence that has a hidden cause. Such causes make hubs too, so hubs count less."""
    hidden: np.ndarray | float = 0.0
    """That share for each regulator, which is larger for a stand-in."""

    def odds(self, target: int) -> Odds:
        edge, survey = self.belief.log_odds(target), self.survey
        hub = np.zeros(len(edge))
        if survey:
            hub = survey.hubs.shift(_open_to_hubs(edge), survey.ratios[survey.row_of_gene[target]])
        return Odds(edge, hub, self._reverse(target), self.interventions.evidence(target))

    def _reverse(self, target: int) -> np.ndarray:
        data, survey = self.belief.data, self.survey
        if not self.reversible or (slot := data.slot[target]) < 0:
            return np.full(len(data.regulators), -np.inf)
        reverse = self.belief.reverse_log_odds(target).clip(-DECISIVE, DECISIVE)
        if survey:
            reverse += survey.hubs.shift(
                reverse, survey.ratios[survey.row_of_gene[data.regulators], slot], slot
            )
        return reverse + self.interventions.reverse_evidence(slot, data.regulators)

    def odds_of_many(self, targets: np.ndarray) -> Odds:
        rows = [self.odds(target) for target in targets]
        return Odds(
            np.array([row.edge for row in rows]),
            np.array([row.hub for row in rows]),
            np.array([row.reverse for row in rows]),
            np.array([row.moved for row in rows]),
        )

    def evidence(self, odds: Odds, log_factors: np.ndarray) -> np.ndarray:
        """The log-likelihood ratio of an edge. As much regulation is unseen in mRNA as dependence is hidden."""
        hidden, hub = self.hidden, np.exp(odds.hub * (1 - self.least_hidden))
        factors = np.exp(log_factors.clip(-4 * DECISIVE, 4 * DECISIVE))
        reverse, shared = np.exp(odds.reverse), hidden * hub * np.exp(self.belief.base)
        with_edge = hidden + (1 - hidden) * hub * factors
        without_edge = 1 + reverse * factors + shared * np.minimum(factors, factors**INDIRECT)
        return np.log(with_edge / without_edge * (1 + reverse + shared)) + odds.moved

    def with_hubs(self, targets: np.ndarray, log_factors: np.ndarray) -> "Dependence":
        """With the hubs that best explain these targets' log Bayes factors."""
        row_of_gene = np.full(len(self.belief.studied), -1)
        row_of_gene[targets] = np.arange(len(targets))
        edge, learned = np.array([self.belief.log_odds(target) for target in targets]), self
        moved = self.interventions.evidence(targets)
        for _ in range(ROUNDS_WHEN_REVERSIBLE if self.reversible else 1):
            reverse = np.array([learned._reverse(target) for target in targets])
            ratios = np.exp(
                np.where(np.isfinite(edge), _directed(log_factors, reverse) + moved, 0).clip(
                    -DECISIVE, DECISIVE
                )
            )
            hubs = Hubs.fit(_open_to_hubs(edge), ratios, self.hub_spreads, self.belief.base)
            ratios = np.vstack([ratios, np.ones(ratios.shape[1])])
            learned = replace(self, survey=Survey(hubs, ratios, row_of_gene))
        return learned

    def with_hidden_causes(
        self, targets: np.ndarray, odds: Odds, log_factors: np.ndarray, innovations: Innovations, least: float
    ) -> "Dependence":
        """`least` is the share that holds for all regulators; stand-ins get more."""
        dependent = expit(odds.edge + odds.hub + _directed(log_factors, odds.reverse))
        dependent *= log_factors > 0  # an edge that rests on the prior alone shows no dependence
        chances = stand_in_chances(innovations, self.belief.data.regulators, targets, dependent)
        return replace(self, least_hidden=least, hidden=np.maximum(chances, least))
