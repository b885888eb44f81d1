"""How good a built prior is, by evidence that it did not learn from."""

from typing import Any

import numpy as np
import pandas as pd

from priornet.assess.curves import Curve
from priornet.model.vectors import evenly
from priornet.priors.p_link import PLink
from priornet.sources.gene_names import to_ids

MOST_GENES_SURVEYED = 7000


def cross_validated_auroc(training: list[dict[str, Any]]) -> dict[str, float | None]:
    pairs, result = pd.DataFrame(training), dict[str, float | None]()
    for name, column in {"auroc": "held_out", "auroc_tfs_held_out": "tf_held_out"}.items():
        judged = pairs[pairs[column].notna()]
        auroc = Curve.of(judged["edge"].to_numpy(), judged[column].to_numpy()).auroc()
        result[name] = None if np.isnan(auroc) else auroc
    return result


def survey(
    model: PLink, benchmarks: dict[str, tuple[pd.DataFrame, pd.DataFrame | None]]
) -> tuple[pd.Series, dict[str, Curve]]:
    """The number of the organism's gene pairs at each value of p_link, and its curve on each benchmark.

    A benchmark is its edges and its stated negatives; without those, all other pairs of its genes are.
    A large genome is surveyed on evenly spaced genes.
    """
    places = evenly(np.arange(len(model.genes) - 1), MOST_GENES_SURVEYED)
    values, genes = model.between(places, places), model.genes[places]
    upper = ~np.tri(len(places), dtype=bool)

    def mask(pairs: pd.DataFrame) -> np.ndarray:
        rows, columns = (
            genes.get_indexer(to_ids(pairs[end], model.aliases)) for end in ("regulator", "target")
        )
        marked, kept = np.zeros(values.shape, bool), (rows >= 0) & (columns >= 0)
        marked[rows[kept], columns[kept]] = True
        return (marked | marked.T) & upper

    def tally(pairs: np.ndarray) -> pd.Series:
        return pd.Series(values[pairs]).value_counts().sort_index()

    curves = {}
    for name, (edges, negatives) in benchmarks.items():
        true = mask(edges)
        named = true.any(axis=0) | true.any(axis=1)
        false = (np.outer(named, named) & upper if negatives is None else mask(negatives)) & ~true
        counts = pd.concat([tally(true), tally(false)], axis=1).fillna(0).sort_index(ascending=False)
        curves[name] = Curve(*np.vstack([[0, 0], counts.cumsum()]).T)
    return tally(upper), curves
