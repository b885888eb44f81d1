"""Samples that resemble each other: near copies, and the many overlapping patterns of a compendium."""

import numpy as np

from priornet.design.innovations import INFLATION_BY_REGULATION, Innovations
from priornet.model.experiment import Experiment
from priornet.model.vectors import evenly, standardise

NEAR_COPY, MOST_COPIES = 0.8, 5
"""Samples that correlate this well are one sample measured again; a larger group of them is a batch."""
SAMPLES_COMPARED = 500
POWERS = (0.25, 0.5, 0.75, 1.0)
MOST_PATTERNS = 1000


def copies_per_sample(profiles: np.ndarray, experiment: Experiment) -> float:
    """How many rows count as one, from some genes' profiles."""
    rows = standardise(Innovations.of(profiles, experiment).new.T)[0]
    copies = (evenly(rows, SAMPLES_COMPARED) @ rows.T > NEAR_COPY).sum(axis=1).clip(min=1)
    return 1 / float(np.where(copies > MOST_COPIES, 1, 1 / copies).mean())


def whitened(
    levels: np.ndarray, sample: np.ndarray, experiment: Experiment, lost: int, copies: float
) -> np.ndarray:
    """With their strong patterns shrunk toward the median one, by the lowest power that ends the inflation.

    This is generalised least squares, with the samples' covariance learned from the genes. It is for steady
    states, since it mixes the samples.
    """
    profiles = standardise(levels)[0]
    if min(profiles.shape) > MOST_PATTERNS:
        profiles = evenly(profiles, MOST_PATTERNS)
    _, sizes, patterns = np.linalg.svd(profiles, full_matrices=False)
    strong = int(min(len(profiles), profiles.shape[1] / copies - lost) / 2)
    sizes, patterns = sizes[:strong] / sizes[strong], patterns[:strong]

    def shrunk(values: np.ndarray, power: float) -> np.ndarray:
        return values - values @ patterns.T * (1 - sizes**-power) @ patterns

    sufficient = (
        p
        for p in POWERS
        if Innovations.of(shrunk(levels[sample], p), experiment).inflation(lost)
        <= INFLATION_BY_REGULATION * copies
    )
    return shrunk(levels, next(sufficient, POWERS[-1]))
