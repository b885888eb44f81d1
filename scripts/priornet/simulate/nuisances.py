"""What real data hold besides regulation, and the data sets in which there is nothing else to find.

A nuisance takes a study on the log scale and returns a new one with the same network. Its size is in standard
deviations of each gene, so it suits any simulator. Counts come last, since they leave the log scale.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from priornet.simulate.dynamics import autoregressive_series
from priornet.simulate.networks import random_network
from priornet.simulate.study import Study

Nuisance = Callable[[Study, np.random.Generator], Study]

FACTOR_MEMORY = 0.8
"""The correlation of a hidden factor between successive times: growth or stress outlasts one sampling step."""
CURVE_WAVES = 3
"""A smooth curve turns at most twice, as a response to one stimulus does."""


def batches(study: Study, rng: np.random.Generator, size: float = 1.5, named: bool = True) -> Study:
    """Two batches, between which each gene shifts by its own amount. A series stays within one batch."""
    sheet = study.sheet()
    units = pd.factorize(sheet["series" if "series" in sheet else "sample"])[0]
    second = units > units.max() / 2
    shifted = _plus(study, np.outer(rng.normal(0, size, len(study.expression)), second))
    if not named:
        return shifted
    return replace(shifted, samples=sheet.assign(batch=np.where(second, "B", "A")))


def hidden_factors(study: Study, rng: np.random.Generator, count: int = 1, size: float = 1.0) -> Study:
    """Unmeasured causes that move all genes, each gene by its own amount. `size` is that of all together."""
    genes, samples = study.expression.shape
    factors = rng.normal(size=(samples, count))
    sheet = study.sheet()
    if "time" in sheet:
        series = sheet["series"].to_numpy()
        for later in np.flatnonzero(series[1:] == series[:-1]) + 1:
            factors[later] = (
                FACTOR_MEMORY * factors[later - 1] + (1 - FACTOR_MEMORY**2) ** 0.5 * factors[later]
            )
    return _plus(study, rng.normal(0, size / count**0.5, (genes, count)) @ factors.T)


def noisy_sample(study: Study, rng: np.random.Generator, times: float = 8.0) -> Study:
    """One sample that scatters `times` as widely as the others, as a failed array or library does."""
    genes, samples = study.expression.shape
    noise = np.zeros((genes, samples))
    noise[:, rng.integers(samples)] = rng.normal(0, (times**2 - 1) ** 0.5, genes)
    return _plus(study, noise)


def heavy_tails(study: Study, rng: np.random.Generator, freedom: float = 1.5, size: float = 1.0) -> Study:
    """Measurement noise from Student's t: mostly small, and now and then far outside the gene's range."""
    return _plus(study, size * rng.standard_t(freedom, study.expression.shape))


def repeated_samples(study: Study, rng: np.random.Generator, copies: int = 3, noise: float = 0.2) -> Study:
    """Each sample measured several times, under names that do not say so. A copied series is a new series."""
    sheet = study.sheet()
    labels = [column for column in ("sample", "series") if column in sheet]
    sheets = [
        sheet.assign(**{column: sheet[column] + f"m{copy + 1}" for column in labels})
        for copy in range(copies)
    ]
    sheet = pd.concat(sheets, ignore_index=True)
    expression = pd.concat([study.expression] * copies, axis=1).set_axis(list(sheet["sample"]), axis=1)
    copied = replace(study, expression=expression, samples=None if study.samples is None else sheet)
    return _plus(copied, rng.normal(0, noise, expression.shape))


def smooth_curves(study: Study, rng: np.random.Generator, size: float = 1.0) -> Study:
    """Each gene follows a curve of its own over time, the same in every series."""
    if study.samples is None or "time" not in study.samples:
        raise ValueError("Smooth curves need a time series.")
    times = study.samples["time"].to_numpy(float)
    phase = np.pi * (times - times.min()) / np.ptp(times)
    waves = np.cos(np.outer(np.arange(1, CURVE_WAVES + 1), phase))
    curves = rng.normal(size=(len(study.expression), CURVE_WAVES)) @ waves
    return _plus(study, size * curves / curves.std(axis=1, keepdims=True))


def unfiltered_counts(study: Study, rng: np.random.Generator, rare: float = 0.6) -> Study:
    """Bulk read counts, in which a share `rare` of the genes is seen in only about two samples."""
    genes, samples = study.expression.shape
    means = np.where(rng.random(genes) < rare, 2 / samples, 2 ** rng.uniform(5, 11, genes))
    return _counted(study, rng, means, depth_spread=0.2)


def single_cell_counts(study: Study, rng: np.random.Generator, median: float = 0.5) -> Study:
    """Counts of which most are 0, in cells whose depth varies about tenfold. `median` is a gene's mean count."""
    return _counted(study, rng, rng.lognormal(np.log(median), 1.2, len(study.expression)), depth_spread=0.6)


