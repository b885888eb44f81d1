"""A human network or list of TFs, for another vertebrate."""

from pathlib import Path

import pandas as pd

from priornet.sources import regulons
from priornet.sources.gene_names import read_aliases, to_ids
from priornet.sources.organisms import ORGANISMS
from priornet.sources.orthologues import read_orthologues


def from_human(table: Path, orthologues: Path, human_genes: Path, reader: str, organism: str) -> pd.DataFrame:
    """A duplicated gene gives each copy its edges. Complexes keep their names."""
    rows, aliases = getattr(regulons, reader)(table), read_aliases("human", human_genes)
    copies = read_orthologues(orthologues, organism).groupby("human")["symbol"].unique()
    for end in rows.columns.intersection(["regulator", "target"]):
        is_complex = rows[end].isin(ORGANISMS["human"].complexes)
        rows = rows.assign(**{end: to_ids(rows[end], aliases).map(copies).mask(is_complex, rows[end])})
        rows = rows.explode(end, ignore_index=True).dropna(subset=end).reset_index(drop=True)
    for strength in rows.columns.intersection(["probability", "papers"]):
        rows = rows.sort_values(strength, ascending=False, kind="stable")
    return rows.drop_duplicates(list(rows.columns.intersection(["regulator", "target"])))
