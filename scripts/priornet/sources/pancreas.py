"""A stand-in for Gao & Wang's pancreas arrays: cells of Bastidas-Ponce et al. 2019, along pseudotime."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from priornet.sources.formats import gene_rows, reading
from priornet.sources.interactions import listed_pairs

FACTORS = """Pdx1 Neurog3 Neurod1 Pax4 Pax6 Nkx2-2 Nkx6-1 Isl1 Hnf1a Hnf1b Hnf4a Foxa1 Foxa2 Onecut1 Hes1 Mnx1
Ptf1a Arx Mafa Mafb Sox9"""
GENES, BINS = 36, 25


def _fields(pairs: Any) -> dict[str, Any]:
    """R keeps an object's slots as a linked list. rdata parses a Seurat object, but cannot convert it."""
    fields = {}
    while pairs.tag is not None:
        fields[(pairs.tag.referenced_object or pairs.tag).value.value.decode()] = pairs.value[0]
        pairs = pairs.value[1]
    return fields


def _strings(vector: Any) -> list[str]:
    return [item.value.decode() for item in vector.value]


def expression(path: Path, trrust: Path) -> pd.DataFrame:
    """Mean normalised expression in equally full bins, for the known factors and their commonest targets."""
    import rdata

    with reading(path, "a Seurat object with pseudotime"):
        seurat = _fields(_fields(rdata.parser.parse_file(path).object)["pancreas_sub"].attributes)
        matrix = _fields(_fields(seurat["assays"].value[0].attributes)["data"].attributes)
        columns = _strings(_fields(seurat["meta.data"].attributes)["names"])
        pseudotime = seurat["meta.data"].value[columns.index("Lineage1")].value
    values = sparse.csc_array(
        tuple(np.asarray(matrix[key].value) for key in "xip"), tuple(matrix["Dim"].value)
    )
    cells = np.argsort(pseudotime, kind="stable")[: np.isfinite(pseudotime).sum()]
    means = {
        f"bin{i + 1:02d}": values[:, part].mean(axis=1) for i, part in enumerate(np.array_split(cells, BINS))
    }
    binned = pd.DataFrame(means, _strings(matrix["Dimnames"].value[0]))
    binned = binned[binned.nunique(axis=1) > 1]

    factors = binned.index.intersection(FACTORS.split())
    edges = listed_pairs(trrust, "\t", 1)
    targets = edges["target"][
        edges["regulator"].isin(factors) & edges["target"].isin(binned.index.difference(factors))
    ]
    commonest = targets.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    return gene_rows(binned.loc[[*factors, *commonest[: GENES - len(factors)]]])
