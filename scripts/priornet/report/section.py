"""A data set's section of the report."""

from pathlib import Path
from typing import Any

import numpy as np

from priornet.activity.analysis import Findings
from priornet.assess.assessment import Assessment
from priornet.data.audit import Audit
from priornet.network.selection import Network
from priornet.network.support import SUPPORTS
from priornet.report import curve_plots, network_plots
from priornet.report.chain_plots import chains_figure
from priornet.report.driver_plots import drivers_figure
from priornet.report.driver_summary import about_drivers, largest_changes
from priornet.report.figures import save_figure
from priornet.report.page import render
from priornet.report.summary import in_plain_words, share_from_prior

EDGES_IN_PAGE = 60_000
FEWEST_EDGES_LISTED = 500
DRIVERS_SHOWN = 10


def dataset_section(
    name: str,
    networks: dict[str, Network],
    findings: Findings,
    assessments: list[Assessment],
    audit: Audit,
    priors: list[str],
    inputs: list[dict[str, str]],
    folder: Path,
) -> str:
    """The first method is the one described. Figures are saved in `folder`."""
    method, first = next(iter(networks.items()))
    figures = {
        "network": network_plots.network_figure(first),
        "regulators": network_plots.regulators_figure(first),
    }
    if findings.means.shape[1] > 1 and len(findings.drivers):
        figures["drivers"] = drivers_figure(findings.means, findings.drivers)
    if assessments:
        figures["roc"] = curve_plots.roc_figure(assessments)
        figures["precision_recall"] = curve_plots.precision_recall_figure(assessments)
    if any(one.reliability is not None for one in assessments):
        figures["calibration"] = curve_plots.calibration_figure(assessments)
    if chains := {label: one.diagnostics for label, one in networks.items() if one.diagnostics}:
        figures["chains"] = chains_figure(chains)
    methods = [{"method": label, **network.summary} for label, network in networks.items()]
    if "prior-only" in networks:
        for row, network in zip(methods, networks.values(), strict=True):
            row["share_from_prior"] = share_from_prior(network)
    return render(
        "dataset.html",
        name=name,
        method=method,
        sentences=in_plain_words(networks, assessments),
        on_drivers=about_drivers(findings),
        drivers=findings.drivers[:DRIVERS_SHOWN].to_dict("records"),
        changes=largest_changes(findings).to_dict("records"),
        audit=audit,
        methods=methods,
        rows=sorted((one.row for one in assessments), key=lambda row: row["reference"]),
        figures={label: save_figure(figure, folder / label) for label, figure in figures.items()},
        most_drawn=network_plots.MOST_EDGES_DRAWN,
        edges={
            "genes": first.genes,
            "symbols": first.symbols,
            "methods": [
                [label, _best_edges(one, EDGES_IN_PAGE // len(networks))] for label, one in networks.items()
            ],
        },
        priors=priors,
        inputs=inputs,
    )


def _best_edges(network: Network, most: int) -> dict[str, Any]:
    columns = network.columns
    last_selected = np.flatnonzero(columns["selected"]).max(initial=0)
    count = min(max(last_selected + 1, FEWEST_EDGES_LISTED), most)
    table: dict[str, Any] = {
        key: columns[key][:count].astype(int).tolist() for key in ("regulator", "target", "selected")
    }
    table["support"] = [SUPPORTS[code] for code in columns["support"][:count]]
    for key in ("probability", "prior", "coefficient", "prior_log_odds", "data_log_odds"):
        if key in columns:
            table[key] = [
                float(f"{value:.3g}") if np.isfinite(value) else None
                for value in columns[key][:count].tolist()
            ]
    return table
