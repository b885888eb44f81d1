"""The checked data that every method starts from."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

REGULATORS_PER_GENE = 2.76
"""The mean number of regulators of a yeast gene, as Lo et al. 2012 take it."""


def base_rate(candidates: int) -> float:
    """The chance of an edge about which nothing is known."""
    return min(REGULATORS_PER_GENE / candidates, 0.5)


def no_pairs() -> np.ndarray:
    return np.empty((0, 2), np.int32)


def pair_keys(regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """One number for each pair of genes, for set operations."""
    return regulators.astype(np.int64) << 32 | targets


@dataclass(frozen=True)
class Prior:
    """Edge probabilities, stored by target. Pairs that are not listed have the probability `rest`."""

    starts: np.ndarray  # (genes + 1,)
    slots: np.ndarray  # places in Dataset.regulators
    values: np.ndarray
    candidates: int
    rest: float

    @classmethod
    def from_matrix(cls, matrix: np.ndarray) -> "Prior":
        """From (genes, regulators)."""
        genes, candidates = matrix.shape
        slots = np.tile(np.arange(candidates, dtype=np.uint16), genes)
        return cls(
            np.arange(genes + 1) * candidates, slots, matrix.ravel(), candidates, base_rate(candidates)
        )

    def of(self, target: int) -> np.ndarray:
        """The probability of each candidate regulator."""
        row = np.full(self.candidates, self.rest)
        listed = slice(self.starts[target], self.starts[target + 1])
        row[self.slots[listed]] = self.values[listed]
        return row

    def reversed(self, regulators: np.ndarray, slot: np.ndarray) -> "Prior":
        """For each gene that is a regulator, the probabilities of its edges to the other regulators."""
        targets = np.repeat(slot, np.diff(self.starts))
        listed = np.flatnonzero(targets >= 0)
        listed = listed[np.argsort(self.slots[listed], kind="stable")]
        starts = np.searchsorted(regulators[self.slots[listed]], np.arange(len(self.starts)))
        return Prior(
            starts, targets[listed].astype(np.uint16), self.values[listed], self.candidates, self.rest
        )


@dataclass(frozen=True)
class Size:
    genes: int
    regulators: int
    samples: int
    time_series: bool


@dataclass(frozen=True)
class Dataset:
    """Genes are in order of name, and samples in order of series and time, or else of name."""

    genes: list[str]
    values: np.ndarray  # (genes, samples), with gaps filled
    observed: np.ndarray  # (genes, samples), False where a gap was filled
    series: np.ndarray  # (samples,)
    times: np.ndarray | None  # (samples,), or None at steady state
    regulators: np.ndarray  # indices of genes, ascending
    prior: Prior | None = None
    known: np.ndarray = field(default_factory=no_pairs)  # (edges, 2): regulator, target
    withheld: np.ndarray = field(default_factory=no_pairs)  # other pairs that trained the prior
    features: np.ndarray | None = None  # (genes, regulators, features) behind a built prior, unless too many
    symbols: list[str] | None = None

    @property
    def size(self) -> Size:
        return Size(len(self.genes), len(self.regulators), len(self.series), self.times is not None)

    @cached_property
    def rows(self) -> tuple[np.ndarray, np.ndarray]:
        """For each regression row, the sample that holds its regulators and the one that holds its target."""
        return regression_rows(self.series, self.times)

    @cached_property
    def slot(self) -> np.ndarray:
        """Each gene's place among the regulators, or -1."""
        places = np.full(len(self.genes), -1)
        places[self.regulators] = np.arange(len(self.regulators))
        return places

    def without_times(self) -> "Dataset":
        """For methods that count the samples of a time course as independent."""
        return replace(self, times=None)

    def candidates(self, target: int) -> np.ndarray:
        """A mask over the regulators. A gene is a candidate for itself only in a time series."""
        return (self.regulators != target) | (self.times is not None)

    def prior_of(self, target: int) -> np.ndarray:
        """The prior, or the base rate if there is none."""
        count = len(self.regulators)
        return self.prior.of(target) if self.prior else np.full(count, base_rate(count))


def regression_rows(series: np.ndarray, times: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    if times is None:
        return np.arange(len(series)), np.arange(len(series))
    earlier = np.flatnonzero(series[1:] == series[:-1])
    return earlier, earlier + 1
