"""Yeast expression studies: two compendia for co-expression, the cdc15 series, and Brem's segregants."""

from pathlib import Path

import pandas as pd

from priornet.sources.formats import gene_rows, read_rda, reading
from priornet.sources.gene_names import by_id, read_aliases
from priornet.sources.interactions import yeast_tfs

CELL_CYCLE_TFS = {
    **{"FKH1": "YIL131C", "FKH2": "YNL068C", "NDD1": "YOR372C", "MCM1": "YMR043W", "ACE2": "YLR131C"},
    **{"SWI5": "YDR146C", "MBP1": "YDL056W", "SWI4": "YER111C", "SWI6": "YLR182W"},
}


def compendium(path: Path) -> pd.DataFrame:
    """ORFs x arrays."""
    with reading(path, "a table of genes x arrays"):
        return pd.read_csv(path, sep="\t", index_col=0).astype(float).dropna(axis=1, how="all")


def _cdc15(path: Path) -> pd.DataFrame:
    return compendium(path).filter(regex=r"^cdc15_\d+$")


def cdc15_expression(arrays: Path, gene_list: Path) -> pd.DataFrame:
    """Spellman's 103 known cell-cycle genes, and the nine TFs that drive them."""
    with reading(gene_list, "a workbook that lists genes"):
        genes = {
            *pd.read_excel(gene_list, header=None, engine="calamine")[0].str.strip(),
            *CELL_CYCLE_TFS.values(),
        }
    series = _cdc15(arrays)
    return gene_rows(series[series.index.isin(genes)])


def cdc15_samples(arrays: Path) -> pd.DataFrame:
    names = _cdc15(arrays).columns
    return pd.DataFrame({"sample": names, "series": "cdc15", "time": names.str.removeprefix("cdc15_")})


def _of_segregants(values: pd.DataFrame) -> pd.DataFrame:
    """The file's tables have them in one order, without names."""
    return values.set_axis([f"segregant{i + 1:03d}" for i in range(values.shape[1])], axis=1)


def brem_all_genes(path: Path, gene_info: Path, sgd: Path) -> pd.DataFrame:
    """Under their ORFs. The few names that match no single gene are left out."""
    with reading(path, "the R data set `yeast`"):
        values = read_rda(path)["yeast"]["exp"].to_pandas()
    return gene_rows(by_id(_of_segregants(values), read_aliases("yeast", gene_info, sgd)))


def brem_genotypes(path: Path) -> pd.DataFrame:
    """Which parent's allele each segregant has, as 1 or 2. A marker is named by its chromosome and position."""
    with reading(path, "the R data set `yeast`"):
        cross = read_rda(path)["yeast"]
        names = [f"chr{chromosome}:{base}" for chromosome, base in cross["marker.pos"].astype(int)]
        alleles = pd.DataFrame(cross["marker"].astype(int), names)
    return _of_segregants(alleles).reset_index(names="marker")


def brem_expression(
    path: Path, gene_info: Path, sgd: Path, tf_list: Path, tf_ids: Path, tfs: int = 333, others: int = 2820
) -> pd.DataFrame:
    """A stand-in for Lirnet's 3152 genes: the TFs, and the most variable others."""
    values = brem_all_genes(path, gene_info, sgd).set_index("gene")
    is_tf = values.index.isin(yeast_tfs(tf_list, tf_ids)["regulator"])
    spread = values.var(axis=1)
    return gene_rows(values.loc[[*spread[is_tf].nlargest(tfs).index, *spread[~is_tf].nlargest(others).index]])
