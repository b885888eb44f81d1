"""Rankings and signatures as the tables that are written and returned."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from priornet.activity.calls import Ranking
from priornet.activity.comparisons import Comparison
from priornet.activity.drivers import Drivers
from priornet.activity.targets import Targets, specificity

CARRIED, MOST_TARGETS = 0.9, 50
"""A regulator's targets are listed until they carry this share of its score."""
ABOUT_REGULATOR = ["rank", "targets", "explained_by", "explained_by_symbol", "expressed"]
COLUMNS = {
    "regulators": ["regulator", "symbol", "score", "q_value", "targets", *ABOUT_REGULATOR[2:]],
    "contrasts": ["contrast", "time", "regulator", "symbol", "effect", "q_value", "group", *ABOUT_REGULATOR],
    "groups": ["group", "regulator", "symbol", "activity", "effect", "q_value", *ABOUT_REGULATOR],
    "signatures": ["contrast", "time", "group", "gene", "symbol", "log_fold_change", "statistic", "q_value"],
    "driver_targets": [
        *("contrast", "time", "group", "regulator", "symbol", "target", "target_symbol", "sign"),
        *("log_fold_change", "statistic", "share", "sources"),
    ],
}
Columns = dict[str, np.ndarray]


@dataclass(frozen=True)
class Tables:
    targets: Targets
    genes: np.ndarray
    symbols: np.ndarray

    def regulators(self, drivers: Drivers) -> pd.DataFrame:
        own = {"score": drivers.scores, "q_value": drivers.q_values, "targets": drivers.targets}
        return pd.DataFrame(self._rows(drivers.order, drivers.explained_by, own))[COLUMNS["regulators"]]

    def contrasts(self, rankings: list[Ranking]) -> pd.DataFrame:
        return _stacked("contrasts", ((one.comparison, self._ranked(one, one.order)) for one in rankings))

    def groups(self, rankings: list[Ranking], means: np.ndarray) -> pd.DataFrame:
        """A group's markers come first: its rises by rank, then its falls in reverse."""
        parts = []
        for ranking, activity in zip(rankings, means.T, strict=False):  # a lone group is not compared
            rises = ranking.effects[ranking.order] > 0
            order = np.append(ranking.order[rises], ranking.order[~rises][::-1])
            parts.append((ranking.comparison, self._ranked(ranking, order) | {"activity": activity[order]}))
        return _stacked("groups", parts)

    def signatures(self, comparisons: list[Comparison], shown: np.ndarray) -> pd.DataFrame:
        def of(comparison: Comparison) -> Columns:
            signature = comparison.signature
            rows = np.flatnonzero(shown & ~np.isnan(signature.statistics))
            return {
                "gene": self.genes[rows],
                "symbol": self.symbols[rows],
                "log_fold_change": signature.changes[rows],
                "statistic": signature.statistics[rows],
                "q_value": np.full(len(rows), np.nan)
                if signature.q_values is None
                else signature.q_values[rows],
            }

        return _stacked("signatures", ((one, of(one)) for one in comparisons))

    def driver_targets(self, rankings: list[Ranking]) -> pd.DataFrame:
        weights = sparse.csr_array(self.targets.weights.T * specificity(self.targets.weights))

        def of(ranking: Ranking) -> Columns:
            signature, leading = ranking.comparison.signature, ranking.leading
            edges = weights[leading].tocoo()
            parts = (
                edges.data
                * ranking.scores.responses[edges.col]
                * np.sign(ranking.effects[leading])[edges.row]
            )
            kept = np.lexsort([-parts, edges.row])
            kept = kept[parts[kept] > 0]
            row = edges.row[kept]
            shares, first = parts[kept] / np.bincount(row, parts[kept])[row], np.searchsorted(row, row)
            before = np.cumsum(shares) - shares
            shown = (before - before[first] < CARRIED) & (np.arange(len(row)) - first < MOST_TARGETS)
            regulators, genes = leading[row[shown]], edges.col[kept[shown]]
            return {
                "regulator": self.targets.names[regulators],
                "symbol": self.targets.symbols[regulators],
                "target": self.genes[genes],
                "target_symbol": self.symbols[genes],
                "sign": np.sign(edges.data[kept[shown]]).astype(int),
                "log_fold_change": signature.changes[genes],
                "statistic": signature.statistics[genes],
                "share": shares[shown],
                "sources": self.targets.sources_of(regulators, genes),
            }

        return _stacked("driver_targets", ((one.comparison, of(one)) for one in rankings))

    def _ranked(self, ranking: Ranking, order: np.ndarray) -> Columns:
        own = {
            "effect": ranking.effects,
            "q_value": ranking.q_values,
            "rank": np.argsort(ranking.order) + 1,
            "targets": ranking.targets,
        }
        return self._rows(order, ranking.explained_by, own)

    def _rows(self, order: np.ndarray, explained_by: np.ndarray, own: Columns) -> Columns:
        targets = self.targets
        columns = own | {
            "regulator": targets.names,
            "symbol": targets.symbols,
            "explained_by": np.where(explained_by >= 0, targets.names[explained_by], np.nan),
            "explained_by_symbol": np.where(explained_by >= 0, targets.symbols[explained_by], np.nan),
            "expressed": targets.expressed,
        }
        return {name: values[order] for name, values in columns.items()}


def _stacked(table: str, parts: Iterable[tuple[Comparison, Columns]]) -> pd.DataFrame:
    """An empty label is NaN, as when the file is read."""
    parts = list(parts)
    if not parts:
        return pd.DataFrame(columns=COLUMNS[table])
    lengths = [len(columns["symbol"]) for _, columns in parts]
    joined = {name: np.concatenate([columns[name] for _, columns in parts]) for name in parts[0][1]}
    labels = {
        "contrast": np.array([one.contrast for one, _ in parts], object),
        "time": np.array([one.time for one, _ in parts]),
        "group": np.array([np.nan if one.group is None else one.group for one, _ in parts], object),
    }
    joined |= {name: np.repeat(values, lengths) for name, values in labels.items()}
    # With the type stated, pandas does not search millions of names for dates.
    return pd.DataFrame(
        {name: pd.Series(joined[name], dtype=joined[name].dtype, copy=False) for name in COLUMNS[table]},
        copy=False,
    )
