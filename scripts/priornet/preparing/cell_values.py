"""A sparse matrix of cells on a log scale, cut down to the genes worth modelling, a block of cells at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from priornet.model.request import Duplicates, Scale
from priornet.preparing.expressed import (
    FEWEST_EXPRESSING,
    LEAST,
    check_enough,
    excess_variance,
    set_aside,
    variable_genes,
)
from priornet.preparing.repeats import report_repeats
from priornet.preparing.scale import check_scale, size_factors
from priornet.reading.h5ad import ROWS_AT_ONCE, Annotated
from priornet.recognising.gene_rows import check_gene_names
from priornet.runtime.audit import Audit

EXPRESSING_SHARE = 0.005
"""Of the cells: low enough to keep the markers of a type that makes up one in a hundred."""


@dataclass(frozen=True)
class CellValues:
    source: str
    matrix: sparse.csr_array
    """As stored, and never changed: it may be the caller's."""
    rows: np.ndarray  # the cells in use
    genes: list[str]
    to_genes: sparse.csr_array  # (stored columns, genes): sorts, selects, and merges repeats
    divisors: np.ndarray | None = None  # (cells,), or None if the values are logs already

    @classmethod
    def of(cls, annotated: Annotated, rows: np.ndarray, duplicates: Duplicates, audit: Audit) -> "CellValues":
        source, width = annotated.source, len(annotated.genes)
        names, columns = check_gene_names(annotated.genes, np.arange(width), source, audit)
        report_repeats(names, duplicates, "gene", source, audit)
        genes, gene, copies = np.unique(np.array(names, object), return_inverse=True, return_counts=True)
        shares = np.ones(len(names)) if duplicates == "sum" else 1 / copies[gene]
        to_genes = sparse.csr_array((shares, (columns, gene)), (width, len(genes)))
        return cls(source, annotated.matrix, rows, list(genes), to_genes)

    def blocks(self) -> Iterator[sparse.csr_array]:
        for start in range(0, len(self.rows), ROWS_AT_ONCE):
            cells = slice(start, start + ROWS_AT_ONCE)
            block = self.matrix[self.rows[cells]].astype(float) @ self.to_genes
            if self.divisors is not None:
                block.data = np.log2(1 + block.data / np.repeat(self.divisors[cells], np.diff(block.indptr)))
            yield block

    def only(self, kept: np.ndarray) -> "CellValues":
        places = np.flatnonzero(kept)
        return replace(self, genes=[self.genes[i] for i in places], to_genes=self.to_genes[:, places])

    def stacked(self, dtype: type) -> sparse.csr_array:
        parts = []
        for block in self.blocks():
            block.sort_indices()
            indices, starts = block.indices.astype(np.int32), block.indptr.astype(np.int32)
            parts.append(sparse.csr_array((block.data.astype(dtype), indices, starts), block.shape))
        return sparse.vstack(parts, format="csr")


def on_log_scale(
    raw: CellValues, names: list[str], scale: Scale | None, audit: Audit
) -> tuple[CellValues, float]:
    """Also the median of the cells' totals."""
    low, high, whole, sums, seen = 0.0, 0.0, True, [], np.zeros(len(raw.genes))
    for block in raw.blocks():
        low, high = min(low, block.data.min(initial=0)), max(high, block.data.max(initial=0))
        whole = whole and bool((block.data % 1 == 0).all())
        sums.append(block.sum(axis=1))
        seen += np.bincount(block.indices[block.data > 0], minlength=len(seen))
    check_scale(raw.source, low, high, whole, scale, audit)
    totals, divisors = np.concatenate(sums), None
    if scale == "linear":
        divisors = np.ones(len(totals))
    elif scale == "counts":
        complete = raw.only(seen == len(totals)).stacked(float).toarray().T
        divisors = size_factors(raw.source, names, totals, complete, len(seen))
    return replace(raw, divisors=divisors), float(np.median(totals))


def worthwhile_genes(
    cells: CellValues,
    scale: Scale | None,
    least: float,
    most: int,
    regulators: Callable[[list[str]], np.ndarray],
    audit: Audit,
) -> tuple[CellValues, list[str]]:
    """The `most` most variable of the expressed genes, with the regulators; and the names of all expressed ones."""
    count, genes = len(cells.rows), np.array(cells.genes, object)
    floor = np.log2(1 + least) if scale in LEAST else least
    seen, sums, squares = np.zeros((3, len(genes)))
    for block in cells.blocks():
        seen += np.bincount(block.indices[np.abs(block.data) >= floor], minlength=len(genes))
        sums += np.bincount(block.indices, block.data, len(genes))
        squares += np.bincount(block.indices, block.data**2, len(genes))
    needed = max(min(FEWEST_EXPRESSING, count // 2), round(EXPRESSING_SHARE * count)) if least else 0
    kept = seen >= needed
    reason = f"they are seen in fewer than {needed} cells (the setting `min_expression`)"
    check_enough(cells.source, kept, reason)
    set_aside(cells.source, genes[~kept], reason, audit)
    means, expressed = sums[kept] / count, list(genes[kept])
    excess = excess_variance(means, squares[kept] / count - means**2)
    kept[kept.copy()] = variable_genes(cells.source, expressed, excess, most, regulators, audit)
    return cells.only(kept), expressed
