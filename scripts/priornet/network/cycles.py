"""Cycle removal: delete the weakest edge on a cycle, until none is left."""

import igraph
import numpy as np


def closes_cycle(edges: np.ndarray) -> np.ndarray:
    """Which of the (regulator, target) rows, strongest first, that rule deletes.

    When an edge's turn comes, all stronger edges still stand and no weaker one lies on a cycle. So it goes
    exactly if the stronger edges lead from its target back to its regulator. Halving the ranks settles that
    for all edges in a few passes, where deleting them one by one would take a pass each.
    """
    deleted = np.zeros(len(edges), bool)
    # Each entry: edges whose ends first become strongly connected at a rank from `low` to `high`.
    pending = [(np.arange(len(edges)), edges, 0, len(edges))]
    while pending:
        ranks, ends, low, high = pending.pop()
        if not (ranks >= low).any():
            continue
        middle = (low + high) // 2
        nodes, ends = np.unique(ends, return_inverse=True)
        early = ranks <= middle
        graph = igraph.Graph(len(nodes), ends[early], directed=True)
        component = np.array(graph.connected_components("strong").membership)[ends]
        joined = component[:, 0] == component[:, 1]
        deleted[ranks[joined & (ranks >= middle)]] = True
        if low < high:
            pending.append((ranks[joined & early], ends[joined & early], low, middle))
            pending.append((ranks[~joined], component[~joined], middle + 1, high))
    return deleted
