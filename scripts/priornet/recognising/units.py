"""The independent units of an experiment, and whether its samples are single cells."""

import re

import numpy as np

from priornet.model.factors import levels
from priornet.model.sheet import Sheet, one_spelling
from priornet.reading.table import MISSING, header_key
from priornet.recognising.vocabulary import BARCODE, CELL, OF_CELLS, REPLICATE, UNITS
from priornet.runtime.errors import InputError, examples

FEWEST_CELLS = 30
"""Fewer samples than this are taken for cells only if their names or headings say so."""
GENES_WITH_DROPOUTS = 0.9
"""In cells nearly every gene is sometimes missed. In bulk samples, those that are well expressed never are."""


def are_cells(sheet: Sheet, values: np.ndarray) -> bool:
    """`values` are (genes, samples). Scaling moves a gene's zeros, but they stay tied as its lowest value."""
    if re.fullmatch(CELL, header_key(sheet.roles.get("sample", ""))):
        return True
    if len(sheet.samples) < FEWEST_CELLS:
        return False
    if all(map(BARCODE.search, sheet.samples)) or any(
        re.fullmatch(OF_CELLS, header_key(h)) for h in sheet.columns
    ):
        return True
    return bool(np.mean((values == values.min(axis=1, keepdims=True)).sum(axis=1) > 1) >= GENES_WITH_DROPOUTS)


def unit_headings(sheet: Sheet) -> list[str]:
    """The columns that may name a sample's unit, the likeliest first. One label throughout says nothing."""
    keys = {heading: header_key(heading) for heading in sorted(sheet.columns)}
    fitting = [heading for pattern in UNITS for heading, key in keys.items() if re.fullmatch(pattern, key)]
    if "series" in sheet.roles:
        fitting.append(sheet.roles["series"])
    fitting += [heading for heading, key in keys.items() if re.fullmatch(REPLICATE, key)]
    return [one for one in dict.fromkeys(fitting) if len(set(sheet.columns.get(one, ()))) > 1]


def read_units(sheet: Sheet, named: str | None, of_cells: bool) -> tuple[np.ndarray | None, str | None]:
    """Each sample's unit, and the heading of their column."""
    each = np.arange(len(sheet.samples))
    if named is not None:
        describing = map(header_key, sheet.columns)
        if header_key(named) in {"sample", header_key(sheet.roles.get("sample", ""))}.difference(describing):
            return each, None
        heading = sheet.heading(named, "`unit`")
        if blank := [
            one for one, cell in zip(sheet.samples, sheet.columns[heading], strict=True) if not cell
        ]:
            raise InputError(
                f"{sheet.source}: samples {examples(blank)} have no '{heading}'. Fill in every row."
            )
        return levels(one_spelling(sheet.columns[heading])), heading
    for heading in unit_headings(sheet):
        labels = one_spelling(sheet.columns[heading])
        if len(set(labels)) == len(labels) and (of_cells or header_key(heading).startswith("sample")):
            continue  # another name for the sample or cell itself
        # A sample without a label is a unit by itself, but cells without one may all have one origin.
        alone = np.array([label.casefold() in MISSING and not of_cells for label in labels])
        return levels(labels, np.where(alone, each, -1)), heading
    return None if of_cells else each, None
