"""Published networks, as edge lists under the names that their sources use."""

import re
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from priornet.sources.formats import edge_list, read_rda, read_text_table, reading
from priornet.sources.gene_names import members

BOUND, NOT_BOUND = 0.001, 0.1


def listed_pairs(path: Path, separator: str, target_column: int) -> pd.DataFrame:
    with reading(path, "an edge list without a header"):
        rows = read_text_table(
            path, sep=separator, header=None, on_bad_lines="skip", encoding_errors="replace"
        )
        rows = rows[(rows[0] != "") & (rows[target_column] != "")]
    return edge_list(rows[0], rows[target_column])


def ypd(path: Path) -> pd.DataFrame:
    """Each member of a complex takes the complex's edges."""
    listed = listed_pairs(path, "\t", 2).to_numpy()
    return edge_list(
        *zip(*(pair for a, b in listed for pair in product(members(a), members(b))), strict=True)
    )


def chip_p_values(path: Path) -> pd.DataFrame:
    """ORFs x TFs."""
    with reading(path, "the ChIP matrix TFmat"):
        matrix = read_rda(path)["TFmat"].to_pandas()
    return matrix.rename(columns=lambda name: re.sub(r".*\((.*)\)", r"\1", name))


def chip_pairs(path: Path, bound: bool) -> pd.DataFrame:
    matrix = chip_p_values(path)
    targets, regulators = np.nonzero((matrix < BOUND if bound else matrix > NOT_BOUND).to_numpy())
    return edge_list(matrix.columns[regulators], matrix.index[targets])


def motif_scores(path: Path) -> pd.DataFrame:
    """regulator, target, score: the pairs in which the target's promoter has the regulator's motif."""
    with reading(path, "a list of regulators, targets and motif scores without a header"):
        rows = read_text_table(path, header=None)
        return pd.DataFrame({"regulator": rows[0], "target": rows[1], "score": rows[2].astype(float)})


def yeast_tfs(listed: Path, ids: Path) -> pd.DataFrame:
    with reading(ids, "a table of DREAM5 ids and ORFs"):
        orfs = read_text_table(ids, index_col=0)["Name"]
    with reading(listed, "a list of DREAM5 ids"):
        return pd.DataFrame({"regulator": orfs[read_text_table(listed, header=None)[0]].to_numpy()})
