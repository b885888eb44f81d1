"""Which way an h5ad file or AnnData object is read: as single cells, or as any other table."""

from dataclasses import replace

import numpy as np

from priornet.loading.expression import read_expression
from priornet.model.request import Request
from priornet.model.sheet import Sheet
from priornet.preparing.expressed import FindRegulators
from priornet.preparing.measurements import Measurements, read_table
from priornet.preparing.single_cells import read_cells
from priornet.reading.h5ad import Annotated
from priornet.reading.table import Table
from priornet.recognising.annotations import obs_sheet, var_symbols
from priornet.recognising.sample_names import repeated
from priornet.recognising.samples import read_sheet
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples
from priornet.runtime.limits import MOST_SAMPLES


def read_annotated(
    annotated: Annotated, given: Table | None, request: Request, regulators: FindRegulators, audit: Audit
) -> Measurements:
    twice = repeated(annotated.names)
    if twice and request.duplicates == "refuse":
        raise InputError(
            f"{annotated.source} repeats the sample {examples(twice, 20)}. Give each its own name, as "
            "`obs_names_make_unique()` does, or merge them with `duplicates: mean` or `duplicates: sum`."
        )
    if given is not None:
        sheet = read_sheet(given, [annotated.names, annotated.genes], [*request.columns, "pseudotime"], audit)
    else:
        sheet = obs_sheet(annotated, audit)
        if twice:
            sheet = sheet.take(np.unique(sheet.samples, return_index=True)[1].tolist())
    if annotated.is_single_cell or request.pseudotime:
        if not twice and _is_plain(annotated, sheet):
            return read_cells(annotated.as_sparse(), sheet, request, regulators, audit)
        if request.pseudotime or len(annotated.obs) > MOST_SAMPLES:
            raise InputError(
                f"{annotated.source}: to be pooled, cells need to be in obs, with distinct names and no missing "
                "or infinite value in X."
            )
    read = read_expression(annotated.as_table(), sheet, request, len, audit)
    measured = read_table(replace(read, symbols=var_symbols(annotated)), request, regulators, audit)
    return replace(measured, is_single_cell=annotated.is_single_cell)


def _is_plain(annotated: Annotated, sheet: Sheet) -> bool:
    """Only a dense table can have gaps, or its samples in var."""
    stored = annotated.matrix.data if annotated.is_single_cell else annotated.matrix
    samples = set(sheet.samples)
    in_var = len(samples.intersection(annotated.genes)) > len(samples.intersection(annotated.names))
    return bool(np.isfinite(stored.sum(dtype=float))) and not in_var
