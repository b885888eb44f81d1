"""The sheet's columns to adjust for, each as a quantity or as categories."""

import re

import numpy as np

from priornet.model.design import covariate_terms
from priornet.model.factors import levels
from priornet.model.request import Covariates, CovariateType
from priornet.model.sheet import Sheet, one_spelling
from priornet.reading.table import MISSING, Table, header_key, text_column
from priornet.recognising.vocabulary import BATCH, CATEGORY, QUANTITY
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

FEWEST_PER_LABEL = 2
FEWEST_LEFT = 3
"""Independent samples that the covariates must leave: a correlation needs three."""


def read_covariates(sheet: Sheet, wanted: Covariates | None, audit: Audit) -> dict[str, np.ndarray]:
    if wanted is not None:
        return _checked(sheet, wanted, audit)
    if BATCH in map(header_key, sheet.columns):
        try:
            return _checked(sheet, [BATCH], audit)
        except InputError as error:
            audit.warn(f"The batches are not adjusted for. {error}")
    return {}


def _checked(sheet: Sheet, wanted: Covariates, audit: Audit) -> dict[str, np.ndarray]:
    types = wanted if isinstance(wanted, dict) else dict.fromkeys(wanted)
    headings = {sheet.heading(name, "`covariates`"): kind for name, kind in types.items()}
    found = {heading: _typed(sheet, heading, kind, audit) for heading, kind in headings.items()}
    matrix = np.vstack([np.ones(len(sheet.samples)), *map(covariate_terms, found.values())])
    if found and len(sheet.samples) - (np.linalg.matrix_rank(matrix) - 1) < FEWEST_LEFT:
        raise InputError(
            f"{sheet.source}: {examples(headings)} tell nearly all {len(sheet.samples)} samples apart, so "
            "adjusting for them would leave nothing. Name fewer `covariates`."
        )
    return found


def _typed(sheet: Sheet, heading: str, stated: CovariateType | None, audit: Audit) -> np.ndarray:
    cells = sheet.columns[heading]
    numbers, words = (part[:, 0] for part in Table(sheet.entry, [heading], [text_column(cells)]).numbers([0]))
    # Among words, "none" is a label like any other.
    gaps = [cell.casefold() in MISSING and (cell.casefold() != "none" or not words.any()) for cell in cells]
    if any(gaps):
        raise InputError(
            f"{sheet.source}: samples {examples(np.array(sheet.samples)[gaps])} have no '{heading}'. "
            "Fill in every row, or leave the column out of `covariates`."
        )
    if words.any() and (stated == "number" or (not stated and 2 * len(set(numbers[~words])) > len(cells))):
        raise InputError(
            f"{sheet.source}: the covariate '{heading}' has {examples(np.array(cells)[words])} among its numbers. "
            f"Correct these, or write `covariates: {{{heading}: category}}`."
        )
    if stated == "number" or not (stated or words.any() or _number_groups(header_key(heading), numbers)):
        kind, other, values = "read as a quantity", "category", numbers
    else:
        values = levels(one_spelling(cells) if words.any() else numbers)
        kind, other = f"with {values.max() + 1} groups", "number"
    remedy = "" if stated or words.any() else f" If not, write `covariates: {{{heading}: {other}}}`."
    audit.note(f"{sheet.source}: '{heading}' is a covariate {kind}.{remedy}")
    return values


def _number_groups(key: str, numbers: np.ndarray) -> bool:
    """By the heading; or else if the numbers count from 0 or 1 without a gap, and recur."""
    if re.fullmatch(QUANTITY, key):
        return False
    distinct = np.unique(numbers)
    count = distinct[0] in (0, 1) and bool((np.diff(distinct) == 1).all())
    return bool(re.fullmatch(CATEGORY, key)) or (count and len(numbers) >= FEWEST_PER_LABEL * len(distinct))
