"""Intervals from resampling regulators, since the edges of one regulator stand or fall together."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from priornet.assess.universe import Judged, Universe

FIGURES = ("tpr", "oe", "average_precision")
INTERVAL_COLUMNS = tuple(f"{figure}_{end}" for figure in FIGURES for end in ("low", "high"))
GAIN_DRAWS = 400
"""Ten draws lie beyond each end of a 95% interval."""
FEWEST_REGULATORS = 5
"""With fewer, all of them favour one of two equal methods more than one time in twenty."""
DRAWS_AT_ONCE = 20
"""Bounds the memory, which is a number for each draw and true pair."""


@dataclass(frozen=True)
class Gain:
    """A method's average precision less that of the prior alone, on the same pairs."""

    baseline: float
    """The average precision of the prior alone."""
    low: float
    high: float
    """The ends of the 95% interval; NaN if too few regulators have a true target."""


def intervals(judged: Judged, universe: Universe, draws: int, rng: np.random.Generator) -> dict[str, float]:
    """95% percentile intervals, over the draws in which a figure is defined."""
    pairs, positives = universe.by_regulator()
    present = np.flatnonzero(pairs)
    copies = _copies(len(present), draws, rng)
    selected, hits = (
        np.bincount(judged.regulator, mask, len(pairs))[present]
        for mask in (judged.selected, judged.selected & judged.true)
    )
    precision = _divide(copies @ hits, copies @ selected)
    enrichment = _divide(precision * (copies @ pairs[present]), copies @ positives[present])
    figures = precision, enrichment, _average_precisions(judged, universe, copies)
    return dict(zip(INTERVAL_COLUMNS, [end for values in figures for end in _limits(values)], strict=True))


def gain(judged: Judged, baseline: Judged, universe: Universe, rng: np.random.Generator) -> Gain:
    """Both rankings get the same draws, so what a regulator's ease adds to both cancels."""
    pairs, positives = universe.by_regulator()
    regulators = int(np.count_nonzero(pairs))
    prior_precision = baseline.curve().average_precision()
    if np.count_nonzero(positives) < FEWEST_REGULATORS:
        return Gain(prior_precision, np.nan, np.nan)
    copies = _copies(regulators, GAIN_DRAWS, rng)
    ours, theirs = (_average_precisions(one, universe, copies) for one in (judged, baseline))
    return Gain(prior_precision, *_limits(ours - theirs))


def _copies(regulators: int, draws: int, rng: np.random.Generator) -> np.ndarray:
    """(draws, regulators): how often each was drawn."""
    drawn = [np.bincount(rng.choice(regulators, regulators), minlength=regulators) for _ in range(draws)]
    return np.array(drawn, float).reshape(draws, regulators)


def _average_precisions(judged: Judged, universe: Universe, copies: np.ndarray) -> np.ndarray:
    """One for each row of `copies`, which has a column for each regulator that has pairs."""
    pairs, positives = universe.by_regulator()
    present = np.flatnonzero(pairs)
    # Precision matters only where a run of tied scores that holds a true pair ends, so the pairs between two
    # such ends are counted once for each regulator, and a draw only weighs those counts.
    ends = np.flatnonzero(np.diff(judged.score, append=-np.inf))
    ends = np.unique(ends[np.searchsorted(ends, np.flatnonzero(judged.true))])
    step = np.searchsorted(ends, np.arange(len(judged.true)))
    regulator = np.searchsorted(present, judged.regulator)

    def counts(kept: np.ndarray) -> sparse.csr_array:
        cells = step[kept], regulator[kept]
        return sparse.csr_array((np.ones(kept.sum()), cells), (len(ends), len(present)))

    listed, true = counts(step < len(ends)), counts(judged.true)
    results = []
    for start in range(0, len(copies), DRAWS_AT_ONCE):
        weights = copies[start : start + DRAWS_AT_ONCE].T
        all_true, all_pairs = positives[present] @ weights, pairs[present] @ weights
        found = true @ weights
        precision = found.cumsum(axis=0) / np.maximum((listed @ weights).cumsum(axis=0), 1)
        unlisted = (all_true - found.sum(axis=0)) * _divide(all_true, all_pairs)
        results.append(_divide((found * precision).sum(axis=0) + unlisted, all_true))
    return np.concatenate(results)


def _divide(numerators: np.ndarray, denominators: np.ndarray) -> np.ndarray:
    return numerators / np.where(denominators == 0, np.nan, denominators)


def _limits(values: np.ndarray) -> list[float]:
    defined = values[~np.isnan(values)]
    return np.percentile(defined, [2.5, 97.5]).tolist() if len(defined) else [np.nan, np.nan]
