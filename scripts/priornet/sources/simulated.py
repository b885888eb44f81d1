"""Published simulations with known networks: SynTReN and DREAM4."""

from pathlib import Path

import pandas as pd

from priornet.sources.formats import edge_list, gene_rows, read_rda, read_text_table, reading
from priornet.sources.interactions import listed_pairs

BACKGROUND = "bgr"


def syntren_expression(path: Path, _network: Path) -> pd.DataFrame:
    with reading(path, "a SynTReN data set"):
        values = read_text_table(path, index_col=0).astype(float)
    return gene_rows(values[~values.index.str.startswith(BACKGROUND)])


def syntren_reference(_values: Path, path: Path) -> pd.DataFrame:
    edges = listed_pairs(path, " ", 2)
    return edges[
        ~(edges["regulator"].str.startswith(BACKGROUND) | edges["target"].str.startswith(BACKGROUND))
    ]


def dream4(path: Path, genes: int, network: int, part: str) -> pd.DataFrame:
    data = read_rda(path)
    if part == "reference":
        edges = data[f"dream4gold{genes}"][network - 1].query("edge == 1")
        return edge_list(edges["reg"], edges["gene"])
    series = data[f"dream4ts{genes}"][network - 1]
    series.index = series["replicate"].astype(str) + "_" + series["time"].astype(str)
    if part == "samples":
        return pd.DataFrame({"sample": series.index, "series": series["replicate"], "time": series["time"]})
    return gene_rows(series.drop(columns=["replicate", "time"]).T)
