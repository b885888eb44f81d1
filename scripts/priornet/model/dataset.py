"""The checked data that every method starts from: an experiment, its candidate regulators, and knowledge."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from priornet.model.experiment import Experiment
from priornet.model.knowledge import Knowledge, base_rate


def pair_keys(regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """One number for each pair of genes, for set operations."""
    return regulators.astype(np.int64) << 32 | targets


def pair_ends(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.divmod(keys, 1 << 32)


@dataclass(frozen=True)
class Size:
    genes: int
    regulators: int
    samples: int
    time_series: bool
    markers: int = 0


@dataclass(frozen=True)
class Candidates:
    """The genes in use, and those of them that may regulate."""

    genes: list[str]
    regulators: np.ndarray  # indices of genes, ascending

    @cached_property
    def slot(self) -> np.ndarray:
        """Each gene's place among the regulators, or -1."""
        places = np.full(len(self.genes), -1)
        places[self.regulators] = np.arange(len(self.regulators))
        return places


@dataclass(frozen=True)
class Dataset:
    experiment: Experiment
    regulators: np.ndarray  # indices of genes, ascending
    knowledge: Knowledge = field(default_factory=Knowledge)
    genotypes: np.ndarray | None = None  # (markers, points)

    @property
    def genes(self) -> list[str]:
        return self.experiment.genes

    @property
    def symbols(self) -> list[str]:
        return self.experiment.symbols

    @property
    def size(self) -> Size:
        points, markers = len(self.experiment.series), 0 if self.genotypes is None else len(self.genotypes)
        return Size(len(self.genes), len(self.regulators), points, self.experiment.is_time_series, markers)

    @cached_property
    def slot(self) -> np.ndarray:
        return Candidates(self.genes, self.regulators).slot

    def without_times(self) -> "Dataset":
        return replace(self, experiment=self.experiment.without_times())

    def candidates(self, target: int) -> np.ndarray:
        """A mask over the regulators. A gene is a candidate for itself only in a time series."""
        return (self.regulators != target) | self.experiment.is_time_series

    def prior_of(self, target: int) -> np.ndarray:
        """The prior, or the base rate if there is none."""
        prior, count = self.knowledge.prior, len(self.regulators)
        return prior.of(target) if prior else np.full(count, base_rate(count))
