"""What was measured: the values, and the whole sample sheet."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from priornet.data.covariates import Covariates
from priornet.data.samples import Sheet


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
    point_of_sample: np.ndarray
    sample_values: np.ndarray  # (genes, samples), with gaps filled
    covariates: Covariates
    measurable: np.ndarray  # (genes,), False where a gene is seen in too few samples to be evidence

    @property
    def is_time_series(self) -> bool:
        return self.times is not None

    @cached_property
    def rows(self) -> tuple[np.ndarray, np.ndarray]:
        """For each regression row, the point that holds its regulators and the one that holds its target."""
        return regression_rows(self.series, self.times)

    def at_points(self, by_sample: np.ndarray) -> np.ndarray:
        """From (rows, samples) to (rows, points)."""
        totals = np.zeros((len(self.series), len(by_sample)))
        np.add.at(totals, self.point_of_sample, by_sample.T)
        return totals.T / np.bincount(self.point_of_sample)

    def without_times(self) -> "Experiment":
        """For methods that count the samples of a time course as independent."""
        return replace(self, times=None)


def regression_rows(series: np.ndarray, times: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    if times is None:
        return np.arange(len(series)), np.arange(len(series))
    earlier = np.flatnonzero(series[1:] == series[:-1])
    return earlier, earlier + 1
