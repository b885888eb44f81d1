"""Which rows of an expression table are genes."""

import re

import numpy as np

from priornet.model.sheet import is_numeric
from priornet.recognising.vocabulary import DATE, SHEET_ROW, SUMMARY_ROW
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples


def check_gene_names(
    names: list[str], values: np.ndarray, source: str, audit: Audit
) -> tuple[list[str], np.ndarray]:
    if unusable := [i for i, name in enumerate(names) if not name or re.search(r"[\x00-\x1f]", name)]:
        raise InputError(
            f"{source}: gene number {examples(i + 1 for i in unusable)} has no name, or a tab or line break "
            "in it. Name it or remove it."
        )
    if is_numeric(names) and 2 * sum("." in name for name in names) > len(names):
        raise InputError(f"{source}: its genes would be {examples(names)}. Add a first column of gene names.")
    if described := [name for name in names if SHEET_ROW.fullmatch(name.casefold())]:
        raise InputError(
            f"{source}: {examples(described)} is no gene. Move it to a column of the sample sheet."
        )
    if dates := [name for name in names if DATE.fullmatch(name.casefold())]:
        audit.warn(
            f"{source}: these gene names look like dates made by a spreadsheet, and are kept as they are: "
            f"{examples(dates, 50)}. Restore them from the original data."
        )
    summary = np.array([bool(SUMMARY_ROW.fullmatch(name.casefold())) for name in names])
    if summary.any():
        audit.warn(f"{source}: skipped the summary rows {examples(np.array(names)[summary])}.")
        return [name for name, skip in zip(names, summary, strict=True) if not skip], values[~summary]
    return names, values
