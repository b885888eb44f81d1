"""Cells that are alike, or close in pseudotime, pooled into samples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from priornet.model.sheet import Sheet, as_floats, is_numeric
from priornet.model.vectors import evenly
from priornet.preparing.expressed import excess_variance

MOST_POOLS = 1000
"""More samples than this slow every method and add little."""
GENES_COMPARED, CELLS_SAMPLED, COMPONENTS = 1000, 5000, 30
"""Cells are compared on principal components, learned from a sample of cells and the genes that vary most."""
FEWEST_BINS, MOST_BINS, CELLS_PER_BIN = 3, 50, 15
"""A bin's mean needs some cells to rise above the zeros, and a trajectory seldom has finer detail than this."""


def strata_of(columns: Sequence[Sequence[object]]) -> np.ndarray:
    """A number for each cell, shared by those that agree in every column."""
    rows = list(zip(*columns, strict=True))
    number = {row: i for i, row in enumerate(sorted(set(rows)))}
    return np.array([number[row] for row in rows])


def binned_times(pseudotime: np.ndarray, courses: int) -> np.ndarray:
    """Each cell's time becomes the median of its bin. Bins hold equally many cells, and all arms share them."""
    count = min(len(pseudotime) // CELLS_PER_BIN, MOST_POOLS) // courses
    edges = np.quantile(pseudotime, np.linspace(0, 1, np.clip(count, FEWEST_BINS, MOST_BINS) + 1)[1:-1])
    bins, times = np.searchsorted(edges, pseudotime), np.empty(len(pseudotime))
    for one in np.unique(bins):
        times[bins == one] = np.median(pseudotime[bins == one])
    return times.round(9)


def similar_pools(values: sparse.csr_array, strata: np.ndarray) -> np.ndarray:
    """Each cell's pool. Pools are of about one size, and none reaches across strata."""
    sizes = np.bincount(strata)
    shares = 1 + (sizes - 1) * max(MOST_POOLS - len(sizes), 0) // len(strata)
    with threadpool_limits(1):  # threads would change the order of sums, and so which side a cell falls on
        places = _components(values)
        parts = [
            part
            for stratum, share in enumerate(shares)
            for part in _halved(np.flatnonzero(strata == stratum), places, share)
        ]
    pools = np.empty(len(strata), int)
    for number, part in enumerate(parts):
        pools[part] = number
    return pools


def _components(values: sparse.csr_array) -> np.ndarray:
    sample = values[evenly(np.arange(values.shape[0]), CELLS_SAMPLED)].astype(float)
    means = sample.mean(axis=0)
    excess = excess_variance(means, sample.power(2).mean(axis=0) - means**2)
    genes = np.argsort(-excess, kind="stable")[:GENES_COMPARED]
    centred = sample[:, genes].toarray() - means[genes]
    axes = np.zeros((values.shape[1], min(COMPONENTS, len(genes))), np.float32)
    axes[genes] = np.linalg.eigh(centred.T @ centred)[1][:, -COMPONENTS:]
    return values @ axes


def _halved(cells: np.ndarray, places: np.ndarray, pools: int) -> list[np.ndarray]:
    """Cut again and again across the direction in which the cells differ most."""
    if pools == 1:
        return [cells]
    centred = places[cells] - places[cells].mean(axis=0)
    ordered = cells[np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1], kind="stable")]
    left = pools // 2
    cut = len(cells) * left // pools
    return _halved(ordered[:cut], places, left) + _halved(ordered[cut:], places, pools - left)


def pool_means(values: sparse.csr_array, pools: np.ndarray) -> np.ndarray:
    """(genes, pools)."""
    order, sizes = np.argsort(pools, kind="stable"), np.bincount(pools)
    members = np.split(order, np.cumsum(sizes)[:-1])
    return np.column_stack([values[cells].astype(float).sum(axis=0) for cells in members]) / sizes


def pool_sheet(sheet: Sheet, pools: np.ndarray) -> Sheet:
    """A column keeps the label that a pool's cells share, or their mean. One of mixed labels is left out."""
    first, sizes = np.unique(pools, return_index=True)[1], np.bincount(pools)
    pooled, columns = sheet.take(first.tolist()), {}
    for heading, cells in sheet.columns.items():
        labels = np.array(cells, object)
        if (labels == labels[first][pools]).all():
            columns[heading] = pooled.columns[heading]
        elif is_numeric(cells):
            columns[heading] = [f"{mean:.9g}" for mean in np.bincount(pools, as_floats(cells)) / sizes]
    names = [f"pool-{number + 1:0{len(str(len(first)))}}" for number in range(len(first))]
    return replace(pooled, samples=names, columns=columns)
