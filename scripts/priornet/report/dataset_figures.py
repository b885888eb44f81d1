"""Which figures a data set gets, in the parts that can be drawn side by side."""

from matplotlib.figure import Figure

from priornet.activity.analysis import Findings, Profiles
from priornet.assess.assessment import Assessment
from priornet.network.selection import Network
from priornet.report import curve_plots, network_plots
from priornet.report.chain_plots import chains_figure
from priornet.report.driver_plots import drivers_figure


def of_networks(networks: dict[str, Network]) -> dict[str, Figure]:
    first = next(iter(networks.values()))
    figures = {
        "network": network_plots.network_figure(first),
        "regulators": network_plots.regulators_figure(first),
    }
    if chains := {label: one.diagnostics for label, one in networks.items() if one.diagnostics}:
        figures["chains"] = chains_figure(chains)
    return figures


def of_findings(findings: Findings, profiles: Profiles) -> dict[str, Figure]:
    if profiles.means.shape[1] > 1 and len(findings.regulators):
        return {"drivers": drivers_figure(profiles.means, findings.regulators)}
    return {}


def of_assessments(assessments: list[Assessment]) -> dict[str, Figure]:
    figures = {}
    if assessments:
        figures["roc"] = curve_plots.roc_figure(assessments)
        figures["precision_recall"] = curve_plots.precision_recall_figure(assessments)
    if any(one.reliability is not None for one in assessments):
        figures["calibration"] = curve_plots.calibration_figure(assessments)
    return figures
