"""How much weight the prior and the data get in the end, and what known edges add to each."""

from dataclasses import dataclass, replace

import numpy as np

from priornet.data.design import standardise
from priornet.data.knowledge import REGULATORS_PER_GENE
from priornet.options import AdaptiveOptions
from priornet.priors.log_odds import expit
from priornet.regression.adaptive.edge_prior import EdgePrior

PLAUSIBLE_EXCESS = 1.5
"""The data may show this many times the expected number of edges before they are doubted."""
PLAUSIBLE_INFLATION = 3.0
"""Noisy kinetic simulations, in which every cause is measured, reach about this."""
DISAGREEING_WEIGHTS = 0.4, 0.8
"""The prior's learned weights at which the data fully disagree with it, and no longer do."""
FEWEST_KNOWN = 5
WEIGHT_SPREAD, COUNT_SPREAD = 0.5, 0.1
MOST_STUDY_WEIGHT = 0.5
"""A regulator with many known targets may only be well studied, so its count never gets full weight."""


@dataclass(frozen=True)
class KnownEdges:
    """Two clues from the known edges. Each leaves out the edge that it judges, so fitting cross-validates."""

    regulators: dict[int, np.ndarray]
    """By target, the places of its known regulators."""
    counts: np.ndarray
    profiles: np.ndarray  # (genes, samples)
    activities: np.ndarray  # (regulators, samples): the sum of each one's known targets' profiles

    @classmethod
    def of(cls, prior: EdgePrior) -> "KnownEdges":
        data = prior.data
        regulator, target = data.knowledge.known[
            (data.slot[data.knowledge.known[:, 0]] >= 0) & (np.ptp(data.knowledge.known, axis=1) > 0)
        ].T
        slots, profiles = data.slot[regulator], standardise(data.experiment.values)[0]
        activities = np.zeros((len(data.regulators), profiles.shape[1]))
        np.add.at(activities, slots, profiles[target])
        by_target = {gene: slots[target == gene] for gene in np.unique(target).tolist()}
        return cls(by_target, np.bincount(slots, minlength=len(data.regulators)), profiles, activities)

    def marked(self, target: int) -> np.ndarray:
        return np.bincount(self.regulators.get(target, []), minlength=len(self.counts))

    def clues(self, target: int) -> np.ndarray:
        """(2, regulators): how many other targets each is known to have, and this one's likeness to them."""
        own = self.marked(target)
        others = self.counts - own
        likeness = (self.activities @ self.profiles[target] - own) / (others + 1)
        return np.array([np.log((others + 0.5) / (self.counts.mean() + 0.5)), 10 * likeness])


