"""An h5ad file or an AnnData object: its matrix X, left sparse, with obs and var."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from priornet.reading.entry import Entry
from priornet.reading.table import Table, text_column
from priornet.reading.table_files import ending, frame_table
from priornet.reading.tenx import read_10x
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples
from priornet.runtime.limits import check_cells, check_shape

if TYPE_CHECKING:
    import pandas as pd

ROWS_AT_ONCE = 1000
ROWS_SAMPLED = 100


@dataclass(frozen=True)
class Annotated:
    entry: Entry
    matrix: Any  # (obs, var): a CSR array for single cells, and else dense
    obs: "pd.DataFrame"
    var: Table
    genes: list[str]

    @property
    def source(self) -> str:
        return self.entry.source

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
        table = frame_table(pd.DataFrame(values.T.astype(float), self.genes, self.names), Entry("expression"))
        return Table(Entry("expression", self.entry.path), ["gene", *table.header[1:]], table.columns)


def open_annotated(entry: Entry, content: Any, audit: Audit) -> Annotated:
    if entry.path is None:
        layer = _layer(entry, content.X is not None, list(content.layers), audit)
        matrix = content.X if layer is None else content.layers[layer]
        return _annotated(entry, matrix, content.obs, content.var)
    try:
        if ending(entry.path) == ".h5ad":
            return _read(entry, audit)
        return _annotated(entry, *read_10x(entry, audit))
    except InputError:
        raise
    except (OSError, KeyError, ValueError, EOFError) as error:
        raise InputError(
            f"{entry.path} is damaged, or is no h5ad or 10x file ({error}). Check that it is whole."
        ) from None


def _layer(entry: Entry, has_x: bool, layers: list[str], audit: Audit) -> str | None:
    """None for X."""
    fitting = [entry.says["layer"]] if "layer" in entry.says else [None] if has_x else layers
    if len(fitting) != 1 or fitting[0] not in (None, *layers):
        remedy = layers and f"Name one of its layers, {examples(layers)}: {entry.line(layer=layers[0])}"
        wanted = entry.says.get("layer", "X")
        raise InputError(f"{entry.source} has no values in {wanted}. {remedy or 'Put them in X'}.")
    audit.note(f"{entry.source}: read the matrix {fitting[0] or 'X'}, with var as genes and obs as samples.")
    return fitting[0]


def _read(entry: Entry, audit: Audit) -> Annotated:
    """Other layers, `raw` and embeddings can be several times the size of X, and stay on disk."""
    import anndata
    import h5py

    with h5py.File(entry.source) as file:
        if "encoding-type" not in file.attrs and "X" in file:  # from before anndata 0.8
            whole = anndata.read_h5ad(entry.source)
            return replace(open_annotated(replace(entry, path=None), whole, audit), entry=entry)
        obs, var = anndata.io.read_elem(file["obs"]), anndata.io.read_elem(file["var"])
        has_x = (
            "X" in file and file["X"].attrs.get("encoding-type") != "null"
        )  # as anndata 0.12.0 writes none
        layer = _layer(entry, has_x, list(file.get("layers", ())), audit)
        matrix = file["X"] if layer is None else file["layers"][layer]
        matrix = anndata.io.sparse_dataset(matrix) if isinstance(matrix, h5py.Group) else matrix
        return _annotated(entry, matrix, obs, var)


def _annotated(entry: Entry, matrix: Any, obs: "pd.DataFrame", var: "pd.DataFrame") -> Annotated:
    source = entry.source
    if not len(obs) or not len(var):
        raise InputError(f"{source} has no cells or no genes.")
    check_cells(source, len(obs))
    if hasattr(matrix, "to_memory"):
        matrix = matrix.to_memory()
    if sparse.issparse(matrix):
        matrix = sparse.csr_array(matrix)
    elif np.mean(np.asarray(matrix[:: max(len(obs) // ROWS_SAMPLED, 1)]) == 0) > 0.5:
        starts = range(0, len(obs), ROWS_AT_ONCE)
        blocks = (np.asarray(matrix[start : start + ROWS_AT_ONCE]) for start in starts)
        matrix = sparse.vstack(
            [sparse.csr_array(block.astype(np.result_type(block, np.float32))) for block in blocks]
        )
    else:
        check_shape(source, len(var), len(obs))
        matrix = np.asarray(matrix)
    return Annotated(entry, matrix, obs, text_table(var, entry), [str(name).strip() for name in var.index])


def text_table(frame: "pd.DataFrame", entry: Entry) -> Table:
    columns = [text_column(cells.astype(str).mask(cells.isna(), "")) for _, cells in frame.items()]
    return Table(entry, list(map(str, frame.columns)), columns)
