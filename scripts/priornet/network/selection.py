"""An engine's edges, ranked and cut to a network."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from priornet.methods.options import Options
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, rank_keys
from priornet.model.knowledge import REGULATORS_PER_GENE
from priornet.model.ranking import best_first
from priornet.network.support import BOTH, DATA, NONE, SUPPORTS, support_codes


@dataclass(frozen=True)
class Network:
    genes: list[str]
    symbols: list[str]
    columns: dict[str, np.ndarray]
    """As in Edges, best edge first, with `score`, `selected` and `support`."""
    summary: dict[str, Any]
    diagnostics: dict[str, Any]

    def selected_pairs(self) -> np.ndarray:
        selected = self.columns["selected"]
        return np.column_stack([self.columns["regulator"][selected], self.columns["target"][selected]])

    def selected_signs(self) -> np.ndarray:
        """1 for activation, -1 for repression, 0 if the method cannot tell."""
        selected = self.columns["selected"]
        signs = self.columns.get("sign", self.columns.get("coefficient", 0 * selected))
        return np.sign(signs[selected]).astype(int)


def select(edges: Edges, data: Dataset, options: Options) -> Network:
    order = best_first(rank_keys(edges.columns))
    columns = {name: values[order] for name, values in edges.columns.items()}
    new_rank = np.zeros(len(order), bool)
    for key in rank_keys(columns):
        new_rank[:-1] |= key[:-1] != key[1:]
    columns["score"] = (np.cumsum(new_rank[::-1])[::-1] + 1) / (new_rank.sum() + 1)
    if "selected" not in columns:
        columns["selected"] = np.arange(len(order)) < round(REGULATORS_PER_GENE * len(data.genes))
        if "prior" in columns:
            columns["selected"] &= columns["prior"] > 0
    columns["support"] = support_codes(columns, data)
    if "selected" not in edges.columns:  # a method without evidence can find nothing new
        columns["selected"] &= columns["support"] != NONE
    network = Network(data.genes, data.experiment.symbols, columns, dict(edges.summary), edges.diagnostics)

    acyclic = not data.experiment.is_time_series if options.remove_cycles is None else options.remove_cycles
    if acyclic:
        from priornet.network.cycles import closes_cycle

        deleted = closes_cycle(network.selected_pairs())
        columns["closes_cycle"] = np.zeros(len(order), bool)
        columns["closes_cycle"][columns["selected"]] = deleted
        columns["selected"] &= ~columns["closes_cycle"]
        network.summary["removed_from_cycles"] = int(deleted.sum())
    selected = columns["selected"]
    if options.flag_indirect:
        from priornet.network.indirect import explained_by_path

        columns["indirect"] = np.zeros(len(order), bool)
        columns["indirect"][selected] = explained_by_path(network.selected_pairs(), network.selected_signs())
    network.summary["selected"] = int(selected.sum())
    counts = np.bincount(columns["support"][selected], minlength=len(SUPPORTS))
    network.summary["selected_by_support"] = dict(zip(SUPPORTS, counts.tolist(), strict=True))
    network.summary["findings"] = int(counts[DATA] + counts[BOTH])
    if "probability" in columns:
        network.summary["expected_false_edges"] = float((1 - columns["probability"][selected]).sum())
    return network