def _counted(study: Study, rng: np.random.Generator, means: np.ndarray, depth_spread: float) -> Study:
    """One standard deviation of a gene's level doubles its reads."""
    levels = study.expression.to_numpy()
    relative = 2 ** ((levels - levels.mean(axis=1, keepdims=True)) / levels.std(axis=1, keepdims=True))
    depth = rng.lognormal(0, depth_spread, levels.shape[1])
    reads = rng.poisson(relative / relative.mean(axis=1, keepdims=True) * np.outer(means, depth))
    counts = pd.DataFrame(reads, study.expression.index, study.expression.columns)
    return replace(study, expression=counts, scale="counts")


def _plus(study: Study, shifts: np.ndarray) -> Study:
    spread = study.expression.to_numpy().std(axis=1, keepdims=True)
    return replace(study, expression=study.expression + spread * shifts)


def _dominant_curves(study: Study, rng: np.random.Generator) -> Study:
    """Curves five times the noise, as those of the genes that a time course is filtered down to."""
    return smooth_curves(study, rng, size=5.0)


@dataclass(frozen=True)
class NullCase:
    nuisance: Nuisance
    samples: int
    """Before the nuisance, which may add copies."""
    regulators: int = 30
    one_series: bool = False


NULL_CASES = {
    "batches": NullCase(batches, 100),
    "hidden-factor": NullCase(hidden_factors, 100),
    "noisy-sample": NullCase(noisy_sample, 30),
    "heavy-tails": NullCase(heavy_tails, 30),
    "repeated-samples": NullCase(repeated_samples, 10),
    "unfiltered-counts": NullCase(unfiltered_counts, 24),
    "single-cells": NullCase(single_cell_counts, 300),
    # Among more regulators, several fit each curve, and none stands out.
    "smooth-curves": NullCase(_dominant_curves, 12, regulators=10, one_series=True),
}


def null_study(name: str, rng: np.random.Generator, genes: int = 500, regulators: int | None = None) -> Study:
    """Independent noise with one nuisance on it, so that every edge found is false."""
    case = NULL_CASES[name]
    levels = rng.normal(size=(case.samples, genes))
    if case.one_series:
        levels = levels[None]
    return case.nuisance(Study.of(levels, np.zeros((regulators or case.regulators, genes))), rng)


def confounded_series(
    rng: np.random.Generator, genes: int = 1000, regulators: int = 100, series: int = 97, size: float = 2.0
) -> Study:
    """A network under four hidden factors. Six times a series give the 485 transitions of Yeung et al. 2011."""
    weights = random_network(genes, regulators, rng)
    return hidden_factors(Study.of(autoregressive_series(weights, series, 6, rng), weights), rng, 4, size)


SIMULATIONS: dict[str, Callable[[np.random.Generator], Study]] = {
    "four-hidden-factors": confounded_series,
    **{name: partial(null_study, name) for name in NULL_CASES},
}
