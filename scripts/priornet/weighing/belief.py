"""What the knowledge alone says of each pair. No expression enters here."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from priornet.model.dataset import Dataset
from priornet.model.knowledge import REGULATORS_PER_GENE, Prior, base_rate
from priornet.model.vectors import evenly
from priornet.priors.log_odds import expit, logit

KNOWN_LOG_ODDS = 4.6
"""A known edge has 99%: even curated ones are wrong now and then."""
MOST_BASE_RATE = 0.25
"""In a small network the base rate would make every other pair an edge."""
MOST_EXPECTED = 1.5 * REGULATORS_PER_GENE
"""Regulators of a gene. A prior that lists more, as motif scans do, ranks pairs but is no probability."""
UNLISTED_PER_LISTED, MOST_UNLISTED_ODDS = 4.0, 0.25
"""A listed edge counts a half, and a count has half the say, so this allows as many edges again as are listed."""
PAIRS_SAMPLED, FEWEST_GENES_SAMPLED = 500_000, 200


@dataclass(frozen=True)
class Terms:
    """The parts of pairs' log-odds. Forced and forbidden pairs are infinite."""

    fixed: np.ndarray
    support: np.ndarray
    """What the prior adds at full weight."""
    free: np.ndarray
    """Whether a pair is neither forced, forbidden nor known."""
    unlisted: np.ndarray

    def log_odds(self, weight: float, unlisted_shift: float = 0.0) -> np.ndarray:
        return self.fixed + self.support * weight + self.unlisted * unlisted_shift


