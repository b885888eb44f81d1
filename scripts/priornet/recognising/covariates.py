"""The sheet's columns to adjust for, as numbers."""

from collections.abc import Sequence

import numpy as np

from priornet.model.covariates import Covariates
from priornet.model.sheet import Sheet
from priornet.reading.table import MISSING, Table, header_key, text_column
from priornet.recognising.vocabulary import BATCH
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

FEWEST_PER_LABEL = 2
"""Whole numbers that each recur this often on average are labels, such as donors 1 to 6, and no quantity."""
FEWEST_LEFT = 3
"""Independent samples that the covariates must leave: a correlation needs three."""


def read_covariates(sheet: Sheet, wanted: Sequence[str] | None, audit: Audit) -> Covariates:
    none = np.empty((0, len(sheet.samples)))
    if wanted is not None:
        return Covariates(_adjustment(sheet, wanted, audit) if wanted else none, named=True)
    if BATCH in map(header_key, sheet.columns):
        try:
            return Covariates(_adjustment(sheet, [BATCH], audit), named=False)
        except InputError as error:
            audit.warn(f"The batches are not adjusted for. {error}")
    return Covariates(none, named=False)


def _adjustment(sheet: Sheet, wanted: Sequence[str], audit: Audit) -> np.ndarray:
    headings = [sheet.heading(name, "`covariates`") for name in wanted]
    values = np.vstack([_as_numbers(sheet, heading, audit) for heading in headings])
    taken = np.linalg.matrix_rank(np.vstack([values, np.ones(len(sheet.samples))])) - 1
    if len(sheet.samples) - taken < FEWEST_LEFT:
        raise InputError(
            f"{sheet.source}: {examples(headings)} tell nearly all {len(sheet.samples)} samples apart, so "
            "adjusting for them would leave nothing. Name fewer `covariates`."
        )
    return values


def _as_numbers(sheet: Sheet, heading: str, audit: Audit) -> np.ndarray:
    cells = sheet.columns[heading]
    numbers, bad = Table(sheet.entry, [heading], [text_column(cells)]).numbers([0])
    # Among words, "none" is a label like any other.
    gaps = [cell.casefold() in MISSING and (cell.casefold() != "none" or not bad.any()) for cell in cells]
    if any(gaps):
        raise InputError(
            f"{sheet.source}: samples {examples(np.array(sheet.samples)[gaps])} have no '{heading}'. "
            "Fill in every row, or leave the column out of `covariates`."
        )
    labels, codes = np.unique(np.char.lower(cells) if bad.any() else numbers[:, 0], return_inverse=True)
    recurring = not bad.any() and (numbers % 1 == 0).all() and len(cells) >= FEWEST_PER_LABEL * len(labels)
    if bad.any() or recurring or header_key(heading) == BATCH:
        audit.note(f"{sheet.source}: '{heading}' is a covariate with {len(labels)} groups.")
        return (codes == np.arange(1, len(labels))[:, None]).astype(float)
    audit.note(f"{sheet.source}: '{heading}' is a covariate, read as a quantity.")
    return (numbers.T - numbers.mean()) / numbers.std() if len(labels) > 1 else 0 * numbers.T
