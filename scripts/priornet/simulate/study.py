"""Simulated arrays as the tables that a user would bring."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from priornet.preparing.scale import Scale


@dataclass(frozen=True)
class Study:
    expression: pd.DataFrame
    samples: pd.DataFrame | None
    weights: np.ndarray
    scale: Scale = "log"

    @classmethod
    def of(cls, levels: np.ndarray, weights: np.ndarray, times: np.ndarray | None = None) -> "Study":
        """From (series, times, genes) or (samples, genes)."""
        count = levels.shape[-1]
        genes = pd.Index([f"G{i + 1:0{len(str(count))}d}" for i in range(count)], name="gene")
        if levels.ndim == 2:
            return cls(
                pd.DataFrame(levels.T, genes, [f"S{i + 1:03d}" for i in range(len(levels))]), None, weights
            )
        times = np.arange(levels.shape[1]) if times is None else times
        rows = [(f"C{i + 1}_{time:g}", f"C{i + 1}", time) for i in range(len(levels)) for time in times]
        samples = pd.DataFrame(rows, columns=["sample", "series", "time"])
        return cls(
            pd.DataFrame(levels.reshape(-1, count).T, genes, list(samples["sample"])), samples, weights
        )

    @property
    def regulators(self) -> list[str]:
        return list(self.expression.index[: len(self.weights)])

    def sheet(self) -> pd.DataFrame:
        """`samples`, or a sheet that only names them."""
        return pd.DataFrame({"sample": self.expression.columns}) if self.samples is None else self.samples

    def pairs(self, values: np.ndarray, name: str = "probability") -> pd.DataFrame:
        """An edge list from (regulators, genes)."""
        regulator, target = np.indices(values.shape).reshape(2, -1)
        genes = self.expression.index
        return pd.DataFrame({"regulator": genes[regulator], "target": genes[target], name: values.ravel()})

    def truth(self) -> pd.DataFrame:
        regulator, target = np.nonzero(self.weights)
        return pd.DataFrame(
            {"regulator": self.expression.index[regulator], "target": self.expression.index[target]}
        )


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Many times faster than pandas, which matters for a genome-size prior."""
    delimiter = "," if path.suffix == ".csv" else "\t"
    options = pyarrow.csv.WriteOptions(delimiter=delimiter, quoting_style="none", quoting_header="none")
    pyarrow.csv.write_csv(pa.Table.from_pandas(table, preserve_index=False), path, options)
