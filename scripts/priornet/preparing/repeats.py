"""Genes and samples that a table repeats."""

from collections import defaultdict

import numpy as np

from priornet.model.request import Duplicates
from priornet.recognising.sample_names import repeated
from priornet.runtime.audit import Audit
from priornet.runtime.errors import examples


def report_repeats(names: list[str], how: Duplicates, kind: str, source: str, audit: Audit) -> list[str]:
    twice = repeated(names)
    if twice and how == "refuse":
        audit.problems.append(
            f"{source} repeats the {kind} {examples(twice, 20)}. "
            "Rename or remove the copies, or merge them with `duplicates: mean` or `duplicates: sum`."
        )
    elif twice:
        audit.note(f"{source}: took the {how} of the repeated {kind} {examples(twice, 20)}.")
    return twice


def merge_repeats(
    names: list[str], values: np.ndarray, how: Duplicates, kind: str, source: str, audit: Audit
) -> tuple[list[str], np.ndarray]:
    """Rows in order of their names, so that no result depends on the order in the file."""
    twice = report_repeats(names, how, kind, source, audit)
    rows = defaultdict(list)
    for i, name in enumerate(names):
        rows[name].append(i)
    distinct = sorted(rows)
    merged = values[[rows[name][0] for name in distinct]]
    for name in twice:
        merged[distinct.index(name)] = pool(values[rows[name]], average=how != "sum")
    return distinct, merged


def pool(rows: np.ndarray, average: bool = True) -> np.ndarray:
    """The mean or sum of the values present in each column, whatever the order of the rows."""
    present = (~np.isnan(rows)).sum(axis=0)
    total = np.nansum(np.sort(rows, axis=0), axis=0)
    return np.where(present > 0, total / (np.maximum(present, 1) if average else 1), np.nan)
