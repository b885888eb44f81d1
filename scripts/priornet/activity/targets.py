"""Each regulator's targets, from which its activity is read."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

import numpy as np
from scipy import sparse

from priornet.model.dataset import Dataset, pair_keys
from priornet.model.signature import SignatureSet
from priornet.network.selection import Network

EXPRESSED, SILENT, NOT_MEASURED = "yes", "no", "not measured"


@dataclass(frozen=True)
class Targets:
    """Regulators are in order of name."""

    names: np.ndarray
    symbols: np.ndarray
    expressed: np.ndarray
    weights: sparse.csc_array
    """(genes, regulators): the probability of each edge, negative for repression. An unknown sign counts as 1."""
    listed_by: np.ndarray
    """For each of the weights, a bit for every one of `sources` that lists it."""
    sources: list[str]

    @classmethod
    def of(cls, data: Dataset | SignatureSet, network: Network | None = None) -> "Targets":
        """From the known edges and the prior; or else the edges that a network selected."""
        knowledge, names, symbols = data.knowledge, list(data.genes), list(data.symbols)
        expressed = [EXPRESSED] * len(names)
        sources = [_shortened(knowledge.sources.get(role, "")) for role in ("known", "prior")]
        known = knowledge.known
        parts = [
            _Edges(
                known[:, 0], known[:, 1], np.ones(len(known)), knowledge.known_signs, np.full(len(known), 1)
            )
        ]
        if prior := knowledge.prior:
            listed = np.flatnonzero(prior.values >= prior.least_support)
            targets = np.searchsorted(prior.starts, listed, side="right") - 1
            signs = np.zeros(len(listed)) if prior.signs is None else prior.signs[listed]
            regulators = data.regulators[prior.slots[listed]]
            parts.append(_Edges(regulators, targets, prior.values[listed], signs, np.full(len(listed), 2)))
        if others := knowledge.unmeasured:
            bits = np.where(others.values == 1, 1, 2)
            parts.append(
                _Edges(others.regulators + len(names), others.targets, others.values, others.signs, bits)
            )
            names, symbols = names + others.names, symbols + others.symbols
            expressed += [SILENT if has_row else NOT_MEASURED for has_row in others.have_rows]
        if network:
            pairs, sources = network.selected_pairs(), [*sources, "these data"]
            sure = network.columns.get("probability", np.ones(len(network.columns["selected"])))
            found = sure[network.columns["selected"]], network.selected_signs(), np.full(len(pairs), 4)
            parts.append(_Edges(pairs[:, 0], pairs[:, 1], *found))
        edges = _Edges.first_of(parts)
        # A regulator's own mRNA is no measure of its activity.
        kept = np.flatnonzero((edges.regulators != edges.targets) & (edges.values > 0))
        order = sorted(np.unique(edges.regulators[kept]).tolist(), key=names.__getitem__)
        # Edge numbers, counted from 1, take the place of the values while they are sorted.
        numbered = sparse.csc_array(
            (kept + 1, (edges.targets[kept], edges.regulators[kept])), shape=(len(data.genes), len(names))
        )[:, order]
        edge, values = numbered.data - 1, np.where(edges.signs < 0, -edges.values, edges.values)
        weights = sparse.csc_array((values[edge], numbered.indices, numbered.indptr), numbered.shape)
        about = np.array([names, symbols, expressed], object)[:, order]
        return cls(about[0], about[1], about[2], weights, edges.listed_by[edge], sources)

    @property
    def counts(self) -> np.ndarray:
        return np.diff(self.weights.indptr)

    @cached_property
    def _keys(self) -> np.ndarray:
        return pair_keys(np.repeat(np.arange(len(self.names)), self.counts), self.weights.indices)

    @cached_property
    def _source_lists(self) -> tuple[np.ndarray, np.ndarray]:
        distinct, kind = np.unique(self.listed_by, return_inverse=True)
        lists = [
            "; ".join(one for i, one in enumerate(self.sources) if bits >> i & 1)
            for bits in distinct.tolist()
        ]
        return np.array(lists, object), kind

    def sources_of(self, regulators: np.ndarray, genes: np.ndarray) -> np.ndarray:
        lists, kind = self._source_lists
        return lists[kind[np.searchsorted(self._keys, pair_keys(regulators, genes))]]


def specificity(weights: sparse.csc_array) -> np.ndarray:
    """For each gene. One that has many regulators says less of each."""
    return 1 / np.sqrt(1 + regulators_per_gene(weights))


def regulators_per_gene(weights: sparse.csc_array) -> np.ndarray:
    """In edges of the mean weight."""
    return np.abs(weights).sum(axis=1) / (np.abs(weights.data).mean() if weights.nnz else 1)


def _shortened(source: str) -> str:
    """A public table by its name, and a file without its folder."""
    path = PurePath(source)
    return (
        path.parts[path.parts.index("tables") + 1].removesuffix(".tsv")
        if "resources/tables/" in source
        else path.name
    )


@dataclass(frozen=True)
class _Edges:
    regulators: np.ndarray
    targets: np.ndarray
    values: np.ndarray
    signs: np.ndarray
    listed_by: np.ndarray

    @classmethod
    def first_of(cls, parts: list["_Edges"]) -> "_Edges":
        """Each pair as the first part that has it gives it, with the first sign that any part gives it."""
        regulators, targets, values, signs, bits = (
            np.concatenate([getattr(part, name) for part in parts]) for name in cls.__dataclass_fields__
        )
        _, first, pair = np.unique(pair_keys(regulators, targets), return_index=True, return_inverse=True)
        stated, signed, listed_by = (
            np.zeros(len(first)),
            np.flatnonzero(signs)[::-1],
            np.zeros(len(first), int),
        )
        stated[pair[signed]] = signs[signed]
        np.bitwise_or.at(listed_by, pair, bits)
        return cls(regulators[first], targets[first], values[first], stated, listed_by)
