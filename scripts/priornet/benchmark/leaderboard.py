"""The runs' assessments as a table of folds, and as one row for each task and method."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

import numpy as np

from priornet.assess.assessment import Assessment
from priornet.assess.comparison import BASELINE
from priornet.assess.curves import ratio
from priornet.benchmark.runs import Run
from priornet.network.selection import Network

Row = dict[str, Any]
LABELS = ("task", "kind", "reference", "method")
FIGURES = (
    *("chance", "average_precision", "regulator_auroc", "prior_average_precision", "ratio_to_prior"),
    *(
        "selected",
        "selected_per_100_genes",
        "stated_precision",
        "seen_precision",
        "signs_stated",
        "signs_right",
    ),
)
WITH_SPREAD = ("average_precision", "regulator_auroc", "ratio_to_prior")
FOLD_COLUMNS = (*LABELS, "fold", *FIGURES, "gain_low", "gain_high")
WHOLE = "whole"


@dataclass(frozen=True)
class Outcome:
    run: Run
    assessments: list[Assessment]
    unjudged: dict[str, Network]
    """By method, for a task that has no reference since it has no edges."""


def fold_rows(outcome: Outcome) -> list[Row]:
    run = outcome.run
    label = {"task": run.task, "kind": run.kind, "fold": run.fold or WHOLE}
    rows = [label | _judged(one) for one in outcome.assessments]
    for row in rows:
        if row["reference"] in run.target_folds:
            whole = next(one["reference"] for one in rows if one["fold"] == WHOLE)
            row |= {"fold": run.target_folds[row["reference"]], "reference": whole}
    for method, network in outcome.unjudged.items():
        regulators, targets = network.selected_pairs().T
        # A gene's own past does predict it, with or without regulation.
        edges = int((regulators != targets).sum())
        counts = {"selected": edges, "selected_per_100_genes": 100 * edges / len(network.genes)}
        rows.append(label | {"reference": "", "method": method} | counts)
    return [{column: row.get(column, np.nan) for column in FOLD_COLUMNS} for row in rows]


def _judged(assessment: Assessment) -> Row:
    row, gain = assessment.row, assessment.gain
    same = ("reference", "method", "average_precision", "regulator_auroc", "stated_precision")
    result = {key: row[key] for key in (*same, "signs_stated", "signs_right")}
    result |= {"chance": row["prevalence"], "selected": row["edges"], "seen_precision": row["tpr"]}
    result["selected_per_100_genes"] = 100 * row["edges"] / len(assessment.universe.is_target)
    if gain is not None:
        result |= {"prior_average_precision": gain.baseline, "gain_low": gain.low, "gain_high": gain.high}
    elif row["method"] == BASELINE:
        result["prior_average_precision"] = row["average_precision"]
    result["ratio_to_prior"] = ratio(row["average_precision"], result.get("prior_average_precision", np.nan))
    return result


def leaderboard(folds: list[Row]) -> list[Row]:
    """A task's figure is that of its whole if it has one, and else the mean of its folds."""
    groups = defaultdict(list)
    for row in folds:
        groups[tuple(row[key] for key in LABELS)].append(row)
    board = []
    for labels, rows in groups.items():
        parts = [row for row in rows if row["fold"] != WHOLE]
        counted = [row for row in rows if row["fold"] == WHOLE] or parts
        line: Row = dict(zip(LABELS, labels, strict=True)) | {"folds": len(parts) or 1}
        for figure in FIGURES:
            values, spread = _defined(counted, figure), _defined(parts, figure)
            line[figure] = fmean(values) if values else np.nan
            if figure in WITH_SPREAD:
                line[f"{figure}_sd"] = stdev(spread) if len(spread) > 1 else np.nan
        # A mean of ratios would follow the fold in which the prior happens to do worst.
        line["ratio_to_prior"] = ratio(line["average_precision"], line["prior_average_precision"])
        board.append(line)
    return board


def _defined(rows: list[Row], figure: str) -> list[float]:
    return [float(row[figure]) for row in rows if not np.isnan(row[figure])]
