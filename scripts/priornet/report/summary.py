"""What a data set's results come to, in plain words."""

import numpy as np

from priornet.assess.assessment import Assessment
from priornet.assess.bootstrap import Gain
from priornet.network.selection import Network
from priornet.report.network_plots import top_regulators

HIDDEN_WORTH_SAYING = 0.25


def share_from_prior(network: Network) -> float:
    """Of the selected edges, those that the prior or the known edges already gave."""
    selected = network.summary["selected"]
    return 1 - network.summary["selected_by_support"]["data"] / selected if selected else np.nan


def in_plain_words(networks: dict[str, Network], assessments: list[Assessment]) -> list[str]:
    """About the first method, and any method whose chains need a word."""
    method, network = next(iter(networks.items()))
    pairs = network.selected_pairs()
    own = int((pairs[:, 0] == pairs[:, 1]).sum())
    sentences = [
        f"{method} selected {len(pairs):,} edges among {len(network.genes):,} genes"
        + (f", {own:,} of them from a gene to itself." if own else ".")
    ]
    if "expected_false_edges" in network.summary and len(pairs):
        sentences.append(
            f"By its own probabilities, about {network.summary['expected_false_edges']:,.0f} are false."
        )
    if share_from_prior(network) > 0:
        counts = network.summary["selected_by_support"]
        sentences.append(
            f"{share_from_prior(network):.0%} of them were known before: {counts['known']:,} are known edges, "
            f"{counts['prior']:,} rest on the prior alone, and for {counts['both']:,} the data agree with the "
            f"prior. The other {counts['data']:,} are new."
        )
    if top := list(top_regulators(network).items())[:3]:
        listed = ", ".join(f"{name} ({counts.sum()})" for name, counts in top)
        sentences.append(f"The regulators with most targets are {listed}.")
    sentences += _on_trust(network.summary)
    sentences += [_against(one.row, one.gain) for one in assessments if one.row["method"] == method]
    if not assessments:
        sentences.append("No reference network was given, so nothing here measures accuracy.")
    if stuck := [name for name, one in networks.items() if one.summary.get("converged") is False]:
        sentences.append(f"The chains of {', '.join(stuck)} did not converge: see the verdicts below.")
    return sentences


def _on_trust(summary: dict) -> list[str]:
    """What the run adjusted for, and what its own checks found."""
    sentences = []
    if factors := summary.get("hidden_factors"):
        sentences.append(f"It took out hidden factors that moved most genes at once: {factors}.")
    if summary.get("hidden_share", 0) >= HIDDEN_WORTH_SAYING:
        sentences.append(
            f"About {summary['hidden_share']:.0%} of the likeness between a regulator's mRNA and other genes seems "
            "to have causes that were not measured, so such likeness counted for less."
        )
    if "shuffled_genes" in summary:
        sentences.append(
            f"As a check, it shuffled the samples of {summary['shuffled_genes']:,} genes, so that any new edge to "
            f"them would be false, and selected {summary['shuffled_genes_new_edges']:,}."
        )
    if "held_out_edges" in summary:
        sentences.append(
            f"With each gene's listed edges hidden in turn, it found {summary['held_out_found']:.0%} of "
            f"{summary['held_out_edges']:,} again among as many guesses; guessing the busiest regulators finds "
            f"{summary['held_out_found_without_data']:.0%}."
        )
    return sentences


def _against(row: dict, gain: Gain | None) -> str:
    if not 0 < row["prevalence"] < 1:
        return (
            f"{row['reference']} cannot judge it: that takes both true and false pairs, other than known edges "
            "and self-edges."
        )
    ours = row["average_precision"]
    text = f"Against {row['reference']}, its average precision is {ours:.3f}; chance gives {row['prevalence']:.3f}"
    if gain is None:
        return f"{text}."
    return f"{text} and the prior alone {gain.baseline:.3f}: {_verdict(gain)}."


def _verdict(gain: Gain) -> str:
    if np.isnan(gain.low):
        return "too few regulators have a true target to tell the two apart"
    if gain.low > 0:
        verdict = "it improves on the prior"
    elif gain.high < 0:
        verdict = "it ranks these edges worse than the prior does"
    else:
        verdict = "the difference may be chance"
    return f"{verdict} (95% interval of the difference over regulators: {gain.low:+.3f} to {gain.high:+.3f})"
