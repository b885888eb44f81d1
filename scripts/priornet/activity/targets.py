"""Each regulator's targets, from which its activity is read."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from priornet.model.dataset import Dataset, pair_keys
from priornet.network.selection import Network
from priornet.network.support import DATA


@dataclass(frozen=True)
class Targets:
    """Regulators are in order of name."""

    names: list[str]
    symbols: list[str]
    weights: sparse.csc_array
    """(genes, regulators): the probability of each edge, negative for repression. An unknown sign counts as 1."""

    @classmethod
    def of(cls, data: Dataset, network: Network | None = None) -> "Targets":
        """From the known edges and the prior, extended by the new edges that a network selected."""
        knowledge, names, symbols = data.knowledge, list(data.genes), list(data.experiment.symbols)
        parts = [
            _Edges(
                knowledge.known[:, 0],
                knowledge.known[:, 1],
                np.ones(len(knowledge.known)),
                knowledge.known_signs,
            )
        ]
        if prior := knowledge.prior:
            listed = np.flatnonzero(prior.values >= prior.least_support)
            targets = np.searchsorted(prior.starts, listed, side="right") - 1
            signs = np.zeros(len(listed)) if prior.signs is None else prior.signs[listed]
            parts.append(_Edges(data.regulators[prior.slots[listed]], targets, prior.values[listed], signs))
        if others := knowledge.unmeasured:
            parts.append(_Edges(others.regulators + len(names), others.targets, others.values, others.signs))
            names, symbols = names + others.names, symbols + others.symbols
        if network and "probability" in network.columns:
            columns = {name: values[network.columns["selected"]] for name, values in network.columns.items()}
            new, signs = columns["support"] == DATA, network.selected_signs()
            if not new.all():  # beside listed targets, one of unclear sign would only add noise
                new &= signs != 0
            found = columns["regulator"], columns["target"], columns["probability"], signs
            parts.append(_Edges(*(values[new] for values in found)))
        edges = _Edges.first_of(parts)
        # A regulator's own mRNA is no measure of its activity.
        kept = (edges.regulators != edges.targets) & data.experiment.measurable[edges.targets]
        weights = sparse.csc_array(
            (
                np.where(edges.signs < 0, -edges.values, edges.values)[kept],
                (edges.targets[kept], edges.regulators[kept]),
            ),
            shape=(len(data.genes), len(names)),
        )
        order = sorted(np.unique(edges.regulators[kept]).tolist(), key=names.__getitem__)
        return cls([names[i] for i in order], [symbols[i] for i in order], weights[:, order])

    @property
    def counts(self) -> np.ndarray:
        return np.diff(self.weights.indptr)


@dataclass(frozen=True)
class _Edges:
    regulators: np.ndarray
    targets: np.ndarray
    values: np.ndarray
    signs: np.ndarray

    @classmethod
    def first_of(cls, parts: list["_Edges"]) -> "_Edges":
        """Each pair as the first part that has it gives it, with the first sign that any part gives it."""
        regulators, targets, values, signs = (
            np.concatenate([getattr(part, name) for part in parts]) for name in cls.__dataclass_fields__
        )
        _, first, pair = np.unique(pair_keys(regulators, targets), return_index=True, return_inverse=True)
        stated, signed = np.zeros(len(first)), np.flatnonzero(signs)[::-1]
        stated[pair[signed]] = signs[signed]
        return cls(regulators[first], targets[first], values[first], stated)
