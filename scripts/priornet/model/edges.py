"""What an engine finds: candidate edges, and the keys that rank them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from priornet.model.dataset import Dataset
from priornet.model.ranking import DECIMALS, OfRows, best_few, by_size

MOST_PAIRS_LISTED = 2_000_000
BEST_PER_TARGET = 200
RANK_KEYS = ("probability", "strength", "prior", "correlation")
"""Most decisive first. `strength` ranks where probabilities are absent or tie; `correlation` is absolute."""


@dataclass(frozen=True)
class Edges:
    columns: dict[str, np.ndarray]
    """`regulator` and `target` as gene numbers, some RANK_KEYS, and `selected` if the method has a cut."""
    summary: dict[str, Any] = field(default_factory=dict)
    """Figures about the whole run, for the log and the report."""
    diagnostics: dict[str, Any] = field(default_factory=dict)
    """Arrays for plots."""


def rank_keys(columns: dict[str, np.ndarray]) -> list[np.ndarray]:
    return [columns[key] for key in RANK_KEYS if key in columns]


def reaches(probability: np.ndarray, threshold: float) -> np.ndarray:
    """Whether each edge is selected. A forbidden one never is."""
    return (probability.round(DECIMALS) >= threshold) & (probability > 0)


def target_edges(
    data: Dataset, target: int, candidates: np.ndarray, correlate: OfRows | None = None, **columns: np.ndarray
) -> Edges:
    """One target's share of the edge table, from columns that have an entry for every regulator.

    `correlate` gives the correlations of some regulators, so that those of the unlisted are not computed.
    """
    if "probability" in columns:
        columns["probability"] = columns["probability"].round(DECIMALS)
    getters: dict[str, OfRows] = {name: values.take for name, values in columns.items()}
    if correlate:
        getters["correlation"] = by_size(correlate)
    listed = np.flatnonzero(candidates)
    pairs = len(data.regulators) * (len(data.genes) - (not data.experiment.is_time_series))
    if pairs > MOST_PAIRS_LISTED:
        best = best_few(listed, [getters[key] for key in RANK_KEYS if key in getters], BEST_PER_TARGET)
        listed = np.union1d(best, listed[columns["selected"][listed]] if "selected" in columns else best)
    pair = {
        "regulator": data.regulators[listed].astype(np.int32),
        "target": np.full(len(listed), target, np.int32),
    }
    return Edges(pair | {name: get(listed) for name, get in getters.items()})


def join(parts: list[Edges]) -> Edges:
    """The parts' summaries are counts, and add up."""
    columns = {name: np.concatenate([part.columns[name] for part in parts]) for name in parts[0].columns}
    return Edges(
        columns, dict(sum((Counter(part.summary) for part in parts if part.summary), Counter[str]()))
    )
