"""A data set's section of the report."""

from dataclasses import dataclass
from pathlib import Path

from priornet.activity.analysis import Findings
from priornet.assess.assessment import Assessment
from priornet.model.experiment import Experiment
from priornet.model.names import Aliases
from priornet.network.selection import Network
from priornet.network.support import SUPPORTS
from priornet.report.driver_summary import (
    about_contrast,
    about_drivers,
    group_markers,
    largest_changes,
    leading_drivers,
)
from priornet.report.page import render
from priornet.report.page_edges import page_edges
from priornet.report.page_genes import page_genes, page_values
from priornet.report.summary import busiest_regulators, on_trust, share_from_prior, warnings_of
from priornet.runtime.audit import Audit

DRIVERS_LISTED = 100


@dataclass(frozen=True)
class Results:
    """The first method is the one described."""

    experiment: Experiment
    aliases: Aliases
    audit: Audit
    networks: dict[str, Network]
    thresholds: dict[str, float]
    findings: Findings
    assessments: list[Assessment]


def dataset_section(
    name: str, results: Results, figures: dict[str, Path], priors: list[str], inputs: list[dict[str, str]]
) -> str:
    networks, findings, experiment = results.networks, results.findings, results.experiment
    method, first = next(iter(networks.items()))
    methods = [{"method": label, **network.summary} for label, network in networks.items()]
    if "prior-only" in networks:
        for row, network in zip(methods, networks.values(), strict=True):
            row["share_from_prior"] = share_from_prior(network)
    warnings, lesser_warnings = warnings_of(networks, results.audit)
    pairs = first.selected_pairs()
    return render(
        "dataset.html",
        name=name,
        warnings=warnings,
        lesser_warnings=lesser_warnings,
        on_drivers=about_drivers(findings),
        drivers=findings.drivers[:DRIVERS_LISTED].to_dict("records"),
        contrasts=[
            (title, contrast, about_contrast(findings, title), largest_changes(findings, title))
            for title, contrast in experiment.contrasts.items()
            if len(findings.drivers)
        ],
        groups=group_markers(findings),
        genes=len(first.genes),
        self_edges=int((pairs[:, 0] == pairs[:, 1]).sum()),
        busiest=busiest_regulators(first),
        trust=on_trust(method, first, results.assessments),
        audit=results.audit,
        methods=methods,
        rows=sorted((one.row for one in results.assessments), key=lambda row: row["reference"]),
        figures=figures,
        priors=priors,
        inputs=inputs,
        explorer={
            "genes": page_genes(experiment, findings, results.aliases, results.audit),
            "values": page_values(experiment, findings),
            "methods": page_edges(networks, results.thresholds),
            "supports": SUPPORTS,
            "drivers": leading_drivers(findings),
        },
    )
