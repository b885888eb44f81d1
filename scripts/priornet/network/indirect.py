"""Edges that a path through a third gene may explain."""

import numpy as np
from scipy import sparse

from priornet.model.dataset import pair_keys


def explained_by_path(edges: np.ndarray, signs: np.ndarray) -> np.ndarray:
    """For (regulator, target) rows, strongest first: whether two stronger edges make a path of the same sign."""
    genes = int(edges.max(initial=0)) + 1
    keys = pair_keys(*edges.T)
    by_key = np.argsort(keys)
    # Genes have few regulators, so each edge is tried against the other edges into its target.
    into = sparse.csr_array(
        (np.ones(len(edges), bool), (edges[:, 1], np.arange(len(edges)))), (genes, len(edges))
    )
    direct, last = into[edges[:, 1]].nonzero()
    wanted = pair_keys(edges[direct, 0], edges[last, 0])
    first = by_key[np.searchsorted(keys[by_key], wanted).clip(max=len(edges) - 1)]
    path = (
        (keys[first] == wanted)
        & (first < direct)
        & (last < direct)
        & (signs[first] * signs[last] == signs[direct])
    )
    return np.bincount(direct[path], minlength=len(edges)) > 0
