"""Each regulator's targets, from which its activity is read."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

import numpy as np
import pandas as pd
from scipy import sparse

from priornet.model.dataset import Dataset, pair_keys
from priornet.model.names import EXPRESSED
from priornet.model.regulons import AtlasRegulons
from priornet.model.signature import SignatureSet
from priornet.network.selection import Network

KNOWN, LISTED = 1, 2
"""The first two bits of an edge's sources."""


@dataclass(frozen=True)
class Targets:
    """Regulators are in order of name."""

    names: np.ndarray
    symbols: np.ndarray
    expressed: np.ndarray
    weights: sparse.csc_array
    """(genes, regulators): each edge's weight, negative for repression. An unknown sign counts as 1."""
    tested: sparse.csc_array
    """Those of the weights that a call may rest on. Targets that were chosen for moving together would always pass."""
    listed_by: np.ndarray
    """For each of the weights, a bit for every one of `sources` that lists it."""
    sources: list[str]
    atlas: AtlasRegulons | None
    ranked_as: np.ndarray
    """Each regulator's place among the atlas's, or -1."""

    @classmethod
    def of(cls, data: Dataset | SignatureSet, network: Network | None = None) -> "Targets":
        """From the known edges and the prior; or else the edges that a network selected."""
        knowledge, known = data.knowledge, data.knowledge.known
        about = {name: (symbol, EXPRESSED) for name, symbol in zip(data.genes, data.symbols, strict=True)}
        for own in (knowledge.unmeasured, knowledge.atlas):
            for name, symbol, state in zip(own.names, own.symbols, own.expressed, strict=True) if own else ():
                about[name] = symbol, state
        names = pd.Index(list(about), dtype=object)
        sources = [_shortened(knowledge.sources.get(role, "")) for role in ("known", "prior")]
        parts = [_Edges.of(known[:, 0], known[:, 1], np.ones(len(known)), knowledge.known_signs, KNOWN)]
        if atlas := knowledge.atlas:
            ends = names.get_indexer(atlas.names)[atlas.regulators], atlas.targets
            bits, sources = atlas.listed_by.astype(int) << len(sources), sources + atlas.sources
            parts.insert(
                0, _Edges(*ends, np.abs(atlas.weights), np.sign(atlas.weights), bits, atlas.curated != 0)
            )
        elif prior := knowledge.prior:
            listed = np.flatnonzero(prior.values >= prior.least_support)
            ends = (
                data.regulators[prior.slots[listed]],
                np.searchsorted(prior.starts, listed, side="right") - 1,
            )
            signs = np.zeros(len(listed)) if prior.signs is None else prior.signs[listed]
            parts.append(_Edges.of(*ends, prior.values[listed], signs, LISTED))
        if others := knowledge.unmeasured:
            ends = names.get_indexer(others.names)[others.regulators], others.targets
            parts.append(
                _Edges.of(*ends, others.values, others.signs, np.where(others.values == 1, KNOWN, LISTED))
            )
        if network:
            selected, pairs, sources[1] = network.columns["selected"], network.selected_pairs(), "these data"
            sure = network.columns.get("probability", np.ones(len(selected)))[selected]
            parts.append(_Edges.of(pairs[:, 0], pairs[:, 1], sure, network.selected_signs(), LISTED))
        edges = _Edges.first_of(parts)
        if cited := knowledge.citations:
            edges = edges.by_papers(
                pair_keys(names.get_indexer(cited.regulators), cited.targets), cited.papers
            )
        # A regulator's own mRNA is no measure of its activity.
        kept = np.flatnonzero((edges.regulators != edges.targets) & (edges.values > 0))
        order = sorted(np.unique(edges.regulators[kept]).tolist(), key=names.__getitem__)
        # Edge numbers, counted from 1, take the place of the values while they are sorted.
        ends, shape = (edges.targets[kept], edges.regulators[kept]), (len(data.genes), len(names))
        numbered = sparse.csc_array((kept + 1, ends), shape)[:, order]
        edge, values = numbered.data - 1, np.where(edges.signs < 0, -edges.values, edges.values)
        weights, tested = (
            sparse.csc_array((one[edge], numbered.indices.copy(), numbered.indptr.copy()), numbered.shape)
            for one in (values, values * edges.is_tested)
        )
        tested.eliminate_zeros()
        symbols, expressed = np.array([about[name] for name in names[order]], object).reshape(-1, 2).T
        ranked_as = pd.Index(atlas.names if atlas else [], dtype=object).get_indexer(names[order])
        return cls(
            names[order].to_numpy(),
            symbols,
            expressed,
            weights,
            tested,
            edges.listed_by[edge],
            sources,
            atlas,
            ranked_as,
        )

    @property
    def index(self) -> pd.Index:
        return pd.Index(self.names, name="regulator")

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
    is_tested: np.ndarray

    @classmethod
    def of(
        cls,
        regulators: np.ndarray,
        targets: np.ndarray,
        values: np.ndarray,
        signs: np.ndarray,
        source: "int | np.ndarray",
    ) -> "_Edges":
        return cls(
            regulators, targets, values, signs, np.full(len(values), source), np.ones(len(values), bool)
        )

    @classmethod
    def first_of(cls, parts: list["_Edges"]) -> "_Edges":
        """Each pair as the first part that has it gives it, with the first sign that any part gives it."""
        regulators, targets, values, signs, bits, is_tested = (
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
        return cls(
            regulators[first],
            targets[first],
            values[first],
            stated,
            listed_by,
            np.bincount(pair, is_tested) > 0,
        )

    def by_papers(self, keys: np.ndarray, papers: np.ndarray) -> "_Edges":
        """An edge counts by the square root of the papers that report it."""
        most = (
            pd.Series(papers)
            .groupby(keys)
            .max()
            .reindex(pair_keys(self.regulators, self.targets), fill_value=1)
        )
        return replace(self, values=self.values * np.sqrt(most.to_numpy()))
