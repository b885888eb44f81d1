"""The gene pairs that a reference can judge, and what a network says of each."""

from dataclasses import dataclass

import numpy as np

from priornet.data.dataset import pair_keys
from priornet.data.reference import Reference
from priornet.network.selection import Network


@dataclass(frozen=True)
class Judged:
    """The network's listed pairs within the universe, best first, and counts of those that it does not list."""

    true: np.ndarray
    score: np.ndarray
    selected: np.ndarray
    probability: np.ndarray | None
    regulator: np.ndarray
    unlisted_true: int
    unlisted_false: int


class Universe:
    """Self-edges and known edges are never judged. An undirected pair counts once, by its better edge."""

    def __init__(self, reference: Reference, known: np.ndarray, genes: int, self_edges: bool = False) -> None:
        self.directed, self.self_edges = reference.directed, self_edges
        self.known = np.unique(self._keys(*known.T))
        self.positives = self._judgeable(reference.edges)
        self.listed = None
        if reference.negatives is not None:
            self.listed = np.union1d(self.positives, self._judgeable(reference.negatives))
        self.is_regulator, self.is_target = (
            np.isin(np.arange(genes), members) for members in (reference.regulators, reference.targets)
        )
        if not self.directed:
            self.is_regulator = self.is_target = self.is_regulator | self.is_target

    def _keys(self, regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
        if not self.directed:
            regulators, targets = np.minimum(regulators, targets), np.maximum(regulators, targets)
        return pair_keys(regulators, targets)

    def _judgeable(self, pairs: np.ndarray) -> np.ndarray:
        pairs = pairs[(pairs[:, 0] != pairs[:, 1]) | self.self_edges]
        return np.setdiff1d(self._keys(*pairs.T), self.known)

    def _spans(self, keys: np.ndarray) -> np.ndarray:
        regulators, targets = np.divmod(keys, 1 << 32)
        return (
            self.is_regulator[regulators]
            & self.is_target[targets]
            & ((regulators != targets) | self.self_edges)
        )

    def __len__(self) -> int:
        if self.listed is not None:
            return len(self.listed)
        own = int((self.is_regulator & self.is_target).sum())
        pairs = (int(self.is_regulator.sum()) * int(self.is_target.sum()) - own) // (
            1 if self.directed else 2
        )
        return pairs + own * self.self_edges - int(self._spans(self.known).sum())

    def judge(self, network: Network) -> Judged:
        columns = network.columns
        keys = self._keys(columns["regulator"], columns["target"])
        rows = np.flatnonzero(self._spans(keys) if self.listed is None else np.isin(keys, self.listed))
        rows = rows[~np.isin(keys[rows], self.known)]
        selected = columns["selected"][rows]
        probability = columns["probability"][rows] if "probability" in columns else None
        if not self.directed:
            _, first, pair = np.unique(keys[rows], return_index=True, return_inverse=True)
            first.sort()
            selected = (np.bincount(pair, selected) > 0)[pair[first]]
            rows, probability = rows[first], None
        true = np.isin(keys[rows], self.positives)
        missed = len(self.positives) - int(true.sum())
        score, regulator = columns["score"][rows], columns["regulator"][rows]
        return Judged(true, score, selected, probability, regulator, missed, len(self) - len(rows) - missed)
