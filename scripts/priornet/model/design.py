"""The design of the samples: what is independent, what was done, and what is adjusted for."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from priornet.model.contrast import Contrast
from priornet.model.factors import indicators, levels, varies_within


@dataclass(frozen=True)
class SampleDesign:
    """Each array has an entry for every sample. A sample may be a cell, or a pool of cells."""

    units: np.ndarray | None
    """The number of its donor, animal or culture. None for cells whose origin is not known."""
    sizes: np.ndarray
    """1, or the cells in a pool."""
    are_cells: bool = False
    unit_heading: str | None = None
    """None where each sample is a unit, or there are none."""
    arms: dict[str, np.ndarray] = field(default_factory=dict)
    """By heading: the labels that say what was done to a sample, or what it is."""
    groups_heading: str | None = None
    """That of the arm which is the config's `groups`."""
    times: np.ndarray | None = None
    covariates: dict[str, np.ndarray] = field(default_factory=dict)
    """By heading: floats for a quantity, and whole numbers for categories."""
    covariates_named: bool = False
    """False for the default, which the papers' methods do not follow."""
    contrasts: dict[str, Contrast] = field(default_factory=dict)

    @property
    def groups(self) -> np.ndarray | None:
        return None if self.groups_heading is None else self.arms[self.groups_heading]

    @property
    def factors(self) -> list[np.ndarray]:
        """Those that tell some samples apart: time, and the arms."""
        every = [*([] if self.times is None else [self.times]), *self.arms.values()]
        return [factor for factor in every if (factor != factor[0]).any()]

    @cached_property
    def conditions(self) -> np.ndarray:
        """A number that the samples of one time and arm share."""
        return levels(np.zeros(len(self.sizes)), *self.factors)

    @property
    def has_replicates(self) -> bool:
        return bool(self.conditions.max() + 1 < len(self.sizes))

    def samples_in(self, contrast: Contrast) -> np.ndarray:
        """A mask of those that it compares."""
        chosen = np.isin(self.arms[contrast.column], [contrast.case, contrast.control])
        for heading, label in contrast.within.items():
            chosen &= self.arms[heading] == label
        return chosen & self.samples_in(contrast.between) if contrast.between else chosen

    @property
    def labels(self) -> list[tuple[str, float]]:
        """Each sample's arms in words, and its time, which is 0 at steady state."""
        telling = dict.fromkeys(tuple(arm.tolist()) for arm in self.arms.values() if (arm != arm[0]).any())
        arms = [", ".join(labels) for labels in zip(*telling, strict=True)] or [""] * len(self.sizes)
        return list(zip(arms, [0.0] * len(arms) if self.times is None else self.times.tolist(), strict=True))

    @cached_property
    def covariate_matrix(self) -> np.ndarray:
        """(terms, samples)."""
        return np.vstack([np.empty((0, len(self.sizes))), *map(covariate_terms, self.covariates.values())])

    @cached_property
    def adjustment(self) -> np.ndarray:
        """The covariates; and at steady state the units too, where they pair the conditions as a covariate would."""
        if self.units is None or self.times is not None or not pairs(self.units, self.conditions):
            return self.covariate_matrix
        return np.vstack([self.covariate_matrix, covariate_terms(self.units)])


def covariate_terms(values: np.ndarray) -> np.ndarray:
    """A standardised row for a quantity, or a row for each category but the first."""
    if values.dtype.kind == "f":
        return ((values - values.mean()) / (values.std() or 1))[None]
    return indicators(values)[1:]


def pairs(units: np.ndarray, conditions: np.ndarray) -> bool:
    """Whether most samples have one of another condition in their unit. A few such pairs are not worth the rest."""
    return bool(varies_within(units, conditions)[units].mean() > 0.5)
