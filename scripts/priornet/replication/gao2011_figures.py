"""Figures 2 to 7 of Gao & Wang 2011."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from priornet.model.dataset import pair_keys
from priornet.replication.gao2011 import PLAIN, PRIOR, found_by
from priornet.replication.runs import Run
from priornet.report.chain_plots import chains_figure
from priornet.report.figures import BLUE, GREY, VERMILION, panels
from priornet.report.network_plots import draw_graph, node_positions
from priornet.report.prior_plots import TENTHS, draw_roc, shares_by_tenth


def _distribution(run: Run, genome: pd.DataFrame) -> Figure:
    prior = run.networks["prior-only"].columns
    p_link = pd.Series(prior["prior"], pair_keys(prior["regulator"], prior["target"]))
    shares = {"all yeast pairs": shares_by_tenth(genome["p_link"].to_numpy(), genome["pairs"].to_numpy())}
    for method in (PLAIN, PRIOR):
        selected = p_link[pair_keys(*run.networks[method].selected_pairs().T)].to_numpy()
        shares[f"selected by {method} (n = {len(selected)})"] = shares_by_tenth(selected)
    figure, (panel,) = panels(1, 6)
    for i, ((name, heights), colour) in enumerate(zip(shares.items(), (GREY, VERMILION, BLUE), strict=True)):
        panel.bar(TENTHS[:-1] + 0.022 + 0.028 * i, heights, 0.028, color=colour, label=name)
    panel.set(xlabel="p_link", ylabel="Share of pairs", xticks=TENTHS)
    panel.legend()
    return figure


def _roc_panels(benchmarks: list[tuple[Run, str]], methods: list[str] | None = None) -> Figure:
    figure, axes = panels(len(benchmarks), height=4)
    for panel, (run, reference) in zip(axes, benchmarks, strict=True):
        judged = {method: run.assessment(method, reference) for method in methods or run.networks}
        draw_roc(
            panel,
            {method: one.curve for method, one in judged.items()},
            [one.row["auroc"] for one in judged.values()],
        )
        panel.set_title(f"{run.name}, {reference}")
    return figure


def _recovery_drawings(run: Run, reference: str, methods: list[str]) -> Figure:
    nodes, edges = np.unique(run.universes[reference].positive_pairs(), return_inverse=True)
    labels, places = [run.networks[PRIOR].symbols[node] for node in nodes], node_positions(len(nodes), edges)
    figure, axes = panels(len(methods), 4.6, 4.6)
    for panel, method in zip(axes, methods, strict=True):
        found = found_by(run, reference, method)
        draw_graph(panel, labels, places, edges, [VERMILION if hit else GREY for hit in found])
        panel.set_title(f"{method}: {found.sum()} of {len(found)}")
    return figure


def figures(runs: dict[str, Run], genome: pd.DataFrame) -> dict[str, tuple[str, Figure]]:
    syntren, cell_cycle, pancreas = runs["syntren"], runs["cell-cycle"], runs["pancreas"]
    chains = {
        method: cell_cycle.networks[method].diagnostics for method in cell_cycle.among(PRIOR, "bn-adaptive")
    }
    drawn = pancreas.among(PLAIN, PRIOR, "bn-adaptive")
    return {
        "figure2": (
            "Figure 2. p_link over all pairs, and over the cell-cycle networks' edges.",
            _distribution(cell_cycle, genome),
        ),
        "figure3": (
            "Figure 3. p_link alone, on the cell-cycle genes.",
            _roc_panels([(cell_cycle, "chip"), (cell_cycle, "bind")], ["prior-only"]),
        ),
        "figure4": ("Figure 4. The chains on the cell-cycle genes.", chains_figure(chains)),
        "figure5": (
            "Figure 5. ROC curves, with the method of Werhli & Husmeier.",
            _roc_panels([(syntren, "truth"), (cell_cycle, "bind"), (cell_cycle, "chip")]),
        ),
        "figure6": (
            "Figure 6. The known pancreas network, with recovered edges in red.",
            _recovery_drawings(pancreas, "trrust", drawn),
        ),
        "figure7": ("Figure 7. ROC curves on the pancreas genes.", _roc_panels([(pancreas, "trrust")])),
    }
