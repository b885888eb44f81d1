"""From a sparse matrix of cells to samples: the cells themselves, or pools of them."""

from dataclasses import replace
from functools import partial

import numpy as np

from priornet.model.cells import Cells
from priornet.model.expression import Expression
from priornet.model.request import Request
from priornet.model.sheet import Sheet, as_floats, is_numeric
from priornet.preparing.cell_values import CellValues, on_log_scale, worthwhile_genes
from priornet.preparing.expressed import FindRegulators, least_level
from priornet.preparing.measurements import Measurements
from priornet.preparing.pools import MOST_BINS, binned_times, pool_means, pool_sheet, similar_pools, strata_of
from priornet.reading.h5ad import Annotated
from priornet.reading.table import header_key
from priornet.recognising.annotations import var_symbols
from priornet.recognising.arms import stated_arms
from priornet.recognising.comparisons import read_comparisons
from priornet.recognising.sample_names import picked_samples
from priornet.recognising.units import unit_headings
from priornet.recognising.vocabulary import BATCH
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples
from priornet.runtime.limits import MOST_UNPOOLED, check_size

GENES_OF_CELLS = 3000
"""The usual number of variable genes in a single-cell analysis."""
ANY_VALUE = float(np.finfo(np.float32).tiny)
MOST_LABELS = 100
"""A numeric covariate with more values than this is a quantity, which a pool averages."""


def read_cells(
    annotated: Annotated, sheet: Sheet, request: Request, regulators: FindRegulators, audit: Audit
) -> Measurements:
    source = annotated.source
    rows = np.array(picked_samples(sheet, annotated.names, range(len(annotated.names)), source, audit)[1])
    pseudotime = _pseudotime(sheet, request.pseudotime, audit)
    order = sorted(range(len(rows)), key=sheet.samples.__getitem__)
    if pseudotime is not None:
        order = [i for i in order if np.isfinite(pseudotime[i])]
        pseudotime = pseudotime[order]
    sheet, comparisons = read_comparisons(sheet.take(order), request.groups, request.contrasts, audit)

    raw = CellValues.of(annotated, rows[order], request.duplicates, audit)
    logs, depth = on_log_scale(raw, sheet.samples, request.scale, audit)
    least = request.min_expression
    if least is None:
        least = max(least_level(request.scale, None, depth), ANY_VALUE)
    most, symbols = request.max_genes or GENES_OF_CELLS, var_symbols(annotated)
    kept, expressed = worthwhile_genes(logs, request.scale, least, most, partial(regulators, symbols), audit)
    arms = stated_arms(sheet, comparisons.headings, request.adjusted_for)
    if pseudotime is None and len(order) <= MOST_UNPOOLED:
        check_size(source, len(kept.genes), len(order))
        expression = Expression(source, kept.genes, sheet, kept.stacked(float).T.toarray(order="C"), symbols)
        return Measurements(expression, raw.genes, expressed, comparisons, arms, is_single_cell=True)

    values = kept.stacked(np.float32)
    apart = [sheet.columns[heading] for heading in _kept_apart(sheet, arms, request)]
    if pseudotime is None:
        times = [0.0] * len(order) if sheet.times is None else sheet.times.tolist()
        pools = similar_pools(values, strata_of([sheet.series, times, *apart]))
    else:
        # Cell types follow each other along a trajectory, and are no arms of it.
        arms = [arm for arm in arms if arm != comparisons.groups and header_key(arm) != "celltype"]
        courses = strata_of([sheet.series, *(sheet.columns[heading] for heading in arms)]).max() + 1
        binned = binned_times(pseudotime, courses)
        sheet, pools = replace(sheet, times=binned), strata_of([sheet.series, binned.tolist(), *apart])
    sizes = np.bincount(pools)
    check_size(source, len(kept.genes), len(sizes))
    audit.note(
        f"{source}: pooled {len(pools):,} cells into {len(sizes)} samples of about {np.median(sizes):.0f}, "
        + ("by likeness" if pseudotime is None else f"in {len(np.unique(binned))} bins of pseudotime")
        + ", never across donors, conditions or groups."
    )
    expression = Expression(source, kept.genes, pool_sheet(sheet, pools), pool_means(values, pools), symbols)
    cells = Cells(values, sheet, pools)
    return Measurements(expression, raw.genes, expressed, comparisons, arms, is_single_cell=True, cells=cells)


def _pseudotime(sheet: Sheet, named: str | None, audit: Audit) -> np.ndarray | None:
    """The column that is named, or is called so; or a time that is too fine to be one of sampling."""
    if named is None and sheet.times is not None:
        return sheet.times if len(np.unique(sheet.times)) > MOST_BINS else None
    if named is None and "pseudotime" not in map(header_key, sheet.columns):
        return None
    heading = sheet.heading(named or "pseudotime", "`pseudotime`")
    # scanpy gives infinity to the cells that the root does not reach.
    cells = ["" if cell.casefold() == "inf" else cell for cell in sheet.columns[heading]]
    if not is_numeric(cells):
        if named is None:
            return None
        raise InputError(
            f"{sheet.source}: the pseudotime '{heading}' has {examples(cells)}. Name a column of numbers."
        )
    pseudotime = as_floats(cells)
    audit.note(f"{sheet.source}: '{heading}' is read as time.")
    if absent := np.isnan(pseudotime).sum():
        audit.warn(f"{sheet.source}: set aside {absent} cells that have no '{heading}'.")
    return pseudotime


def _kept_apart(sheet: Sheet, arms: list[str], request: Request) -> list[str]:
    """The columns in which the cells of a pool must agree."""
    asked = {*map(header_key, request.columns)} - {header_key(request.pseudotime or "")}
    apart = [
        *arms,
        *(one for one in unit_headings(sheet) if len(set(sheet.columns[one])) < len(sheet.samples)),
    ]
    for heading, cells in sheet.columns.items():
        key, labels = header_key(heading), len(set(cells))
        is_label = labels <= MOST_LABELS or not is_numeric(cells)
        if key in (*asked, BATCH) and is_label and labels < len(cells):
            apart.append(heading)
    return apart
