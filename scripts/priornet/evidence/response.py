"""Evidence from a response: this regulator drives a comparison, and this gene moved with it.

A gene's place among all genes, as a share u counted from the expected end, is uniform. That of a target which
responds has the density a u^(a - 1). A driver's listed targets in the other blocks show its a, and the factor b by
which more or fewer of them respond than their face value would have it.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from priornet.activity.calls import Ranking, rank_regulators
from priornet.activity.comparisons import comparisons_of
from priornet.activity.enrichment import Enrichment
from priornet.activity.targets import Targets
from priornet.evidence.likeness import BLOCKS, blocks_of
from priornet.evidence.pairs import PairEvidence
from priornet.model.false_discoveries import FALSE_DISCOVERY_RATE
from priornet.model.signature import Signature
from priornet.priors.claims import Claims

FLATTEST = 0.4
"""The largest a. With a flatter density, every listed gene could pass for a target that responds a little."""
SHAPES, FACTORS = np.geomspace(0.05, 1, 8) * FLATTEST, np.geomspace(1 / 30, 30, 15)
"""The grids of a and b."""


@dataclass(frozen=True)
class Calls:
    """The rankings of those comparisons that have a driver."""

    rankings: list[Ranking]
    slots: np.ndarray
    """Each ranked regulator's place among the candidates, or -1 if it has no row."""

    @classmethod
    def of(cls, claims: Claims) -> "Calls":
        data, none = claims.data, cls([], np.empty(0, int))
        comparisons = comparisons_of(data.experiment) if len(claims.slots) else []
        if not any(one.signature.is_tested for one in comparisons):
            return none
        targets, slot_of = Targets.of(data), dict(zip(data.genes, data.slot.tolist(), strict=True))
        if not len(targets.names):
            return none
        rankings = rank_regulators(comparisons, targets, Enrichment.of(targets.tested), can_test=True)
        slots = np.array([slot_of.get(name, -1) for name in targets.names])
        return cls([one for one in rankings if one.is_called.any()], slots)


def response_evidence(claims: Claims, calls: Calls) -> PairEvidence:
    """A regulator that drives several comparisons gets the mean of their ratios."""
    data, rankings, slots = claims.data, calls.rankings, calls.slots
    drivers = np.unique(slots[np.any([one.is_called for one in rankings], axis=0) & (slots >= 0)])
    listed, signs = claims.columns(drivers)
    (ratios, moves), (factors, counts) = np.zeros((2, *listed.shape)), np.zeros((2, len(drivers)))
    for ranking in rankings:
        called = ranking.order[(ranking.is_called & (slots >= 0))[ranking.order]]
        places, explained = _Places.of(ranking.comparison.signature), np.ones(len(listed))
        for i, rose in zip(np.searchsorted(drivers, slots[called]), ranking.effects[called] > 0, strict=True):
            own, factor = places.ratios(rose, listed[:, i], signs[:, i], explained, 1 / len(slots))
            explained *= 1 + listed[:, i] * factor * np.maximum(own - 1, 0)
            ratios[:, i] += own * factor
            factors[i] += factor
            moves[:, i] += own * places.directions * (1 if rose else -1)
            counts[i] += 1
    return PairEvidence(
        len(data.regulators), drivers, np.log(ratios / factors), np.sign(moves), np.log(factors / counts)
    )


@dataclass(frozen=True)
class _Places:
    densities: np.ndarray
    """(2, genes, shapes): of a target that should fall, and of one that should rise."""
    directions: np.ndarray
    """1 or -1 for a gene that changed, and else 0."""

    @classmethod
    def of(cls, signature: Signature) -> "_Places":
        assert signature.q_values is not None
        statistics = np.nan_to_num(signature.statistics)
        below = (np.argsort(np.argsort(statistics)) + 0.5) / len(statistics)
        densities = SHAPES * np.array([below, 1 - below])[..., None] ** (SHAPES - 1)
        return cls(densities, np.sign(statistics) * (signature.q_values <= FALSE_DISCOVERY_RATE))

    def ratios(
        self, rose: bool, listed: np.ndarray, signs: np.ndarray, explained: np.ndarray, chance: float
    ) -> tuple[np.ndarray, float]:
        """One driver's, and its b if over 1. `chance` is that of being a driver.

        `explained` is how much likelier the better drivers have made each gene's move.
        """
        repressed = np.where(signs == 0, (listed @ (signs < 0) + 0.5) / (listed.sum() + 1), signs < 0)
        falls = (repressed if rose else 1 - repressed)[:, None]
        densities = falls * self.densities[0] + (1 - falls) * self.densities[1]
        densities = np.minimum(densities, 1 + (densities - 1) / explained[:, None])

        genes, blocks = np.flatnonzero(listed), blocks_of(len(listed))
        odds = listed[genes, None] * FACTORS
        responding = odds / (
            odds + 1 - listed[genes, None] + listed[genes, None] * np.maximum(1 - FACTORS, 0)
        )
        by_block = np.zeros((BLOCKS, len(FACTORS), len(SHAPES)))
        np.add.at(by_block, blocks[genes], np.log1p(responding[..., None] * (densities[genes, None] - 1)))
        # Its call rests on all its targets, so the other blocks must make it a driver by themselves.
        held_out = by_block.sum(axis=0) - by_block + np.log(chance / by_block[0].size)
        posterior = np.exp(held_out - np.logaddexp(0, logsumexp(held_out, axis=(1, 2), keepdims=True)))
        by_shape = np.minimum(FACTORS, 1) @ posterior
        ratios = 1 + np.einsum("gs,gs->g", by_shape[blocks], densities - 1)
        factor = np.exp(np.median(posterior.sum(axis=2) @ np.log(np.maximum(FACTORS, 1))))
        # Only its own change can speak for a gene.
        expected_way = np.where(self.directions < 0, falls[:, 0], 1 - falls[:, 0]) * np.abs(self.directions)
        return np.where(expected_way > 0, ratios, np.minimum(ratios, 1)), float(factor)
