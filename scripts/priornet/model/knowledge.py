"""What was known before the experiment: the prior, its features, and trusted edges."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from priornet.model.regulons import AtlasRegulons, Citations, Regulons

REGULATORS_PER_GENE = 2.76
"""The mean number of regulators of a yeast gene, as Lo et al. 2012 take it."""
MOST_BASE_RATE = 0.1
"""Among few candidates, that number would make every other pair an edge."""


def base_rate(candidates: int) -> float:
    """The chance of an edge about which nothing is known."""
    return min(REGULATORS_PER_GENE / candidates, 0.5)


def no_pairs() -> np.ndarray:
    return np.empty((0, 2), np.int32)


@dataclass(frozen=True)
class Prior:
    """Edge probabilities, stored by target. Pairs that are not listed have the probability `rest`."""

    starts: np.ndarray  # (genes + 1,)
    slots: np.ndarray  # places in Dataset.regulators
    values: np.ndarray
    candidates: int
    rest: float
    signs: np.ndarray | None = None  # 1, -1, or 0 for unknown
    directed: bool = True
    """False if it says only that two genes work together."""
    full_support: float | None = None
    """Where the values grade support and are no probabilities of an edge: that of a curated one."""

    @classmethod
    def from_matrix(cls, matrix: np.ndarray) -> "Prior":
        """From (genes, regulators)."""
        genes, candidates = matrix.shape
        slots = np.tile(np.arange(candidates, dtype=np.uint16), genes)
        return cls(
            np.arange(genes + 1) * candidates, slots, matrix.ravel(), candidates, base_rate(candidates)
        )

    @classmethod
    def from_pairs(
        cls,
        targets: np.ndarray,
        slots: np.ndarray,
        values: np.ndarray,
        shape: tuple[int, int],
        rest: float = 0.0,
        signs: np.ndarray | None = None,
    ) -> "Prior":
        """From distinct pairs in any order. `shape` is (genes, regulators)."""
        order = np.argsort(targets, kind="stable")
        starts = np.searchsorted(targets[order], np.arange(shape[0] + 1))
        signs = None if signs is None else signs[order]
        return cls(starts, slots[order].astype(np.uint16), values[order], shape[1], rest, signs)

    def overruled(self, rulings: "Prior") -> "Prior":
        """With the values of the pairs that `rulings` lists in place of its own."""
        genes = len(self.starts) - 1
        keys = [
            np.repeat(np.arange(genes), np.diff(one.starts)) * self.candidates + one.slots
            for one in (self, rulings)
        ]
        added = np.setdiff1d(keys[1], keys[0])
        both, values = np.append(keys[0], added), np.append(self.values, np.zeros(len(added)))
        order = np.argsort(both)
        values[order[np.searchsorted(both, keys[1], sorter=order)]] = rulings.values
        signs = None if self.signs is None else np.append(self.signs, np.zeros(len(added), np.int8))
        targets, slots = np.divmod(both, self.candidates)
        merged = Prior.from_pairs(targets, slots, values, (genes, self.candidates), self.rest, signs)
        return replace(merged, directed=self.directed, full_support=self.full_support)

    def listed(self, target: int) -> slice:
        return slice(self.starts[target], self.starts[target + 1])

    def of(self, target: int) -> np.ndarray:
        """The probability of each candidate regulator."""
        row = np.full(self.candidates, self.rest)
        row[self.slots[self.listed(target)]] = self.values[self.listed(target)]
        return row

    @property
    def least_support(self) -> float:
        """The prior supports a pair if it gives it at least twice the odds of an unlisted one."""
        return 2 * self.rest / (1 + self.rest)

    def supports(self, target: int) -> np.ndarray:
        return self.of(target) >= self.least_support

    def signs_of(self, target: int) -> np.ndarray:
        row = np.zeros(self.candidates, np.int8)
        if self.signs is not None:
            row[self.slots[self.listed(target)]] = self.signs[self.listed(target)]
        return row

    def reversed(self, regulators: np.ndarray, slot: np.ndarray) -> "Prior":
        """For each gene that is a regulator, the probabilities of its edges to the other regulators."""
        targets = np.repeat(slot, np.diff(self.starts))
        kept = targets >= 0
        shape = len(slot), self.candidates
        return Prior.from_pairs(
            regulators[self.slots[kept]], targets[kept], self.values[kept], shape, self.rest
        )


@dataclass(frozen=True)
class Knowledge:
    prior: Prior | None = None
    features: np.ndarray | None = None  # (genes, regulators, features) behind a built prior, unless too many
    known: np.ndarray = field(default_factory=no_pairs)  # (edges, 2): regulator, target; to learn from
    known_signs: np.ndarray = field(default_factory=lambda: np.empty(0, np.int8))
    unscored: np.ndarray = field(default_factory=no_pairs)
    """Pairs that no assessment may judge: the known edges, and any other pair that trained the prior."""
    sources: dict[str, str] = field(default_factory=dict)
    """Where `prior` and `known` came from."""
    unmeasured: Regulons | None = None
    """What the prior and the known edges say of regulators that have no row. These are no candidates."""
    citations: Citations | None = None
    atlas: AtlasRegulons | None = None
    rulings: Prior | None = None
    """The forbidden edges as 0 and the forced ones as 1, which hold in any prior."""

    def __bool__(self) -> bool:
        return self.prior is not None or len(self.known) > 0

    def with_prior(self, prior: Prior | None, source: str) -> "Knowledge":
        prior = prior.overruled(self.rulings) if prior and self.rulings else prior
        return replace(self, prior=prior, sources=self.sources | {"prior": source})

    def with_known(self, edges: np.ndarray, signs: np.ndarray, source: str) -> "Knowledge":
        """An edge that was known already keeps its sign."""
        known, first = np.unique(np.vstack([self.known, edges]), axis=0, return_index=True)
        return replace(
            self,
            known=known,
            known_signs=np.append(self.known_signs, signs).astype(np.int8)[first],
            unscored=np.unique(np.vstack([self.unscored, edges]), axis=0),
            sources=self.sources | {"known": " and ".join(filter(None, [self.sources.get("known"), source]))},
        )

    def without_known(self) -> "Knowledge":
        sources = {role: source for role, source in self.sources.items() if role != "known"}
        return replace(
            self, known=no_pairs(), known_signs=self.known_signs[:0], unscored=no_pairs(), sources=sources
        )

    def shuffled(
        self, regulators: np.ndarray, slot: np.ndarray, moves: Callable[[int], np.ndarray]
    ) -> "Knowledge":
        """All that is known of a target's regulator k goes to its regulator `moves(target)[k]`."""
        assert self.prior
        slots, known = self.prior.slots.copy(), self.known.copy()
        features = None if self.features is None else self.features.copy()
        for target in range(len(slot)):
            moved, listed = moves(target), self.prior.listed(target)
            slots[listed] = moved[slots[listed]]
            edges = (known[:, 1] == target) & (slot[known[:, 0]] >= 0)
            known[edges, 0] = regulators[moved[slot[known[edges, 0]]]]
            if features is not None:
                features[target, moved] = features[target].copy()
        prior = replace(self.prior, slots=slots)
        return Knowledge(prior, features, known, self.known_signs, self.unscored, self.sources)
