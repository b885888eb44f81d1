"""The 100 genes of the rapamycin time series that Lo et al. published with their R package."""

from pathlib import Path

import pandas as pd

from priornet.sources.formats import edge_list, gene_rows, read_rda


def expression(path: Path) -> pd.DataFrame:
    return gene_rows(read_rda(path)["timeSeries"].drop(columns=["replicate", "time"]).T)


def samples(path: Path) -> pd.DataFrame:
    series = read_rda(path)["timeSeries"]
    return pd.DataFrame({"sample": series.index, "series": series["replicate"], "time": series["time"]})


def prior(path: Path) -> pd.DataFrame:
    potentials = read_rda(path)["reg.prob"].to_pandas().rename_axis(index="regulator", columns="target")
    return potentials.stack().rename("probability").reset_index()


def known(path: Path) -> pd.DataFrame:
    pairs = read_rda(path)["reg.known"]
    return edge_list(pairs["Regulator"], pairs["TargetGene"])


def reference(path: Path) -> pd.DataFrame:
    pairs = read_rda(path)["referencePairs"]
    return edge_list(pairs["Regulator"], pairs["TargetGene"])