@dataclass(frozen=True)
class Belief:
    data: Dataset
    base: float
    """The log-odds of a pair that nothing is known about."""
    known: Prior
    studied: np.ndarray
    """(genes,): whether any edge to it is listed. Of the other genes, silence is no evidence of absence."""
    scale: float
    """The share of the prior's pairs that can be edges at all."""
    counts: np.ndarray
    """(regulators,): the number of targets that the prior expects of each."""
    study: np.ndarray
    """(regulators,): the log of its known targets, over those that the prior would lead one to expect."""
    reverse: tuple[Prior | None, Prior]
    shift: float = 0.0
    """Added to the log-odds of every free pair."""
    weight: float = 1.0
    unlisted_shift: float = 0.0
    """Below 0 where the data show that the knowledge misses few edges."""
    usual: np.ndarray | None = None
    """(regulators,): the probability of an edge to a gene that is not studied."""

    @classmethod
    def of(cls, data: Dataset, weight: float | None = None, edge_penalty: float | None = None) -> "Belief":
        genes, count, prior = len(data.genes), len(data.regulators), data.knowledge.prior
        regulator, target = data.knowledge.known.T
        usable = (data.slot[regulator] >= 0) & (regulator != target)
        slots, signs = data.slot[regulator[usable]], data.knowledge.known_signs[usable]
        known = Prior.from_pairs(target[usable], slots, np.ones(len(slots)), (genes, count), signs=signs)
        known_counts, studied = np.bincount(slots, minlength=count), np.diff(known.starts) > 0
        counts, forced = np.zeros(count), 0
        for gene in range(genes) if prior else ():
            assert prior
            row = np.zeros(count)
            row[prior.slots[prior.listed(gene)]] = prior.values[prior.listed(gene)]
            row[data.regulators == gene] = 0
            counts, forced = counts + row, forced + int((row == 1).sum())
            studied[gene] |= row.any()
        shares = (counts + 0.5) / (counts + 0.5).sum()
        # Among few candidates the base rate would exceed the potentials of the pairs that the atlas lists.
        base = float(
            logit(min(base_rate(count), prior.rest if prior and data.knowledge.atlas else MOST_BASE_RATE))
        )
        studied_more = (known_counts + 1) / (len(slots) * shares + 1)
        belief = cls(
            data,
            base=base,
            shift=0.0 if edge_penalty is None else -edge_penalty - base,
            known=known,
            studied=studied,
            scale=min(1.0, MOST_EXPECTED * studied.sum() / max(counts.sum() - forced, 1)),
            counts=counts,
            study=np.log(np.minimum(studied_more, 1 + _most_busy(known_counts, genes, base))),
            reverse=(
                prior and prior.reversed(data.regulators, data.slot),
                known.reversed(data.regulators, data.slot),
            ),
        )
        return belief.reweighted(1.0 if weight is None else weight)

    @property
    def sample_size(self) -> int:
        """As many genes as are quick to learn from."""
        return max(PAIRS_SAMPLED // len(self.counts), FEWEST_GENES_SAMPLED)

    def studied_first(self, genes: np.ndarray, most: int) -> np.ndarray:
        """A sample of these genes, of which up to half are the studied ones that weights are learned from."""
        studied = evenly(genes[self.studied[genes]], most // 2)
        return np.union1d(studied, evenly(np.setdiff1d(genes, studied), most - len(studied)))

    def reweighted(self, weight: float, unlisted_shift: float = 0.0) -> "Belief":
        usual = np.full(len(self.counts), expit(self.base))
        if len(sample := evenly(np.flatnonzero(self.studied), self.sample_size)):
            terms = self.of_many(sample)
            # The listed edges show what an unstudied gene has only so far as the list proves complete.
            complete = 1 - np.exp(unlisted_shift)
            claims = expit(terms.log_odds(weight, unlisted_shift))
            unlisted = expit(self.base + self.shift + self.study + weight * self.busy)
            usual = complete * claims.mean(axis=0) + (1 - complete) * unlisted
        return replace(self, weight=weight, unlisted_shift=unlisted_shift, usual=usual.clip(1e-12, 1 - 1e-12))

    @cached_property
    def busy(self) -> np.ndarray:
        """The support of each regulator's unlisted pairs.

        A count of targets tells how well studied a regulator is as much as how busy, so it has half the say.
        """
        if not self.counts.any():
            return self.counts
        busy = np.minimum(
            self.counts / self.counts.mean(), _most_busy(self.counts, len(self.studied), self.base)
        )
        return np.log(self.scale * (1 + busy) / 2)

    @cached_property
    def usual_log_odds(self) -> np.ndarray:
        return logit(self.usual)

    def of_many(self, targets: np.ndarray) -> Terms:
        """(targets, regulators), as if each were studied."""
        rows = [self.terms(target) for target in targets]
        shape = len(rows), len(self.counts)
        return Terms(
            fixed=np.reshape([row.fixed for row in rows], shape),
            support=np.reshape([row.support for row in rows], shape),
            free=np.reshape([row.free for row in rows], shape).astype(bool),
            unlisted=np.reshape([row.unlisted for row in rows], shape).astype(bool),
        )

    def terms(self, target: int) -> Terms:
        return self._terms(target, self.data.knowledge.prior, self.known, slice(None))

    def _terms(self, gene: int, prior: Prior | None, known: Prior, regulator: slice | int) -> Terms:
        support, unlisted = np.zeros(len(self.counts)) + self.busy[regulator], np.ones(len(self.counts), bool)
        if prior:
            values = prior.values[prior.listed(gene)]
            stated = logit(np.where(values == 1, 1, self.scale * values))
            slots = prior.slots[prior.listed(gene)]
            support[slots], unlisted[slots] = stated - self.base, False
        free = np.isfinite(support)
        fixed = np.where(free, self.base + self.shift + self.study[regulator], support)
        trusted = known.slots[known.listed(gene)]
        trusted = trusted[free[trusted]]
        fixed[trusted], free[trusted] = KNOWN_LOG_ODDS, False
        own = self.data.regulators == gene
        fixed[own], free[own] = -np.inf, False
        return Terms(fixed, np.where(free, support, 0), free, unlisted & free)

    def log_odds(self, target: int) -> np.ndarray:
        terms = self.terms(target)
        log_odds = terms.log_odds(self.weight, self.unlisted_shift)
        return log_odds if self.studied[target] else np.where(terms.free, self.usual_log_odds, log_odds)

    def reverse_log_odds(self, regulator: int) -> np.ndarray:
        """Of the edges from a regulator to the other regulators."""
        slot = self.data.slot[regulator]
        terms = self._terms(regulator, *self.reverse, slot)
        silent = terms.free & ~self.studied[self.data.regulators]
        return np.where(silent, self.usual_log_odds[slot], terms.log_odds(self.weight, self.unlisted_shift))

    def signs(self, target: int) -> np.ndarray:
        """As listed: 1, -1, or 0 for unknown. A known edge's sign overrules the prior's."""
        signs, prior = self.known.signs_of(target), self.data.knowledge.prior
        return np.where(signs, signs, prior.signs_of(target)) if prior else signs

    @property
    def has_signs(self) -> bool:
        sources = self.known, self.data.knowledge.prior
        return any(one is not None and one.signs is not None and one.signs.any() for one in sources)

    def listed(self, target: int) -> np.ndarray:
        """A mask of the regulators that the prior or the known edges name for a target."""
        listed = np.zeros(len(self.counts), bool)
        for source in filter(None, (self.known, self.data.knowledge.prior)):
            listed[source.slots[source.listed(target)]] = True
        return listed

    def supported(self, target: int) -> np.ndarray:
        """A mask of the regulators that would be no news."""
        known, prior = self.known.of(target) > 0, self.data.knowledge.prior
        return known | prior.supports(target) if prior else known

    def claims(self, targets: np.ndarray) -> np.ndarray:
        """(targets, regulators): the probability of each listed pair at full weight, and 0 for the others."""
        claims = np.zeros((len(targets), len(self.counts)), np.float32)
        for row, target in zip(claims, targets, strict=True):
            listed = self.listed(target)
            row[listed] = expit(self.terms(target).log_odds(1)[listed])
        return claims


def _most_busy(counts: np.ndarray, genes: int, base: float) -> np.ndarray:
    """Over the base odds. Knowledge of only a few regulators must not make them the regulators of every gene."""
    return np.minimum(UNLISTED_PER_LISTED * counts / genes, MOST_UNLISTED_ODDS) / np.exp(base)
