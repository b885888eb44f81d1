"""What the user wants compared: groups of samples, and contrasts between two conditions."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import product
from typing import Any

import numpy as np

from priornet.model.contrast import Contrast
from priornet.model.sheet import Sheet, as_floats, is_numeric, one_spelling
from priornet.runtime.audit import Audit
from priornet.runtime.errors import InputError, examples

NO_GROUP = "unassigned"
NOT_STATED = ("", "NA", "N/A", "#N/A", "NaN", "nan", "<NA>")
"""Matched as typed: among labels, `none` may be a treatment and `Na` a salt."""
MOST_LABELS_COMPARED, NEARLY = 100, 0.85
YAML_TRUTHS = {"True": ("true", "yes", "on"), "False": ("false", "no", "off")}
"""YAML reads these words as truth values, and forgets how they were typed."""


@dataclass(frozen=True)
class Comparisons:
    groups: str | None
    """The heading of the column."""
    contrasts: dict[str, Contrast]

    @property
    def compared(self) -> list[str]:
        contrasts = [
            one for contrast in self.contrasts.values() for one in (contrast, contrast.between) if one
        ]
        return [contrast.column for contrast in contrasts]

    @property
    def headings(self) -> list[str]:
        named = [
            self.groups,
            *(heading for contrast in self.contrasts.values() for heading in contrast.headings),
        ]
        return [heading for heading in dict.fromkeys(named) if heading is not None]

    def groups_of(self, sheet: Sheet) -> list[str] | None:
        if self.groups is None:
            return None
        return [NO_GROUP if label in NOT_STATED else label for label in sheet.columns[self.groups]]


def read_comparisons(
    sheet: Sheet, groups: str | None, contrasts: Mapping[str, Mapping[str, Any]], audit: Audit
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
            sheet, contrast = _read_contrast(sheet, wanted, name, audit)
            _check_contrast(sheet, contrast, name)
            found[name] = contrast
    return sheet, Comparisons(heading, found)


def _read_contrast(
    sheet: Sheet, wanted: Mapping[str, Any], name: str, audit: Audit
) -> tuple[Sheet, Contrast]:
    within, between = wanted.get("within") or {}, None
    column, *others = (sheet.heading(one, f"The contrast '{name}'") for one in (wanted["column"], *within))
    for heading in (column, *others):
        sheet = _respelled(sheet, heading, audit)
    case, control = (_label(sheet, column, str(wanted[arm]), name) for arm in ("case", "control"))
    if case == control:
        raise InputError(f"The contrast '{name}' compares '{case}' with itself. Name two labels.")
    if wanted.get("between"):
        sheet, between = _read_contrast(sheet, wanted["between"], name, audit)
    labels = {
        one: _label(sheet, one, str(typed), name) for one, typed in zip(others, within.values(), strict=True)
    }
    return sheet, Contrast(column, case, control, labels, between)


def _check_contrast(sheet: Sheet, contrast: Contrast, name: str) -> None:
    headings = contrast.headings
    if len(set(headings)) < len(headings):
        raise InputError(f"The contrast '{name}' uses one column twice. `within` and `between` need others.")
    present = set(zip(*(sheet.columns[heading] for heading in headings), strict=True))
    labels = [[contrast.case, contrast.control], *([label] for label in contrast.within.values())]
    labels += [[contrast.between.case, contrast.between.control]] if contrast.between else []
    if absent := [" and ".join(one) for one in product(*labels) if one not in present]:
        raise InputError(
            f"The contrast '{name}' needs samples that are {examples(absent)}; {sheet.source} has none."
        )


def warn_of_slips(labels: list[str], heading: str, source: str, audit: Audit) -> None:
    """Labels that differ only in punctuation, or a lone one that is nearly another. CD4+ and CD4- are no slip."""
    counts = Counter(labels)
    keys = {label: re.sub(r"[^\w+-]|_|(?<=\w)-(?=\w)", "", label.casefold()) for label in counts}
    for label in sorted(counts) if len(counts) <= MOST_LABELS_COMPARED else ():
        key = keys[label]
        alike = [
            other
            for other in sorted(counts)
            if (counts[other], label) > (counts[label], other)
            and re.findall(r"[\d.]*\d|[+-]", label) == re.findall(r"[\d.]*\d|[+-]", other)
            and (key == keys[other] or (counts[label] == 1 < counts[other] and _is_nearly(key, keys[other])))
        ]
        if alike:
            audit.warn(
                f"{source}: in '{heading}', {label!r} is a label of its own, in {counts[label]} of the samples. "
                f"If {alike[0]!r} was meant, correct it."
            )


def _is_nearly(label: str, other: str) -> bool:
    return (len(other) > 2 and other in label) or bool(get_close_matches(label, [other], 1, NEARLY))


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
