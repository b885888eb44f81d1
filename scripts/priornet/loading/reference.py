"""A reference network: the pairs that it says are present and absent."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from priornet.loading.pairs import Pairs, read_pairs
from priornet.model.dataset import pair_keys
from priornet.model.names import GeneIndex
from priornet.reading.table_files import open_table
from priornet.runtime.audit import Audit


@dataclass(frozen=True)
class Reference:
    edges: np.ndarray  # (edges, 2)
    negatives: np.ndarray | None
    """Pairs known to be absent. Without them, every other pair of `regulators` and `targets` is absent."""
    regulators: np.ndarray
    targets: np.ndarray
    directed: bool = True
    signs: np.ndarray | None = None  # (edges,): 1, -1, or 0 for unknown


@dataclass(frozen=True)
class ReferenceTables:
    pairs: Pairs
    negatives: np.ndarray | None
    every_gene: np.ndarray | None
    """Of a complete reference, which knows every edge among the data set's genes, as that of a simulation does."""

    def without(self, known: np.ndarray) -> Reference:
        """It spans the regulators and targets that are left once the known edges have gone."""
        pairs, regulators, targets = self.pairs, self.every_gene, self.every_gene
        if regulators is None or targets is None:
            unknown = ~np.isin(pair_keys(pairs.regulators, pairs.targets), pair_keys(*known.T))
            regulators = np.union1d(pairs.dangling[0], pairs.regulators[unknown])
            targets = np.union1d(pairs.dangling[1], pairs.targets[unknown])
        edges, signs = pairs.signed_edges()
        return Reference(
            edges, self.negatives, regulators, targets, pairs.entry.says.get("directed", True), signs
        )


def read_reference(name: str, given: dict[str, Any], index: GeneIndex, audit: Audit) -> ReferenceTables:
    pairs, absent = read_pairs(open_table(given, name, audit), index, "edges", audit), None
    if given.get("negatives") is not None:
        listed = read_pairs(open_table(given["negatives"], "negatives", audit), index, "scores", audit)
        absent = np.column_stack([listed.regulators, listed.targets])
    return ReferenceTables(pairs, absent, np.arange(len(index.genes)) if given.get("complete") else None)
