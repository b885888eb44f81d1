"""The benchmark's plots: the leaderboard, calibration on the curated tasks, and the data without regulation."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from priornet.assess.assessment import binned
from priornet.assess.comparison import BASELINE
from priornet.benchmark.leaderboard import Outcome, Row
from priornet.report.curve_plots import draw_calibration
from priornet.report.figures import GREY, line_styles, panels, shared_legend

Styles = dict[str, dict[str, Any]]
MOST_IN_NOISE = 1
"""Selected edges per 100 genes that data without regulation may give."""


def figures(board: list[Row], outcomes: list[Outcome]) -> dict[str, Figure]:
    """Those that the tasks allow. A method has one colour in all of them."""
    if not board:
        return {}
    table = pd.DataFrame(board)
    styles, null = line_styles(table["method"]), table["kind"] == "no-regulation"
    drawn = {}
    if not null.all():
        drawn["leaderboard"] = _leaderboard(table[~null], styles)
    if bins := pooled_reliability([one for one in outcomes if one.run.kind == "curated"]):
        drawn["calibration"] = _calibration(bins, styles)
    if null.any():
        drawn["null_cases"] = _null_cases(table[null], styles)
    return drawn


def _leaderboard(table: pd.DataFrame, styles: Styles) -> Figure:
    groups = list(table.groupby(["task", "reference"], sort=False))
    most = max(len(rows) for _, rows in groups)
    figure, axes = panels(len(groups), width=4, height=0.9 + 0.25 * most)
    for panel, ((task, reference), rows) in zip(axes, groups, strict=True):
        rows = rows.sort_values("average_precision", ascending=False)
        values, spreads = rows["average_precision"].fillna(0), rows["average_precision_sd"]
        colours = ["#444444" if method == BASELINE else styles[method]["color"] for method in rows["method"]]
        panel.barh(rows["method"], values, xerr=spreads, color=colours, error_kw={"linewidth": 0.8})
        ends = values + spreads.fillna(0)
        for place, (value, end) in enumerate(zip(values, ends, strict=True)):
            panel.annotate(f"{value:.3f}", (end, place), (3, 0), textcoords="offset points", va="center")
        panel.axvline(rows["chance"].iloc[0], color=GREY, linewidth=1.2, linestyle=":")
        panel.set(title=f"{task} ({reference})", xlim=(0, 1.2 * ends.max() or 1), ylim=(most - 0.5, -0.5))
    figure.supxlabel("Average precision", fontsize="medium")
    return figure


def pooled_reliability(outcomes: list[Outcome]) -> dict[str, dict[str, np.ndarray]]:
    """By task and method, `Assessment.reliability` over the pairs of all folds."""
    folds: dict[str, dict[str, list[np.ndarray]]] = defaultdict(lambda: defaultdict(list))
    for outcome in outcomes:
        for one in outcome.assessments:
            if one.reliability is not None and one.row["method"] != BASELINE:
                folds[outcome.run.task][one.row["method"]].append(one.reliability)
    return {
        task: {name: binned(*np.vstack(parts).T) for name, parts in methods.items()}
        for task, methods in folds.items()
    }


def _calibration(tasks: dict[str, dict[str, np.ndarray]], styles: Styles) -> Figure:
    figure, axes = panels(len(tasks), width=4, height=4)
    for panel, (task, methods) in zip(axes, tasks.items(), strict=True):
        for method, bins in methods.items():
            draw_calibration(panel, bins, styles[method])
        panel.plot([0, 1], [0, 1], color=GREY, linewidth=0.8, zorder=0)
        panel.set(title=task, xlabel="Probability given", ylabel="Share found among the held-out edges")
    shared_legend(figure)
    return figure


def _null_cases(table: pd.DataFrame, styles: Styles) -> Figure:
    tasks, methods = pd.Index(table["task"].unique()), table["method"].unique()
    figure, (panel,) = panels(1, width=7, height=1.2 + 0.2 * len(table))
    height = 0.8 / len(methods)
    for place, method in enumerate(methods):
        rows = table[table["method"] == method]
        places = tasks.get_indexer(rows["task"]) - 0.4 + (place + 0.5) * height
        counts = rows["selected_per_100_genes"]
        bars = panel.barh(places, counts, height, color=styles[method]["color"], label=method)
        panel.bar_label(bars, fmt="%.1f", padding=3)
    panel.axvline(MOST_IN_NOISE, color=GREY, linewidth=1.2, linestyle=":")
    # Linear up to the limit, so that none and a few are told apart from hundreds.
    panel.set_xscale("symlog", linthresh=MOST_IN_NOISE)
    panel.xaxis.set_major_formatter("{x:g}")
    panel.set_yticks(range(len(tasks)), tasks)
    widest = max(10, 2 * table["selected_per_100_genes"].max())
    panel.set(xlabel="Selected edges per 100 genes, all of them false", xlim=(0, widest))
    panel.invert_yaxis()
    shared_legend(figure)
    return figure
