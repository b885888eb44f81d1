"""A reference network: the pairs that it says are present and absent."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from priornet.data.audit import Audit
from priornet.data.dataset import pair_keys
from priornet.data.knowledge import no_pairs
from priornet.data.names import GeneIndex
from priornet.data.pairs import Pairs, read_pairs
from priornet.data.table_files import Source, open_table


@dataclass(frozen=True)
class Reference:
    edges: np.ndarray  # (edges, 2)
    negatives: np.ndarray | None
    """Pairs known to be absent. Without them, every other pair of `regulators` and `targets` is absent."""
    regulators: np.ndarray
    targets: np.ndarray
    directed: bool = True
    signs: np.ndarray | None = None  # (edges,): 1, -1, or 0 for unknown


def read_references(
    wanted: dict[str, dict[str, Any]], index: GeneIndex, known: np.ndarray, audit: Audit
) -> dict[str, Reference]:
    """Those that cannot be read are left out, and become problems of the audit."""
    references = {}
    for name, settings in wanted.items():
        with audit.collecting():
            references[name] = read_reference(index, known, audit, **settings)
    return references


def read_reference(
    index: GeneIndex,
    known: np.ndarray,
    audit: Audit,
    path: Source,
    directed: bool = True,
    negatives: "Source | None" = None,
    complete: bool = False,
) -> Reference:
    """A complete reference knows every edge among the data set's genes, as that of a simulation does."""
    every_gene = np.arange(len(index.genes))
    pairs = read_pairs(open_table(path, "reference", audit), index, audit)
    absent = no_pairs()
    if negatives is not None:
        listed = read_pairs(open_table(negatives, "negatives", audit), index, audit)
        absent = np.column_stack([listed.regulators, listed.targets])
    regulators, targets = (every_gene, every_gene) if complete else _spanned(pairs, known)
    edges, signs = pairs.signed_edges()
    return Reference(edges, absent if len(absent) else None, regulators, targets, directed, signs)


def _spanned(pairs: Pairs, known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The regulators and targets of the reference, once the known edges have left it."""
    unknown = ~np.isin(pair_keys(pairs.regulators, pairs.targets), pair_keys(*known.T))
    regulators, targets = pairs.dangling
    return np.union1d(regulators, pairs.regulators[unknown]), np.union1d(targets, pairs.targets[unknown])
