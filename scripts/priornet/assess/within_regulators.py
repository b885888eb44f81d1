"""How well each regulator's targets are ranked, which knowing its number of targets cannot improve."""

import numpy as np

from priornet.assess.curves import Curve
from priornet.assess.universe import Judged, Universe

FEWEST_TARGETS = 5
"""The AUROC of a regulator with fewer is mostly luck."""


def regulator_auroc(judged: Judged, universe: Universe) -> float:
    """The mean over regulators. An undirected pair counts for both of its genes."""
    owner, true, score = judged.regulator, judged.true, judged.score
    pairs, positives = universe.by_regulator()
    if not universe.directed:
        owner, true, score = np.r_[owner, judged.target], np.tile(true, 2), np.tile(score, 2)
        pairs, positives = universe.by_either_gene()
    order = np.argsort(owner, kind="stable")
    starts = np.searchsorted(owner[order], np.arange(len(pairs) + 1))
    aurocs = []
    for gene in np.flatnonzero((positives >= FEWEST_TARGETS) & (positives < pairs)):
        rows = order[starts[gene] : starts[gene + 1]]
        missed = positives[gene] - true[rows].sum()
        aurocs.append(Curve.of(true[rows], score[rows], missed, pairs[gene] - len(rows) - missed).auroc())
    return float(np.mean(aurocs)) if aurocs else np.nan