@dataclass(frozen=True)
class Trust:
    prior: float
    data: float
    study: float = 0.0
    activity: float = 0.0
    offset: float = 0.0
    known: KnownEdges | None = None
    misfit: bool = False

    def log_odds(self, prior: EdgePrior, target: int, evidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The prior's part of each edge's log-odds, and the data's."""
        study, activity = self.known.clues(target) if self.known else (0, 0)
        from_prior = prior.weighted(prior.support(target, prior.data.knowledge.prior), self.prior)
        return from_prior + self.offset + self.study * study, self.data * evidence + self.activity * activity


def learn_trust(
    prior: EdgePrior, targets: np.ndarray, evidence: np.ndarray, inflation: float, options: AdaptiveOptions
) -> Trust:
    """`evidence` is the data's log-odds at full weight, (targets, regulators)."""
    support = np.array([prior.support(target, prior.data.knowledge.prior) for target in targets])
    open_ = np.isfinite(support)
    found = expit(prior.weighted(support) + evidence)[open_].sum() + 1e-9
    expected = max(expit(prior.weighted(support, 1))[open_].sum(), REGULATORS_PER_GENE * len(targets))
    # Far more dependences than genes have regulators, or decoys that fit well, point to shared causes that were
    # not measured. If such data disagree with the prior, they lose weight, and so does their verdict on it.
    fit = (
        min(1.0, float(PLAUSIBLE_EXCESS * expected / found)) * min(1.0, PLAUSIBLE_INFLATION / inflation)
    ) ** 2
    disagreement = (
        float(np.interp(prior.weight, DISAGREEING_WEIGHTS, (1, 0))) if prior.data.knowledge.prior else 0
    )
    credit = 1 - (1 - fit) * disagreement * ("doubt" not in options.without)

    def with_credit(share: float) -> Trust:
        return Trust(
            share * prior.weight + 1 - share if options.prior_weight is None else options.prior_weight,
            share if options.data_weight is None else options.data_weight,
            misfit=fit < 0.5,
        )

    if "known" in options.without or not len(prior.data.knowledge.known):
        return with_credit(credit)
    known = KnownEdges.of(prior)
    marked = np.array([known.marked(target) for target in targets])[open_] > 0
    if marked.sum() < FEWEST_KNOWN:
        return with_credit(credit)
    trust = with_credit(credit**2)  # doubted data can now earn their weight, so they start with less
    clues = np.array([known.clues(target) for target in targets]).transpose(1, 0, 2)
    features = np.array([support[open_], evidence[open_], *clues[:, open_], np.ones(open_.sum())])
    slots = np.nonzero(open_)[1]
    log_counts = np.log([expected, found])
    start = np.array([trust.prior, trust.data, 0, 0, 0])
    fixed = [(weight, weight) for weight in start]
    bounds = [
        (0, 1.5) if options.prior_weight is None else fixed[0],
        (0, 1) if options.data_weight is None else fixed[1],
        fixed[2],
        fixed[3] if "activity" in options.without or options.data_weight == 0 else (0, 1),
        (-10, 10),
    ]
    # Known edges come from a few well-studied regulators. So the weights are learned from which targets a
    # regulator has, and only then does the count of known targets get a say in which regulators matter.
    weights = _fit_to_known(features, prior.base, marked, slots, start, bounds, log_counts)
    bounds = [(weight, weight) for weight in weights[:4]] + bounds[4:]
    bounds[2] = 0, MOST_STUDY_WEIGHT
    weights = _fit_to_known(features, prior.base, marked, 0 * slots, weights, bounds, log_counts)
    learned = dict(zip(("prior", "data", "study", "activity", "offset"), weights.tolist(), strict=True))
    return replace(trust, **learned, known=known)


def _fit_to_known(
    features: np.ndarray,
    base: float,
    marked: np.ndarray,
    groups: np.ndarray,
    start: np.ndarray,
    bounds: list,
    log_counts: np.ndarray,
) -> np.ndarray:
    """Known edges are a draw from a group's true ones, so each should take much of its group's probability.

    That says nothing of the total, which stays between the expected count and the data's, by the data's weight.
    """
    from scipy.optimize import minimize

    # The more the data are in doubt, the more known edges it takes to move away from the prior.
    precision = np.array([*[max(start[1], 0.2) ** -2] * 2, 1, 1, 0]) / WEIGHT_SPREAD**2
    toward_data = np.array([0, log_counts[1] - log_counts[0], 0, 0, 0])
    draws = np.bincount(groups, marked)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        probability = expit(base + weights @ features) + 1e-300
        totals = np.bincount(groups, probability) + 1e-300
        excess = (np.log(totals.sum()) - log_counts[0] - weights @ toward_data) / COUNT_SPREAD
        value = draws @ np.log(totals) - np.log(probability[marked]).sum()
        value += (excess**2 + precision @ (weights - start) ** 2) / 2
        pull = (draws / totals + excess / COUNT_SPREAD / totals.sum())[groups]
        slope = features @ ((pull * probability - marked) * (1 - probability))
        return value, slope - excess * toward_data / COUNT_SPREAD + precision * (weights - start)

    return minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B").x
