"""What a data set's results come to, in plain words."""

import numpy as np

from priornet.assess.assessment import Assessment
from priornet.assess.bootstrap import Gain
from priornet.data.dataset import pair_keys
from priornet.network.selection import Network
from priornet.report.network_plots import top_regulators


def share_from_prior(network: Network, prior_only: Network) -> float:
    """How much of a network the same number of the prior's best edges would have given."""
    pairs = network.selected_pairs()
    best = (prior_only.columns[end][: len(pairs)] for end in ("regulator", "target"))
    return float(np.isin(pair_keys(*pairs.T), pair_keys(*best)).mean()) if len(pairs) else np.nan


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
    if "caution" in network.summary:
        sentences.append(network.summary["caution"])
    if top := list(top_regulators(network).items())[:3]:
        listed = ", ".join(f"{name} ({counts.sum()})" for name, counts in top)
        sentences.append(f"The regulators with most targets are {listed}.")
    if method != "prior-only" and "prior-only" in networks and len(pairs):
        share = share_from_prior(network, networks["prior-only"])
        sentences.append(f"The prior alone would have picked {share:.0%} of these edges.")
    sentences += [_against(one.row, one.gain) for one in assessments if one.row["method"] == method]
    if not assessments:
        sentences.append("No reference network was given, so nothing here measures accuracy.")
    if stuck := [name for name, one in networks.items() if one.summary.get("converged") is False]:
        sentences.append(f"The chains of {', '.join(stuck)} did not converge: see the verdicts below.")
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
