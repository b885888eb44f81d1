"""E-MTAB-412, the full rapamycin time series, in ArrayExpress's MAGE-TAB files.

The layout follows a third party's account of the files; this reader has not yet met the real ones.
"""

import re
from pathlib import Path

import pandas as pd

from priornet.sources.formats import gene_rows, read_text_table, reading

CHANGING_GENES = 3556
ORF = re.compile(r"Y[A-P][LR]\d{3}[CW](-[A-Z])?|Q\d{4}")


def samples(path: Path) -> pd.DataFrame:
    with reading(path, "an SDRF with Source Name, Array Data File and a time"):
        sdrf = read_text_table(path, quoting=0)
        time = sdrf.filter(regex=r"(?i)^(factor ?value|characteristics) ?\[.*time").iloc[:, 0]
        sheet = pd.DataFrame({"sample": sdrf["Array Data File"], "series": sdrf["Source Name"], "time": time})
    return sheet.drop_duplicates()


def _orfs_of_probes(path: Path) -> dict[str, str]:
    """An ADF has a preamble, then a row per probe set whose second field starts with the ORF."""
    with reading(path, "an array design"):
        rows = (line.replace('"', "").split("\t") for line in path.read_text(encoding="latin-1").splitlines())
        orfs = {row[0]: found[0] for row in rows if len(row) > 1 and (found := ORF.match(row[1]))}
        if not orfs:
            raise ValueError("no row has a yeast ORF in its second column")
    return orfs


def expression(path: Path, design: Path, sdrf: Path) -> pd.DataFrame:
    """Each ORF's median over probe sets, for the genes that change most with time by one-way ANOVA."""
    from scipy.stats import f_oneway

    sheet = samples(sdrf)
    with reading(path, "a MAGE-TAB data matrix with the arrays of the SDRF"):
        values = pd.read_csv(path, sep="\t", index_col=0, skiprows=[1])[sheet["sample"]].astype(float)
        genes = values.groupby(values.index.str.split(":").str[3].map(_orfs_of_probes(design))).median()
        if genes.empty:
            raise ValueError("none of its probe sets is in the array design")
    change = f_oneway(*(genes[arrays] for _, arrays in sheet.groupby("time")["sample"]), axis=1).statistic
    return gene_rows(genes.loc[pd.Series(change, genes.index).nlargest(CHANGING_GENES).index])
