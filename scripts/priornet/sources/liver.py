"""Mouse liver around the clock, on normal chow and on a high-fat diet (Quagliarini et al. 2019)."""

from pathlib import Path

import pandas as pd

from priornet.sources.formats import gene_rows, read_rda


def expression(path: Path) -> pd.DataFrame:
    return gene_rows(read_rda(path)["high_fat_diet_rnaseq"].to_pandas())


def samples(path: Path) -> pd.DataFrame:
    """A name such as NC_ZT4_1 is the diet, the hour and the animal."""
    names = expression(path).columns[1:].to_series()
    parts = names.str.split("_", expand=True)
    return pd.DataFrame({"sample": names, "condition": parts[0], "time": parts[1]})
