"""What the user wants compared: groups of samples, and contrasts between two conditions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from priornet.model.contrast import Contrast
from priornet.model.sheet import Sheet, as_floats, is_numeric, one_spelling
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

NO_GROUP = "unassigned"
NOT_STATED = ("", "NA", "N/A", "#N/A", "NaN", "nan", "<NA>")
"""Matched as typed: among labels, `none` may be a treatment and `Na` a salt."""
YAML_TRUTHS = {"True": ("true", "yes", "on"), "False": ("false", "no", "off")}
"""YAML reads these words as truth values, and forgets how they were typed."""


@dataclass(frozen=True)
class Comparisons:
    groups: str | None
    """The heading of the column."""
    contrasts: dict[str, Contrast]

    @property
    def headings(self) -> list[str]:
        named = [self.groups, *(contrast.column for contrast in self.contrasts.values())]
        return [heading for heading in dict.fromkeys(named) if heading is not None]

    def groups_of(self, sheet: Sheet) -> list[str] | None:
        if self.groups is None:
            return None
        return [NO_GROUP if label in NOT_STATED else label for label in sheet.columns[self.groups]]


def read_comparisons(
    sheet: Sheet, groups: str | None, contrasts: Mapping[str, Mapping[str, str]], audit: Audit
) -> tuple[Sheet, Comparisons]:
    """The sheet comes back with one spelling for each label of the columns that are compared."""
    heading, found = None, {}
    if groups is not None:
        with audit.collecting():
            column = sheet.heading(groups, "`groups`")
            sheet = _respelled(sheet, column, audit)
            _check_groups(sheet, column, audit)
            heading = column
    for name, wanted in contrasts.items():
        with audit.collecting():
            column = sheet.heading(wanted["column"], f"The contrast '{name}'")
            sheet = _respelled(sheet, column, audit)
            case, control = (_label(sheet, column, str(wanted[arm]), name) for arm in ("case", "control"))
            if case == control:
                raise InputError(f"The contrast '{name}' compares '{case}' with itself. Name two labels.")
            found[name] = Contrast(column, case, control)
    return sheet, Comparisons(heading, found)


def _respelled(sheet: Sheet, heading: str, audit: Audit) -> Sheet:
    labels = one_spelling(sheet.columns[heading])
    if others := sorted(set(sheet.columns[heading]) - set(labels)):
        audit.note(
            f"{sheet.source}: in '{heading}', {examples(others)} join labels that differ only in case or spacing."
        )
    return replace(sheet, columns=sheet.columns | {heading: labels})


def _check_groups(sheet: Sheet, heading: str, audit: Audit) -> None:
    labels = sheet.columns[heading]
    if len(set(labels)) == len(labels):
        raise InputError(
            f"{sheet.source}: '{heading}' differs for every sample, so it cannot be `groups`. "
            "Name a column of labels, such as the cell type."
        )
    if len(set(labels)) == 1:
        audit.warn(f"{sheet.source}: '{heading}' is '{labels[0]}' throughout, so no groups can be compared.")
    elif blank := sum(label in NOT_STATED for label in labels):
        audit.warn(f"{sheet.source}: {blank} samples have no '{heading}', and form the group '{NO_GROUP}'.")


def _label(sheet: Sheet, heading: str, typed: str, contrast: str) -> str:
    labels = sorted(set(sheet.columns[heading]))
    spellings = YAML_TRUTHS.get(typed, (typed.strip().casefold(),))
    matches = [label for label in labels if label.casefold() in spellings]
    if not matches and is_numeric([typed]):
        matches = [
            label for label in labels if is_numeric([label]) and np.ptp(as_floats([label, typed])) == 0
        ]
    if len(matches) != 1:
        raise InputError(
            f"The contrast '{contrast}': '{typed}' is not one label of the column '{heading}'. "
            f"{sheet.source} has {examples(labels, 30)}."
        )
    return matches[0]
