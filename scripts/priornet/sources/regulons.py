"""Public lists of transcription factors, and curated networks of their targets."""

from pathlib import Path

import numpy as np
import pandas as pd

from priornet.sources.formats import edge_list, read_rda, read_text_table, reading

GRADES = {"A": 0.5, "B": 0.35, "C": 0.25}
"""Grade A is curated, and gets the strong support of any curated list; each further grade has about half the
odds. D and E rest on one kind of evidence or on prediction alone, and are left out."""
ECOLI_SPELLINGS = {"H-NS": "hns"}
HOUSEKEEPING_SIGMA = "rpod"
"""It starts most transcription, so its 1457 targets are no regulon."""


def name_list(path: Path) -> pd.DataFrame:
    with reading(path, "a list of names, one to a line"):
        return pd.DataFrame({"regulator": read_text_table(path, header=None)[0].str.strip('"')})


def r_name_list(path: Path) -> pd.DataFrame:
    with reading(path, "an R vector of names"):
        (names,) = read_rda(path).values()
        return pd.DataFrame({"regulator": names})


def collectri(path: Path) -> pd.DataFrame:
    with reading(path, "a table of source, target and weight"):
        rows = pd.read_csv(path, keep_default_na=False, dtype={"PMID": str})
        signs = np.sign(rows["weight"].astype(float)).astype(int)
        papers = rows["PMID"].str.count(";") + 1 if "PMID" in rows else 1
        return pd.DataFrame(
            {"regulator": rows["source"], "target": rows["target"], "sign": signs, "papers": papers}
        )


def dorothea(path: Path) -> pd.DataFrame:
    with reading(path, "an R table of tf, confidence, target and mor"):
        (rows,) = read_rda(path).values()
        rows = rows[rows["confidence"].isin(GRADES)]
        return pd.DataFrame(
            {
                "regulator": rows["tf"],
                "target": rows["target"],
                "probability": rows["confidence"].map(GRADES),
                "sign": np.sign(rows["mor"]).astype(int),
            }
        )


def regulondb(path: Path) -> pd.DataFrame:
    """Complexes and metabolites stay, as regulators without a row of expression."""
    with reading(path, "a table of regulator, gene_id and effect"):
        rows = pd.read_csv(path, keep_default_na=False)
        rows = rows[rows["regulator"].str.lower() != HOUSEKEEPING_SIGMA]
        names = rows["regulator"].str.upper().map(ECOLI_SPELLINGS).fillna(rows["regulator"])
        signs = rows["effect"].map({"+": 1, "-": -1}).fillna(0).astype(int)
        return pd.DataFrame({"regulator": names, "target": rows["gene_id"], "sign": signs})


def regulondb_regulators(path: Path) -> pd.DataFrame:
    """A complex is written as flhD;flhC, and each member counts."""
    return regulondb(path)["regulator"].str.split(";").explode().drop_duplicates().to_frame()


def subtiwiki(path: Path) -> pd.DataFrame:
    with reading(path, "a matrix of targets x regulators"):
        return marked_pairs(pd.read_csv(path, sep="\t", index_col=0))


def marked_pairs(matrix: pd.DataFrame) -> pd.DataFrame:
    """From targets x regulators."""
    targets, regulators = np.nonzero(matrix.to_numpy() > 0)
    return edge_list(matrix.columns[regulators], matrix.index[targets])
