"""The regression rows of bma-adaptive: responses, candidate columns, and the covariates in every model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from priornet.model.dataset import Dataset
from priornet.model.vectors import z_scores

THRESHOLDS = (-1.0, 0.0, 1.0)
"""Where a saturating effect is half way, in standard deviations of its regulator."""


@dataclass(frozen=True)
class Dynamics:
    """What all genes of a time course are taken to share."""

    memory: float = 0.6
    """The share of a gene's level that outlasts the median gap between samples."""
    measurement: float = 0.0
    """The share of the noise that comes from measuring, and so does not carry on."""
    lead: float = 0.0
    """How far into a gap the regulators' levels are taken."""
    even: bool = False
    """Whether to ignore the lengths of the gaps."""
    pulse: float | None = None
    """Until what time each series may push genes from outside."""
    push_odds: float = 1.0
    """Those of a push on one gene in one series."""
    push_size: float = 1.0
    """Its standard deviation, in units of the noise."""


@dataclass(frozen=True)
class Rows:
    data: Dataset
    levels: np.ndarray  # (genes, samples), z-scores
    dynamics: Dynamics

    @cached_property
    def gaps(self) -> np.ndarray:
        earlier, later = self.data.experiment.rows
        if self.data.experiment.times is None or self.dynamics.even:
            return np.ones(len(later))
        gaps = self.data.experiment.times[later] - self.data.experiment.times[earlier]
        return np.round(gaps / np.median(gaps), 9)

    @cached_property
    def gain(self) -> np.ndarray:
        """How much of a steady push shows after each gap."""
        gain = 1 - self.dynamics.memory**self.gaps
        return gain / np.sqrt(np.mean(gain**2))

    @cached_property
    def _noise(self) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
        """The noise's Cholesky factor, as its diagonal and the entries below; and the rows at each depth."""
        earlier, later = self.data.experiment.rows
        share, memory, kept = self.dynamics.measurement, self.dynamics.memory, self.dynamics.memory**self.gaps
        variance = share * (1 + kept**2) / (1 + memory**2) + (1 - share) * (1 - kept**2) / (1 - memory**2)
        follows = np.append(False, earlier[1:] == later[:-1])
        depth = np.arange(len(later)) - np.maximum.accumulate(np.arange(len(later)) * ~follows)
        layers = [np.flatnonzero(depth == level) for level in range(1, depth.max() + 1 if share else 0)]
        diagonal, below = np.sqrt(variance), np.zeros(len(later))
        for rows in layers:
            # A measuring error raises one row's response and the next row's starting level.
            below[rows] = -share * kept[rows] / (1 + memory**2) / diagonal[rows - 1]
            diagonal[rows] = np.sqrt(variance[rows] - below[rows] ** 2)
        return diagonal, below, layers

    @property
    def log_determinant(self) -> float:
        return float(np.log(self._noise[0]).sum())

    def whiten(self, values: np.ndarray) -> np.ndarray:
        """So that the noise is independent from row to row, along the last axis."""
        diagonal, below, layers = self._noise
        white = np.ascontiguousarray((values / diagonal).T)
        for rows in layers:
            white[rows] -= (white[rows - 1].T * (below[rows] / diagonal[rows])).T
        return np.ascontiguousarray(white.T)

    def effects(self, genes: np.ndarray, saturating: bool) -> np.ndarray:
        """(shapes, genes, rows): the linear effect of each gene first."""
        earlier, later = self.data.experiment.rows
        levels, lead = self.levels[genes], self.dynamics.lead
        linear = z_scores((1 - lead) * levels[:, earlier] + lead * levels[:, later])
        curves = [z_scores(np.tanh(2 * (linear - middle))) for middle in THRESHOLDS if saturating]
        return np.array([linear, *curves]) * self.gain

    def pushes(self) -> np.ndarray:
        """(series, rows): a steady push on one series, until the pulse ends."""
        earlier = self.data.experiment.rows[0]
        if self.data.experiment.times is None or self.dynamics.pulse is None:
            return np.empty((0, len(earlier)))
        series = self.data.experiment.series[earlier]
        return (
            (series == np.unique(series)[:, None])
            * (self.data.experiment.times[earlier] < self.dynamics.pulse)
            * self.gain
        )

    def own(self, targets: np.ndarray) -> np.ndarray:
        """(targets, 1 + covariates, rows): the response, then the intercept and the gene's own past."""
        earlier, later = self.data.experiment.rows
        levels = self.levels[targets]
        parts = [levels[:, later], np.broadcast_to(self.gain, (len(targets), len(later)))]
        if self.data.experiment.is_time_series:
            parts.append(levels[:, earlier])
        if np.ptp(self.gaps):
            parts.append(levels[:, earlier] * self.gain)  # lets the gene decay at its own rate
        return np.stack(parts, axis=1)

    def unknowns(self, target: int) -> np.ndarray:
        """(gaps, rows): free covariates that take the target's missing and perturbed values out of the fit."""
        earlier, later = self.data.experiment.rows
        missing = np.flatnonzero(~self.data.experiment.regulated[target])[:, None]
        if self.data.experiment.times is None:
            return (later == missing).astype(float)
        memory = np.clip(np.mean(self.levels[target, earlier] * self.levels[target, later]), 0, 1)
        return (later == missing) - (earlier == missing) * memory**self.gaps
