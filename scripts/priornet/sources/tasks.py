"""The tables of a real task of the benchmark, and its folds of target genes."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from priornet.runtime.seeds import generator
from priornet.sources.formats import gene_rows
from priornet.sources.tables import FOLDS


@dataclass(frozen=True)
class RealTask:
    expression: pd.DataFrame
    """genes x samples, on a log scale."""
    regulators: list[str]
    reference: pd.DataFrame
    prior: pd.DataFrame | None = None
    """Evidence of another kind. Without it, a fold's prior is the reference's edges to the other folds."""
    block: int = 1
    """This many genes of consecutive ids share a fold, so that no gene is given away by its neighbours."""

    def table(self, part: str, fold: int | None = None) -> pd.DataFrame:
        """A fold's reference has the edges to that fold's genes; without a fold it has all."""
        if part == "expression":
            return gene_rows(self.expression)
        if part == "regulators":
            return pd.DataFrame({"regulator": self.regulators})
        if part == "prior" and self.prior is not None:
            return self._judgeable(self.prior)
        edges = self._judgeable(self.reference)
        if fold is None:
            return edges
        held_out = edges["target"].map(gene_folds(self.expression.index, self.block)) == fold
        return edges[held_out if part == "reference" else ~held_out]

    def _judgeable(self, edges: pd.DataFrame) -> pd.DataFrame:
        inside = edges["regulator"].isin(self.regulators) & edges["target"].isin(self.expression.index)
        return edges[inside & (edges["regulator"] != edges["target"])]


def gene_folds(genes: pd.Index, block: int) -> pd.Series:
    """Each gene's fold, from 1. No run's seed moves them, so that all runs and tools share them."""
    ordered = genes.sort_values()
    blocks = pd.RangeIndex(len(ordered)) // block
    return pd.Series(generator(0, "folds").permutation(blocks[-1] + 1)[blocks] % FOLDS + 1, ordered)


def task_table(build: Callable[..., RealTask]) -> Callable[..., pd.DataFrame]:
    """Turns a reader of a whole task into one of a table: it takes the task's files, a part and a fold."""

    def read(*arguments: Path | str | int | None) -> pd.DataFrame:
        *files, part, fold = arguments
        assert isinstance(part, str) and isinstance(fold, int | None)
        return build(*files).table(part, fold)

    return read
