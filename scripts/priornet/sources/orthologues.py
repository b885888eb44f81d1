"""Which genes of another vertebrate are which human genes, by the HGNC's comparison of orthology predictions."""

from pathlib import Path

import pandas as pd

from priornet.runtime.cache import cached
from priornet.runtime.files import sha256_of
from priornet.sources.formats import read_rda, reading
from priornet.sources.organisms import ORGANISMS

ORTHOLOGUES = "orthologues/sysdata.rda"
LEAST_SUPPORT = 0.5
"""Of the number of databases behind either gene's best match. A duplicated gene passes, and a mere relative not."""


def read_orthologues(path: Path, organism: str) -> pd.DataFrame:
    """`human` and `gene` as Entrez ids, with the gene's `symbol` and `ensembl` id. The best pairs are first."""
    rows = genes_with_orthologues(path, organism)
    best = [rows.groupby(end)["support"].transform("max") for end in ("human", "gene")]
    return rows[rows["support"] > LEAST_SUPPORT * pd.concat(best, axis=1).max(axis=1)]


def genes_with_orthologues(path: Path, organism: str) -> pd.DataFrame:
    """The same columns, with the doubtful pairs too."""
    every = cached("orthologues", __name__, sha256_of(path), lambda: _read(path))
    return every[every["taxon"].isin(ORGANISMS[organism].taxa)]


def _read(path: Path) -> pd.DataFrame:
    taxa = [taxon for one in ORGANISMS.values() if one.like_human for taxon in one.taxa]
    with reading(path, "babelgene's table `orthologs_df`"):
        rows = read_rda(path)["orthologs_df"].dropna(subset=["entrez", "human_entrez", "symbol"])
        names = {
            "taxon_id": "taxon",
            "human_entrez": "human",
            "entrez": "gene",
            "symbol": "symbol",
            "ensembl": "ensembl",
        }
        table = rows[list(names)].rename(columns=names).astype("string").fillna("").astype(object)
        table = table.assign(support=rows["support_n"])
    table = table[table["taxon"].isin(taxa)]
    return table.sort_values(["support", "gene", "human"], ascending=[False, True, True], ignore_index=True)
