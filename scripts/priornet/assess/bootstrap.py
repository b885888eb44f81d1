"""Intervals from resampling regulators, since the edges of one regulator stand or fall together."""

import numpy as np

from priornet.assess.curves import Curve, ratio
from priornet.assess.universe import Judged, Universe

FIGURES = ("tpr", "oe", "average_precision")
INTERVAL_COLUMNS = tuple(f"{figure}_{end}" for figure in FIGURES for end in ("low", "high"))


def intervals(judged: Judged, universe: Universe, draws: int, rng: np.random.Generator) -> dict[str, float]:
    """95% percentile intervals, over the draws in which a figure is defined."""
    pairs, positives = universe.by_regulator()
    present = np.flatnonzero(pairs)
    selected, hits = (
        np.bincount(judged.regulator, mask, len(pairs))
        for mask in (judged.selected, judged.selected & judged.true)
    )
    # Precision matters only where a run of tied scores that holds a true pair ends.
    ends = np.flatnonzero(np.diff(judged.score, append=-np.inf))
    ends = np.unique(ends[np.searchsorted(ends, np.flatnonzero(judged.true))])
    true_ends, true_regulators = np.cumsum(judged.true)[ends] - 1, judged.regulator[judged.true]
    figures = []
    for _ in range(draws if len(present) else 0):
        copies = np.bincount(rng.choice(present, len(present)), minlength=len(pairs))
        true = np.r_[0, np.cumsum(copies[true_regulators])[true_ends], copies @ positives]
        listed = np.r_[0, np.cumsum(copies[judged.regulator])[ends], copies @ pairs]
        curve = Curve(*(counts[np.r_[True, listed[1:] > 0]] for counts in (true, listed - true)))
        precision = ratio(copies @ hits, copies @ selected)
        figures.append([precision, ratio(precision * listed[-1], true[-1]), curve.average_precision()])
    defined = [column[~np.isnan(column)] for column in np.reshape(figures, (-1, len(FIGURES))).T]
    limits = [np.percentile(column, [2.5, 97.5]) if len(column) else np.full(2, np.nan) for column in defined]
    return dict(zip(INTERVAL_COLUMNS, np.ravel(limits).tolist(), strict=True))
