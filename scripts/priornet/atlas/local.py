"""The atlas on a data set's own genes: its prior, its regulons and its ranking of drivers."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from priornet.atlas.gene_map import GeneMap
from priornet.atlas.learned import Atlas, load_atlas
from priornet.atlas.local_ranker import LocalRanker, handicaps
from priornet.atlas.potentials import Potentials
from priornet.loading.pairs import Pairs
from priornet.model.atlas import Listing
from priornet.model.dataset import Candidates, Dataset, pair_keys
from priornet.model.knowledge import Prior
from priornet.model.names import EXPRESSED, GeneIndex
from priornet.model.regulons import AtlasRegulons
from priornet.model.signature import SignatureSet
from priornet.priors.log_odds import expit
from priornet.runtime.errors import InputError, examples
from priornet.sources.library import read_library
from priornet.sources.store import Store

LEAST_KNOWN = 0.1
"""Of the genes. With fewer, the organism is wrong."""
CURATED_GAIN = 0.5
"""Of the best potential, what a curated edge gets besides its own: the training lists miss most of its responses."""
Data = TypeVar("Data", Dataset, SignatureSet)


def with_potentials(
    data: Data, index: GeneIndex, evidence: Mapping[str, Pairs], organism: str, store: Store
) -> tuple[Data, Atlas]:
    """With `evidence` of the user's, everything is learned again."""
    atlas, genes = load_atlas(store), GeneMap.of(index, organism, store)
    columns = pd.Index(atlas.genes).get_indexer(genes.human)
    if (columns >= 0).sum() < LEAST_KNOWN * min(len(columns), len(atlas.genes)):
        raise InputError(
            f"Only {(columns >= 0).sum()} of the {len(columns)} genes, such as {examples(data.genes)}, are known to "
            f"the regulatory potentials for {organism}. Check `organism`, or write `prior: none`."
        )
    if evidence:
        atlas = _with_evidence(evidence, genes, columns, store)
    return on_genes(data, index, genes, atlas), atlas


def on_genes(data: Data, index: GeneIndex, genes: GeneMap, atlas: Atlas) -> Data:
    columns = pd.Index(atlas.genes).get_indexer(genes.human)
    regulators = _regulators(data, index, genes, atlas)
    potentials, mapped = atlas.potentials, np.flatnonzero(columns >= 0)
    # Pairs are numbered from 1, so that each finds its values again after rows and columns were picked.
    listed = potentials.evidence
    numbers = sparse.csr_array(
        (np.arange(1, listed.nnz + 1, dtype=np.int32), listed.indices, listed.indptr), listed.shape
    )
    pairs = numbers[regulators["row"].to_numpy()][:, columns[mapped]].tocoo()
    pair, owner, target = pairs.data - 1, pairs.row, mapped[pairs.col]
    own_gene = regulators["gene"].to_numpy()[owner]
    prior = _prior(data, potentials, pair, own_gene, target)

    kept = potentials.regulon_weights[pair] != 0
    if rulings := data.knowledge.rulings:
        ruled = pair_keys(
            data.regulators[rulings.slots], np.repeat(np.arange(len(data.genes)), np.diff(rulings.starts))
        )
        kept[kept] = ~np.isin(pair_keys(own_gene[kept], target[kept]), ruled[rulings.values == 0])
    to_atlas = sparse.csr_array(
        (np.ones(len(mapped), np.float32), (mapped, columns[mapped])), (len(columns), len(atlas.genes))
    )
    regulons = AtlasRegulons(
        names=regulators["name"].tolist(),
        symbols=regulators["symbol"].tolist(),
        expressed=regulators["expressed"].tolist(),
        regulators=owner[kept],
        targets=target[kept],
        weights=potentials.regulon_weights[pair[kept]],
        curated=potentials.curated[pair[kept]],
        listed_by=potentials.listed_by[pair[kept]],
        sources=potentials.sources,
        ranker=LocalRanker(
            atlas.ranker, to_atlas, regulators["row"].to_numpy(), handicaps(regulators, genes, atlas)
        ),
    )
    knowledge = data.knowledge.with_prior(prior, "regulatory potentials")
    return replace(data, knowledge=replace(knowledge, atlas=regulons))


def _prior(
    data: Dataset | SignatureSet,
    potentials: Potentials,
    pair: np.ndarray,
    regulator: np.ndarray,
    target: np.ndarray,
) -> Prior:
    """`pair` are places among the potentials, and the others among the data's genes."""
    slots = np.append(Candidates(data.genes, data.regulators).slot, -1)[regulator]
    pair, target, slots = (values[slots >= 0] for values in (pair, target, slots))
    rest = float(expit(potentials.baseline))
    best = float(expit(potentials.evidence.data.max() + potentials.baseline))
    probabilities = potentials.probabilities[pair] + CURATED_GAIN * (best - rest) * (
        potentials.curated[pair] != 0
    )
    shape = len(data.genes), len(data.regulators)
    prior = Prior.from_pairs(target, slots, probabilities, shape, rest, potentials.signs[pair])
    return replace(prior, full_support=best)


def _regulators(data: Dataset | SignatureSet, index: GeneIndex, genes: GeneMap, atlas: Atlas) -> pd.DataFrame:
    """Those of the atlas that the organism has, and the user allows. `gene` is -1 without a row in use."""
    gene_of, found = {id_: gene for gene, id_ in reversed(list(enumerate(genes.own)))}, []
    for row, human in enumerate(atlas.regulators):
        for id_ in genes.of_human(human):
            symbol = index.aliases.symbols.get(id_, id_)
            if id_ in gene_of:
                found.append((row, gene_of[id_], data.genes[gene_of[id_]], symbol, EXPRESSED, id_))
            else:
                outsider = index.outsider(symbol)
                found.append((row, -1, outsider.name, outsider.symbol, outsider.expressed, id_))
    table = pd.DataFrame(found, columns=["row", "gene", "name", "symbol", "expressed", "id"]).drop_duplicates(
        "name"
    )
    return table if index.regulators is None else table[table["gene"].isin(index.regulators)]


def _with_evidence(evidence: Mapping[str, Pairs], genes: GeneMap, columns: np.ndarray, store: Store) -> Atlas:
    """Each table is a kind of its own, whose scores count by rank."""
    library = read_library(store)
    rows, listings = pd.Index(library.regulators).get_indexer(genes.human), []
    for name, pairs in evidence.items():
        ends = rows[pairs.regulators], columns[pairs.targets]
        kept = (ends[0] >= 0) & (ends[1] >= 0) & (pairs.regulators != pairs.targets) & (pairs.values != 0)
        if not kept.any():
            raise InputError(
                f"{pairs.entry.source}: none of its pairs joins a TF and a gene that the regulatory potentials know."
            )
        ranks = pd.Series(np.abs(pairs.values[kept])).rank(pct=True).to_numpy(np.float32)
        weights = sparse.csr_array(
            (ranks, (ends[0][kept], ends[1][kept])), (len(library.regulators), len(library.genes))
        )
        listings.append(Listing(f"your {name}", f"your {name}", weights, is_kept_whole=True))
    return Atlas.learn(replace(library, listings=[*library.listings, *listings]))
