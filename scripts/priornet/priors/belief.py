"""Each pair's log-odds from the knowledge alone, at a given level and scale.

    listed pair    base + scale x (its face value - base), as log-odds; in a table of most pairs, + level
    unlisted pair  as odds: exp(level) x (base + the share of the studied genes that the regulator has)

Where the gene or the regulator was never studied, a list's silence means nothing, and the level does not lower it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from priornet.model.dataset import Dataset
from priornet.model.knowledge import Prior
from priornet.model.vectors import evenly
from priornet.priors.claims import KNOWN, LISTED_ODDS, Claims
from priornet.priors.log_odds import expit, logit

CLAIMS_SAMPLED = 2000


@dataclass(frozen=True)
class Terms:
    """What is said of some pairs, whatever the level and scale."""

    support: np.ndarray
    """The face value's log-odds less the base rate's; 0 for the unlisted and the fixed."""
    listed: np.ndarray
    fixed: np.ndarray
    """The log-odds of known, forced, forbidden and self-edges; NaN for the others."""
    studied: np.ndarray
    """Whether the target is."""


@dataclass(frozen=True)
class Belief:
    claims: Claims
    level: float = 0.0
    scale: float = 1.0
    edge_penalty: float | None = None
    """If given, it takes the place of the base rate's log-odds."""

    @classmethod
    def of(cls, data: Dataset, scale: float | None = None, edge_penalty: float | None = None) -> "Belief":
        return cls(Claims.of(data), 0.0, 1.0 if scale is None else scale, edge_penalty)

    def log_odds(self, targets: np.ndarray) -> np.ndarray:
        """(targets, regulators)."""
        return self.at(self.terms(targets))

    def reverse_log_odds(self, regulator: int) -> np.ndarray:
        """Of the edges from a regulator to the other regulators."""
        claims, data = self.claims, self.claims.data
        terms = self._terms(np.array([regulator]), *self._reversed, claims.studied[data.regulators])
        return self.at(terms, data.slot[regulator])[0]

    def terms(self, targets: np.ndarray) -> Terms:
        return self._terms(targets, self.claims.listed, self.claims.known, self.claims.studied[targets, None])

    def at(self, terms: Terms, regulator: slice | int = slice(None)) -> np.ndarray:
        listed, of_studied, of_others = self._by_regulator[:, regulator]
        unlisted = np.where(terms.studied, of_studied, of_others)
        free = np.where(terms.listed, listed + self.scale * terms.support, unlisted)
        return np.where(np.isnan(terms.fixed), free, terms.fixed)

    @cached_property
    def base(self) -> float:
        return float(logit(self.claims.base))

    @cached_property
    def typical_support(self) -> float:
        """Of the edges that the prior expects."""
        values = self._sampled
        return float(values @ (logit(values) - self.base) / values.sum()) if len(values) else 0.0

    @cached_property
    def _sampled(self) -> np.ndarray:
        """Some face values above the base rate. An even step could keep meeting the same regulators."""
        values = self.claims.listed.values
        values = (
            values[np.random.default_rng(0).integers(len(values), size=20 * CLAIMS_SAMPLED)]
            if len(values)
            else values
        )
        return evenly(np.sort(values[(values > self.claims.base) & (values < 1)]), CLAIMS_SAMPLED).astype(
            float
        )

    @cached_property
    def _by_regulator(self) -> np.ndarray:
        """(3, regulators): the log-odds of a listed pair less its support; of an unlisted one; of an unstudied one."""
        claims, base, values = self.claims, self.claims.base, self._sampled
        listed = self.base + (0 if claims.is_list else self.level)
        claimed = expit(self.base + self.scale * (logit(values) - self.base))
        borne = (claimed - base).sum() / (values - base).sum() if len(values) else 1.0
        borne *= np.exp(listed - self.base)
        # A gene has about as many regulators as the studied ones have listed. But a few of those say little, as do
        # genes that count as studied only because of this regulator; and a guess stays under a listed edge.
        targets = min(borne, 1) * claims.regulons + claims.known_counts
        share = (
            targets
            * (1 - targets / (targets.sum() + 1))
            / (claims.studied.sum() + np.sqrt(len(claims.studied)))
        )
        share /= 1 + share / (LISTED_ODDS * max(borne, 1))
        odds = np.full(len(share), np.exp(self.base))
        odds[claims.slots] *= np.exp(self.level)
        # A regulator with more known edges than its part of the prior would give it is busier than the prior says.
        parts = (claims.expected + 0.5) / (claims.expected + 0.5).sum()
        busier = np.log((claims.known_counts + 1) / (claims.known_counts.sum() * parts + 1))
        rows = listed + busier, np.log(odds + np.exp(min(self.level, 0)) * share), np.log(odds + share)
        return np.array(rows) - (0 if self.edge_penalty is None else self.edge_penalty + self.base)

    @cached_property
    def _reversed(self) -> tuple[Prior, Prior]:
        data = self.claims.data
        return (
            self.claims.listed.reversed(data.regulators, data.slot),
            self.claims.known.reversed(data.regulators, data.slot),
        )

    def _terms(self, genes: np.ndarray, prior: Prior, known: Prior, studied: np.ndarray) -> Terms:
        shape = len(genes), prior.candidates
        support, listed, fixed = np.zeros(shape), np.zeros(shape, bool), np.full(shape, np.nan)
        for row, gene in enumerate(genes):
            slots = prior.slots[prior.listed(gene)]
            support[row, slots], listed[row, slots] = (
                logit(prior.values[prior.listed(gene)]) - self.base,
                True,
            )
            fixed[row, known.slots[known.listed(gene)]] = logit(KNOWN)
        ruled = np.isinf(support)
        fixed[ruled], support[ruled] = support[ruled], 0
        fixed[genes[:, None] == self.claims.data.regulators] = -np.inf
        return Terms(support, listed, fixed, studied)
