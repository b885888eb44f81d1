"""Cell Ranger's output: a feature-barcode .h5 file, or matrix.mtx with its features and barcodes beside it."""

from pathlib import Path
from typing import Any

import pandas as pd
from scipy import io, sparse

from priornet.reading.entry import Entry
from priornet.reading.formats import companions
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError

GENES = "Gene Expression"
"""The type of feature, beside antibodies, guides and peaks."""


def read_10x(entry: Entry, audit: Audit) -> tuple[Any, pd.DataFrame, pd.DataFrame]:
    """Cells x genes, obs and var."""
    path = Path(entry.source)
    matrix, barcodes, features = _h5(path) if path.suffix.lower() == ".h5" else _mtx(path)
    if matrix.shape != (len(features), len(barcodes)):
        raise InputError(
            f"{path} has {matrix.shape[0]} rows and {matrix.shape[1]} columns, but there are {len(features)} "
            f"features and {len(barcodes)} barcodes. Keep the three files of one run together."
        )
    kept = (features["type"] == GENES).to_numpy() if "type" in features else slice(None)
    var = features[kept].set_index("id")
    audit.note(
        f"{path}: read {len(var):,} genes of its {len(features):,} features, in {len(barcodes):,} cells."
    )
    return sparse.csr_array(matrix.T)[:, kept], pd.DataFrame(index=barcodes), var


def _h5(path: Path) -> tuple[Any, list[str], pd.DataFrame]:
    import h5py

    with h5py.File(path) as file:
        # Before Cell Ranger 3, the one group was named for the genome.
        (group,) = [file["matrix"]] if "matrix" in file else file.values()
        places = {"id": "genes", "symbol": "gene_names"}
        if "features" in group:
            places = {"id": "features/id", "symbol": "features/name", "type": "features/feature_type"}
        features = pd.DataFrame({name: group[place].asstr("utf-8")[:] for name, place in places.items()})
        parts = tuple(group[name][:] for name in ("data", "indices", "indptr"))
        return sparse.csc_array(parts, tuple(group["shape"])), list(group["barcodes"].asstr()[:]), features


def _mtx(path: Path) -> tuple[Any, list[str], pd.DataFrame]:
    if len(beside := companions(path)) != 2:
        raise InputError(
            f"{path} needs its features.tsv (or genes.tsv) and barcodes.tsv beside it, each once."
        )
    features, barcodes = (
        pd.read_csv(one, sep="\t", header=None, dtype=str, na_filter=False) for one in beside
    )
    return io.mmread(path), list(barcodes[0]), features.rename(columns={0: "id", 1: "symbol", 2: "type"})
