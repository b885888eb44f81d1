"""Write the benchmark's tables and plots, and its section of the report."""

from pathlib import Path
from typing import TYPE_CHECKING

import priornet.runtime.handover  # noqa: F401
from priornet.benchmark.leaderboard import Outcome, fold_rows, leaderboard
from priornet.benchmark.plots import figures
from priornet.benchmark.runs import Run
from priornet.report.figures import save_figure
from priornet.report.page import render
from priornet.report.publishing import publish_figures
from priornet.runtime.files import load, write_records, write_text
from priornet.runtime.logs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    outcomes = []
    for one in snakemake.params.runs:
        assessments, _, _ = load(one["assessed"]) if one["assessed"] else ([], None, None)
        unjudged = {method: load(path) for method, path in one["unjudged"].items()}
        outcomes.append(Outcome(Run(**one["run"]), assessments, unjudged))
    folds = [row for outcome in outcomes for row in fold_rows(outcome)]
    board, folder = leaderboard(folds), Path(snakemake.output.leaderboard).parent
    write_records(snakemake.output.folds, folds)
    write_records(snakemake.output.leaderboard, board)
    plots = Path(snakemake.output.plots)
    plots.mkdir(exist_ok=True)
    images = {name: save_figure(figure, plots / name) for name, figure in figures(board, outcomes).items()}
    publish_figures(plots.iterdir(), folder / "plots")
    notes = {outcome.run.task: outcome.run.note for outcome in outcomes}
    drivers = [row for path in snakemake.input.drivers for row in load(path)]
    section = render("benchmark.html", drivers=drivers, rows=board, images=images, notes=notes, folder=folder)
    write_text(snakemake.output.section, section)
