"""What a data set's network comes to, and how far to trust it, in plain words."""

import re
from typing import Any

import numpy as np

from priornet.assess.assessment import Assessment
from priornet.assess.bootstrap import Gain
from priornet.network.selection import Network
from priornet.network.support import BOTH, DATA
from priornet.runtime.audit import Audit

HIDDEN_WORTH_SAYING = 0.25
REGULATORS_NAMED = 10
ABOUT_SOME_GENES = re.compile(
    "set aside .*genes|not known in this organism|ambiguous|several genes|summary rows"
)
"""Warnings that leave the reading of the other genes as it is."""
PRIOR_DOES_NOT_FIT = (
    "The prior does not fit these data: they bear it out no better than they would a scrambled one. It may be for "
    "another organism, or have mixed-up names. Or it is too short, or the samples are too alike, to tell. "
    "These data confirm nothing that rests on it."
)
FAILED = {
    "regression": "The regulators' own mRNA got no weight: samples are too few, or shuffled genes fit as well.",
    "coregulation": "Likeness to a regulator's listed targets got no weight: samples are too few, or it misses them.",
}


def warnings_of(networks: dict[str, Network], audit: Audit) -> tuple[list[str], list[str]]:
    """Those that change how the results read, and the rest."""
    stuck = [
        f"The random searches (chains) of {name} did not converge: they disagree, so another run would give other "
        "edges. Do not rely on its probabilities; run it with more `steps`."
        for name, network in networks.items()
        if network.summary.get("converged") is False
    ]
    first = next(iter(networks.values()), None)
    unfit = [PRIOR_DOES_NOT_FIT] if first and first.summary.get("prior_fits") is False else []
    lesser = [text for text in audit.warnings if ABOUT_SOME_GENES.search(text)]
    return unfit + stuck + [text for text in audit.warnings if text not in lesser], lesser


def share_from_prior(network: Network) -> float:
    """Of the selected edges, those that the prior or the known edges already gave."""
    selected = network.summary["selected"]
    return (
        sum(network.summary["selected_by_support"][one] for one in ("known", "prior", "both")) / selected
        if selected
        else np.nan
    )


def busiest_regulators(network: Network) -> list[dict[str, Any]]:
    regulators = network.selected_pairs()[:, 0]
    support = network.columns["support"][network.columns["selected"]]
    counts = np.bincount(regulators)
    new, confirmed = (np.bincount(regulators, support == code).astype(int) for code in (DATA, BOTH))
    return [
        {
            "regulator": network.genes[i],
            "symbol": network.symbols[i],
            "in_network": int(counts[i]),
            "confirmed": int(confirmed[i]),
            "new": int(new[i]),
        }
        for i in np.lexsort([-counts, -new - confirmed])[:REGULATORS_NAMED]
        if counts[i]
    ]


def on_trust(method: str, network: Network, assessments: list[Assessment]) -> list[str]:
    """What the run's own checks found, what it adjusted for, and what the references say."""
    summary, sentences = network.summary, []
    if "expected_false_edges" in summary and summary["selected"]:
        sentences.append(
            f"By its own probabilities, about {summary['expected_false_edges']:,.0f} of the {summary['selected']:,} "
            "edges are false. New edges are leads to test, and on real data are often less sure than stated."
        )
    if "held_out_edges" in summary:
        sentences.append(
            f"With the listed edges of a block of genes hidden in turn, it found {summary['held_out_found']:.0%} of "
            f"{summary['held_out_edges']:,} again among as many guesses; guessing the busiest regulators finds "
            f"{summary['held_out_found_without_data']:.0%}."
        )
    if "shuffled_genes" in summary:
        sentences.append(
            f"As a control, it shuffled the samples of {summary['shuffled_genes']:,} genes, so that any new edge to "
            f"them would be false, and selected {summary['shuffled_genes_new_edges']:,}."
        )
    sentences += [FAILED[kind] for kind in summary.get("failed_checks", [])]
    if summary.get("data_weight") and (factors := summary.get("hidden_factors")):
        sentences.append(f"It took out patterns that moved most genes at once, as a batch does: {factors}.")
    if summary.get("hidden_share", 0) >= HIDDEN_WORTH_SAYING:
        sentences.append(
            f"About {summary['hidden_share']:.0%} of the likeness between a regulator's mRNA and other genes seems "
            "to have causes that were not measured, so such likeness counted for less."
        )
    judged = [_against(one.row, one.gain) for one in assessments if one.row["method"] == method]
    return sentences + (judged or ["No reference network was given, so nothing here measures accuracy."])


def _against(row: dict, gain: Gain | None) -> str:
    if not 0 < row["prevalence"] < 1:
        return (
            f"{row['reference']} cannot judge it: that takes both true and false pairs, other than known edges "
            "and self-edges."
        )
    text = f"The reference {row['reference']} "
    if judged := row["tp"] + row["fp"]:
        text += f"confirms {row['tp']:,} of the {judged:,} selected edges that it can judge"
        text += f", where chance would give {judged * row['prevalence']:,.0f}."
    else:
        text += "can judge none of the selected edges."
    return text if gain is None else f"{text} Over the whole ranking, {_verdict(gain)}."


def _verdict(gain: Gain) -> str:
    if np.isnan(gain.low):
        return "too few regulators have a true target to tell it from the prior alone"
    if gain.low > 0:
        return "it improves on the prior alone"
    if gain.high < 0:
        return "it ranks these edges worse than the prior alone does"
    return "its difference from the prior alone may be chance"
