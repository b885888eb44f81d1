"""What was measured: the values, and the whole sample sheet."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from priornet.model.cells import Cells
from priornet.model.design import SampleDesign
from priornet.model.knowledge import no_pairs
from priornet.model.sheet import Sheet


@dataclass(frozen=True)
class Membership:
    """A row for each sample of each point, in order of sample. A start that two arms share has two rows."""

    samples: np.ndarray
    points: np.ndarray
    weights: np.ndarray
    """1, or the number of cells in a pool."""

    def means(self, by_sample: np.ndarray) -> np.ndarray:
        """From (rows, samples) to (rows, points)."""
        totals = np.zeros((self.points.max() + 1, len(by_sample)))
        np.add.at(totals, self.points, by_sample.T[self.samples] * self.weights[:, None])
        return totals.T / np.bincount(self.points, self.weights)

    def first_points(self) -> np.ndarray:
        return self.points[np.unique(self.samples, return_index=True)[1]]


@dataclass(frozen=True)
class Experiment:
    """Genes are in order of name. A point is a sample, or the mean of the samples of one series and time.

    Points are in order of series and time, or else of name.
    """

    genes: list[str]
    symbols: list[str]
    values: np.ndarray  # (genes, points), with gaps filled
    observed: np.ndarray  # (genes, points), False where a gap was filled
    series: np.ndarray  # (points,)
    times: np.ndarray | None  # (points,), or None at steady state
    sheet: Sheet
    membership: Membership
    sample_values: np.ndarray  # (genes, samples), with gaps filled
    design: SampleDesign
    measurable: np.ndarray  # (genes,), False where a gene is seen in too few samples to be evidence
    perturbed: np.ndarray = field(default_factory=no_pairs)  # (pairs, 2): gene, point
    cells: Cells | None = None
    """Where the samples are pools of cells."""

    @cached_property
    def point_of_sample(self) -> np.ndarray:
        """For a start that several arms share, that of the first arm."""
        return self.membership.first_points()

    @cached_property
    def regulated(self) -> np.ndarray:
        """(genes, points): where a value was measured, and was not set by a perturbation of that gene."""
        regulated = self.observed.copy()
        regulated[tuple(self.perturbed.T)] = False
        return regulated

    @property
    def is_time_series(self) -> bool:
        return self.times is not None

    @cached_property
    def rows(self) -> tuple[np.ndarray, np.ndarray]:
        """For each regression row, the point that holds its regulators and the one that holds its target."""
        return regression_rows(self.series, self.times)

    def at_points(self, by_sample: np.ndarray) -> np.ndarray:
        """From (rows, samples) to (rows, points)."""
        return self.membership.means(by_sample)

    def without_times(self) -> "Experiment":
        """For methods that count the samples of a time course as independent."""
        return replace(self, times=None)


def regression_rows(series: np.ndarray, times: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    if times is None:
        return np.arange(len(series)), np.arange(len(series))
    earlier = np.flatnonzero(series[1:] == series[:-1])
    return earlier, earlier + 1
