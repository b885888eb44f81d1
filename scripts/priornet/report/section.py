"""A data set's section of the report."""

from dataclasses import dataclass
from pathlib import Path

from priornet.activity.analysis import Findings, Profiles
from priornet.assess.assessment import Assessment
from priornet.model.experiment import Experiment
from priornet.model.names import Aliases
from priornet.network.selection import Network
from priornet.network.support import SUPPORTS
from priornet.report.driver_summary import driver_sections, leading_drivers
from priornet.report.page import render
from priornet.report.page_edges import page_edges
from priornet.report.page_genes import page_genes, page_values
from priornet.report.summary import busiest_regulators, on_trust, share_from_prior, warnings_of
from priornet.runtime.audit import Audit


@dataclass(frozen=True)
class Results:
    """The first method is the one described."""

    experiment: Experiment
    aliases: Aliases
    audit: Audit
    networks: dict[str, Network]
    thresholds: dict[str, float]
    findings: Findings
    profiles: Profiles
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
        **driver_sections(findings, experiment.design.contrasts),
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
            "values": page_values(experiment, findings, results.profiles),
            "methods": page_edges(networks, results.thresholds),
            "supports": SUPPORTS,
            "drivers": leading_drivers(findings),
        },
    )


def signatures_section(
    name: str, findings: Findings, audit: Audit, priors: list[str], inputs: list[dict[str, str]]
) -> str:
    warnings, lesser_warnings = warnings_of({}, audit)
    return render(
        "signatures.html",
        name=name,
        warnings=warnings,
        lesser_warnings=lesser_warnings,
        audit=audit,
        priors=priors,
        inputs=inputs,
        **driver_sections(findings, {}),
    )
