"""Every method against every reference."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from priornet.assess.bootstrap import intervals
from priornet.assess.contingency import contingency
from priornet.assess.curves import Curve, ratio
from priornet.assess.universe import Judged, Universe
from priornet.network.selection import Network
from priornet.runtime.seeds import generator

COLUMNS = (
    *(
        "method",
        "reference",
        "edges",
        "scored",
        "tp",
        "fp",
        "fn",
        "tpr",
        "misclassified",
        "oe",
        "chi2",
        "p_value",
    ),
    *("average_precision", "auroc", "prevalence", "early_precision", "brier"),
)
CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Assessment:
    row: dict[str, Any]
    curve: Curve
    reliability: np.ndarray | None
    """A row per bin of probability: pairs, their mean probability, the share that is true."""


def assess(
    network: Network, universe: Universe, method: str, reference: str, draws: int = 0, seed: int = 0
) -> Assessment:
    """With `draws`, the row also has bootstrap intervals; every method gets the same draws."""
    judged = universe.judge(network)
    curve = Curve.of(judged.true, judged.score, judged.unlisted_true, judged.unlisted_false)
    pairs, positives = len(universe), len(universe.positives)
    brier = np.nan
    if judged.probability is not None:
        brier = ratio(np.square(judged.probability - judged.true).sum() + judged.unlisted_true, pairs)
    row = {
        "method": method,
        "reference": reference,
        "edges": int(network.columns["selected"].sum()),
        "scored": pairs,
        **contingency(*universe.counts(judged.true[judged.selected])),
        "average_precision": curve.average_precision(),
        "auroc": curve.auroc(),
        "prevalence": ratio(positives, pairs),
        "early_precision": curve.early_precision(),
        "brier": brier,
    }
    if draws:
        row |= intervals(judged, universe, draws, generator(seed, "bootstrap"))
    return Assessment(row, curve.thinned(), _reliability(judged))


def _reliability(judged: Judged) -> np.ndarray | None:
    if judged.probability is None:
        return None
    bins = np.minimum(judged.probability * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    pairs = np.bincount(bins)
    means = [
        np.bincount(bins, values)[pairs > 0] / pairs[pairs > 0]
        for values in (judged.probability, judged.true)
    ]
    return np.column_stack([pairs[pairs > 0], *means])
