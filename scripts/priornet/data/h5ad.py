"""An h5ad file or an AnnData object: its matrix X, left sparse, and its obs as a sample sheet."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from priornet.data.audit import Audit
from priornet.data.limits import check_cells, check_shape
from priornet.data.samples import DONOR, SERIES, TIME, Sheet, one_spelling, parse_times
from priornet.data.table import Table
from priornet.data.table_files import frame_table
from priornet.data.vectors import evenly
from priornet.runtime.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

LIBRARY = ("sample", "sampleid", "samplename", "origident")
"""In obs, these name the specimen that a cell came from."""
ROWS_AT_ONCE = 1000
ROWS_SAMPLED = 100
FEWEST_TIMES = 3
"""With two, a single series would give one transition."""


@dataclass(frozen=True)
class Annotated:
    source: str
    matrix: Any  # (obs, var): a CSR array for single cells, and else dense
    obs: "pd.DataFrame"
    genes: list[str]

    @property
    def is_single_cell(self) -> bool:
        return sparse.issparse(self.matrix)

    @property
    def names(self) -> list[str]:
        return [str(name).strip() for name in self.obs.index]

    def as_sparse(self) -> "Annotated":
        return replace(self, matrix=sparse.csr_array(self.matrix))

    def as_table(self) -> Table:
        import pandas as pd

        check_shape(self.source, len(self.genes), len(self.obs))
        values = self.matrix.toarray() if self.is_single_cell else self.matrix
        table = frame_table(pd.DataFrame(values.T.astype(float), self.genes, self.names), "expression")
        return Table(self.source, ["gene", *table.header[1:]], table.columns)


def open_annotated(source: Any, audit: Audit) -> Annotated:
    if not isinstance(source, str | Path):
        opened = _annotated("expression", source.X, source.obs, source.var)
    else:
        try:
            opened = _read(Path(source))
        except (OSError, KeyError) as error:
            raise InputError(
                f"{source} cannot be read as an h5ad file: {error}. Check that it is whole."
            ) from None
    audit.note(f"{opened.source}: read the matrix X, with var as genes and obs as samples.")
    return opened


def _read(path: Path) -> Annotated:
    """Layers, `raw` and embeddings can be several times the size of X, and stay on disk."""
    import anndata
    import h5py

    with h5py.File(path) as file:
        if "encoding-type" not in file.attrs:  # from before anndata 0.8
            whole = anndata.read_h5ad(path)
            return _annotated(str(path), whole.X, whole.obs, whole.var)
        matrix = file.get("X")
        if isinstance(matrix, h5py.Group):
            matrix = anndata.io.sparse_dataset(matrix)
        return _annotated(
            str(path), matrix, anndata.io.read_elem(file["obs"]), anndata.io.read_elem(file["var"])
        )


def _annotated(source: str, matrix: Any, obs: "pd.DataFrame", var: "pd.DataFrame") -> Annotated:
    if matrix is None or not len(obs) or not len(var):
        raise InputError(f"{source} has no values in X. Put the counts or log values there.")
    check_cells(source, len(obs))
    if hasattr(matrix, "to_memory"):
        matrix = matrix.to_memory()
    if sparse.issparse(matrix):
        matrix = sparse.csr_array(matrix)
    elif np.mean(np.asarray(matrix[evenly(np.arange(len(obs)), ROWS_SAMPLED)]) == 0) > 0.5:
        starts = range(0, len(obs), ROWS_AT_ONCE)
        blocks = (np.asarray(matrix[start : start + ROWS_AT_ONCE]) for start in starts)
        matrix = sparse.vstack(
            [sparse.csr_array(block.astype(np.result_type(block, np.float32))) for block in blocks]
        )
    else:
        check_shape(source, len(var), len(obs))
        matrix = np.asarray(matrix)
    return Annotated(source, matrix, obs, [str(name).strip() for name in var.index])


def obs_sheet(annotated: Annotated, audit: Audit) -> Sheet:
    """Nobody wrote obs for priornet, so a column that cannot be used is passed over with a warning."""
    columns = {
        str(heading): [
            "" if absent else str(cell).strip() for cell, absent in zip(cells, cells.isna(), strict=True)
        ]
        for heading, cells in annotated.obs.items()
    }
    names = annotated.names
    sheet = Sheet(f"{annotated.source} (obs)", names, [""] * len(names), None, columns)
    # Cells are told apart by their donor first, since tests between conditions count donors.
    order = (*SERIES[:2], *DONOR, *SERIES[2:], *LIBRARY) if annotated.is_single_cell else (*SERIES, *DONOR)
    if series := sheet.find(order):
        sheet = replace(sheet, series=one_spelling(columns[series]))
        audit.note(f"{sheet.source}: the column '{series}' names the donor or series.")
    if time := sheet.find(TIME):
        try:
            times = parse_times(columns[time], names, sheet.source)
        except InputError:
            audit.warn(f"{sheet.source}: '{time}' does not hold a time such as 10 or 10 min in every row.")
        else:
            if len(np.unique(times)) >= FEWEST_TIMES:
                return replace(sheet, times=times)
            audit.warn(f"{sheet.source}: '{time}' has under {FEWEST_TIMES} times, so it is not read as time.")
    return sheet
