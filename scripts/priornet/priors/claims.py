"""What the prior and the known edges list, at face value."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from priornet.model.dataset import Dataset
from priornet.model.knowledge import MOST_BASE_RATE, REGULATORS_PER_GENE, Prior, base_rate
from priornet.priors.log_odds import expit

KNOWN = 0.99
"""Even trusted edges are wrong now and then."""
LISTED_ODDS = 0.2
"""That an edge of a yes-or-no list is at work in a given kind of cell, until the data bear the list out."""


@dataclass(frozen=True)
class Claims:
    data: Dataset
    base: float
    """The probability of a pair that nothing is known about."""
    listed: Prior
    """The prior's probabilities of an edge; 1 and 0 for the forced and the forbidden."""
    known: Prior

    @classmethod
    def of(cls, data: Dataset) -> "Claims":
        knowledge, shape = data.knowledge, (len(data.genes), len(data.regulators))
        regulator, target = knowledge.known.T
        usable = (data.slot[regulator] >= 0) & (regulator != target)
        values, signs = np.full(usable.sum(), KNOWN), knowledge.known_signs[usable]
        known = Prior.from_pairs(target[usable], data.slot[regulator[usable]], values, shape, signs=signs)
        base, prior = min(base_rate(shape[1]), MOST_BASE_RATE), knowledge.prior
        if not prior:
            return cls(data, base, Prior.from_pairs(target[:0], target[:0], values[:0], shape), known)
        base = min(base, prior.rest)
        return cls(data, base, replace(prior, values=_face_values(prior, base)), known)

    @cached_property
    def studied(self) -> np.ndarray:
        """(genes,): whether any edge to it is listed. Of the other genes, silence is no evidence of absence."""
        return self._totals[0]

    @property
    def expected(self) -> np.ndarray:
        """(regulators,): the targets that the prior expects of each."""
        return self._totals[1]

    @property
    def regulons(self) -> np.ndarray:
        """(regulators,): the targets that it lists beyond the base rate, where full support counts as one."""
        beyond = self._totals[2] / (
            1 if self.listed.full_support is None else LISTED_ODDS / (1 + LISTED_ODDS)
        )
        return beyond * min(1, REGULATORS_PER_GENE * self.studied.sum() / max(beyond.sum(), 1))

    @cached_property
    def _totals(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        studied, (expected, beyond) = np.diff(self.known.starts) > 0, np.zeros((2, self.listed.candidates))
        for gene in np.flatnonzero(np.diff(self.listed.starts)).tolist():
            slots, values = (one[self.listed.listed(gene)] for one in (self.listed.slots, self.listed.values))
            values = values * (self.data.regulators[slots] != gene)
            expected[slots] += values
            beyond[slots] += np.maximum(values - self.base, 0)
            studied[gene] |= values.any()
        return studied, expected, beyond

    @cached_property
    def known_counts(self) -> np.ndarray:
        return np.bincount(self.known.slots, minlength=self.known.candidates)

    @cached_property
    def slots(self) -> np.ndarray:
        """The regulators that somebody studied."""
        return np.flatnonzero(self.expected + self.known_counts)

    @cached_property
    def is_list(self) -> bool:
        """As against a table of most pairs."""
        return 2 * len(self.listed.values) <= self.studied.sum() * len(self.data.regulators)

    @cached_property
    def has_signs(self) -> bool:
        return any(one.signs is not None and one.signs.any() for one in (self.known, self.listed))

    def values(self, targets: np.ndarray) -> np.ndarray:
        """(targets, regulators): the probability of each pair that is listed or known, and 0 for the others."""
        values = np.zeros((len(targets), len(self.data.regulators)), np.float32)
        for row, target in zip(values, targets, strict=True):
            for source in (self.listed, self.known):
                row[source.slots[source.listed(target)]] = source.values[source.listed(target)]
        return values * (targets[:, None] != self.data.regulators)

    def signs(self, targets: np.ndarray) -> np.ndarray:
        """(targets, regulators): 1, -1, or 0 for unknown. A known edge's sign overrules the prior's."""
        signs = np.zeros((len(targets), len(self.data.regulators)), np.int8)
        for row, target in zip(signs, targets, strict=True) if self.has_signs else ():
            known = self.known.signs_of(target)
            row[:] = np.where(known, known, self.listed.signs_of(target))
        return signs

    def columns(self, slots: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The values and signs of some regulators' pairs, (genes, slots)."""
        values, signs = np.zeros((2, len(self.studied), len(slots)))
        for source in (self.listed, self.known):
            pairs = np.flatnonzero(np.isin(source.slots, slots))
            cells = (
                np.searchsorted(source.starts, pairs, "right") - 1,
                np.searchsorted(slots, source.slots[pairs]),
            )
            values[cells] = source.values[pairs]
            if source.signs is not None:
                signs[cells] = np.where(source.signs[pairs], source.signs[pairs], signs[cells])
        values[self.data.regulators[slots], np.arange(len(slots))] = 0
        return values, signs

    def supported(self, target: int) -> np.ndarray:
        """A mask of the regulators that would be nothing new."""
        known, prior = self.known.of(target) > 0, self.data.knowledge.prior
        return known | prior.supports(target) if prior else known


def _face_values(prior: Prior, base: float) -> np.ndarray:
    """A prior that lists more regulators than genes have, as motif scans do, is scaled down."""
    free = (prior.values > 0) & (prior.values < 1)
    most = REGULATORS_PER_GENE * np.count_nonzero(np.diff(prior.starts))
    values = prior.values.astype(np.float32 if len(free) > 1e6 else float)
    if prior.full_support is None:
        return np.where(free, values * min(1, most / max(values.sum(where=free), 1)), values)
    odds = LISTED_ODDS * np.maximum(values - prior.rest, 0) / (prior.full_support - prior.rest)
    odds *= min(1, most / max(odds.sum(where=free), 1))
    return np.where(free, expit(np.log(odds + base / (1 - base))), values)
