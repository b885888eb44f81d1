"""The gene pairs that a reference can judge, and what a network says of each."""

from dataclasses import dataclass

import numpy as np

from priornet.assess.curves import Curve
from priornet.loading.reference import Reference
from priornet.model.dataset import pair_ends, pair_keys
from priornet.model.regulons import agreed_signs
from priornet.network.selection import Network


@dataclass(frozen=True)
class Judged:
    """The network's listed pairs within the universe, best first, and counts of those that it does not list."""

    true: np.ndarray
    score: np.ndarray
    selected: np.ndarray
    probability: np.ndarray | None
    sign: np.ndarray | None
    regulator: np.ndarray
    target: np.ndarray
    unlisted_true: int
    unlisted_false: int

    def curve(self) -> Curve:
        return Curve.of(self.true, self.score, self.unlisted_true, self.unlisted_false)


class Universe:
    """Self-edges and known edges are never judged. An undirected pair counts once, by its better edge."""

    def __init__(self, reference: Reference, known: np.ndarray, genes: int, self_edges: bool = False) -> None:
        self.directed, self.self_edges = reference.directed, self_edges
        self.known = np.unique(self._keys(*known.T))
        self.positives = self._judgeable(reference.edges)
        self.signs = self._signs_of_positives(reference)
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

    def _signs_of_positives(self, reference: Reference) -> np.ndarray:
        if reference.signs is None:
            return np.zeros(len(self.positives), np.int8)
        keys = self._keys(*reference.edges.T)
        kept = np.isin(keys, self.positives)
        return agreed_signs(
            np.searchsorted(self.positives, keys[kept]), reference.signs[kept], len(self.positives)
        )

    def signs_of(self, regulators: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The reference's signs of true pairs; 0 where it has none."""
        return self.signs[np.searchsorted(self.positives, self._keys(regulators, targets))]

    def _spans(self, keys: np.ndarray) -> np.ndarray:
        regulators, targets = pair_ends(keys)
        return (
            self.is_regulator[regulators]
            & self.is_target[targets]
            & ((regulators != targets) | self.self_edges)
        )

    def positive_pairs(self) -> np.ndarray:
        return np.column_stack(pair_ends(self.positives))

    def by_regulator(self) -> tuple[np.ndarray, np.ndarray]:
        """Each gene's number of pairs, and of true ones. An undirected pair belongs to its first gene."""

        def count(keys: np.ndarray) -> np.ndarray:
            return np.bincount(pair_ends(keys)[0], minlength=len(self.is_target))

        if self.listed is not None:
            return count(self.listed), count(self.positives)
        partners = self.is_target.sum() if self.directed else np.cumsum(self.is_target[::-1])[::-1]
        pairs = self.is_regulator * (partners - self.is_target * (not self.self_edges))
        return pairs - count(self.known[self._spans(self.known)]), count(self.positives)

    def by_either_gene(self) -> tuple[np.ndarray, np.ndarray]:
        """As `by_regulator` for an undirected reference, but a pair belongs to both of its genes."""

        def count(keys: np.ndarray) -> np.ndarray:
            return np.bincount(np.concatenate(pair_ends(keys)), minlength=len(self.is_target))

        if self.listed is not None:
            return count(self.listed), count(self.positives)
        # A self-edge has its gene at both ends.
        partners = self.is_target.sum() + (1 if self.self_edges else -1)
        return self.is_target * partners - count(self.known[self._spans(self.known)]), count(self.positives)

    def __len__(self) -> int:
        return int(self.by_regulator()[0].sum())

    def counts(self, chosen: np.ndarray) -> tuple[int, int, int, int]:
        """TP, FP, FN and TN, from whether each chosen pair is true."""
        tp, positives = int(chosen.sum()), len(self.positives)
        return tp, len(chosen) - tp, positives - tp, len(self) - positives - len(chosen) + tp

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
        regulator, target = pair_ends(keys[rows])
        return Judged(
            true=true,
            score=columns["score"][rows],
            selected=selected,
            probability=probability,
            sign=columns["sign"][rows] if "sign" in columns else None,
            regulator=regulator,
            target=target,
            unlisted_true=missed,
            unlisted_false=len(self) - len(rows) - missed,
        )
