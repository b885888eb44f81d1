"""From a sample sheet and the config to the design of the samples."""

import numpy as np

from priornet.model.design import SampleDesign
from priornet.model.request import Request
from priornet.model.sheet import Sheet, one_spelling
from priornet.recognising.comparisons import Comparisons, warn_of_slips
from priornet.recognising.covariates import read_covariates
from priornet.recognising.units import read_units
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError


def read_design(
    sheet: Sheet,
    request: Request,
    comparisons: Comparisons,
    arms: list[str],
    cells: np.ndarray | None,
    audit: Audit,
) -> SampleDesign:
    """`arms` are headings. `cells` has the number in each sample, and is None for bulk."""
    units, unit_heading = read_units(sheet, request.unit, cells is not None)
    covariates = read_covariates(sheet, request.covariates, audit)
    for name, contrast in comparisons.contrasts.items():
        if contrast.column in covariates and request.covariates is not None:
            raise InputError(
                f"The contrast '{name}' compares '{contrast.column}', so it cannot be among the `covariates`."
            )
    covariates = {heading: one for heading, one in covariates.items() if heading not in comparisons.compared}
    labels = {
        heading: np.array(one_spelling(sheet.columns[heading]))
        for heading in sorted({*arms, *comparisons.headings} & sheet.columns.keys())
        if heading in comparisons.headings or heading not in (unit_heading, *covariates)
    }
    if comparisons.groups in labels:
        labels[comparisons.groups] = np.array(comparisons.groups_of(sheet))
    for heading, column in labels.items():
        warn_of_slips(column.tolist(), heading, sheet.source, audit)
    design = SampleDesign(
        units=units,
        sizes=np.ones(len(sheet.samples)) if cells is None else cells,
        are_cells=cells is not None,
        unit_heading=unit_heading,
        arms=labels,
        groups_heading=comparisons.groups,
        times=sheet.times,
        covariates=covariates,
        covariates_named=request.covariates is not None,
        contrasts=comparisons.contrasts,
    )
    if units is not None and unit_heading:
        audit.note(
            f"{sheet.source}: the independent units are the {units.max() + 1} labels of '{unit_heading}'."
        )
    elif units is None:
        audit.note(
            f"{sheet.source}: the samples are taken for single cells, and no column names their donors, so drivers "
            "get no q-values. Name that column as `unit`; or, if each sample is independent, write `unit: sample`."
        )
    return design
