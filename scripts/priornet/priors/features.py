"""The evidence on a regulator and a target. Each feature gives a block (regulators, targets) on demand."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from priornet.model.vectors import standardise
from priornet.priors.cocitation import incidence
from priornet.priors.go_similarity import GoSimilarity
from priornet.sources.gene_ontology import GeneOntology
from priornet.sources.regulation import Regulation

Feature = Callable[[np.ndarray, np.ndarray], np.ndarray]
CHIP = "ChIP, -log10 p"
MOTIF = "motif score"
ROLES = {"regulator binds DNA as a TF": "GO:0003700", "regulator regulates transcription": "GO:0006355"}


def public_features(go: GeneOntology, regulation: Regulation, genes: pd.Index) -> dict[str, Feature]:
    """The paper's five families and motifs, as far as the organism has them. NaN marks what was not measured."""
    features: dict[str, Feature] = {}
    for name, arrays in regulation.compendia.items():
        centred = arrays.sub(arrays.mean(axis=1), axis=0).fillna(0).reindex(genes)
        features[f"co-expression, {name}"] = partial(_correlation, standardise(centred.to_numpy())[0])
    if regulation.chip is not None:
        p_values = regulation.chip.clip(lower=regulation.chip[regulation.chip > 0].min(axis=None))
        strength = np.vstack([-np.log10(p_values.reindex(genes).to_numpy().T), np.full(len(genes), np.nan)])
        assay = p_values.columns.get_indexer(genes)  # -1 leads to the row of NaN
        features[CHIP] = lambda rows, columns: strength[np.ix_(assay[rows], columns)]
    if regulation.motifs is not None:
        features[MOTIF] = motif_feature(regulation.motifs, genes)
    of_regulator = {name: genes.isin(go.genes_under(term)).astype(float) for name, term in ROLES.items()}
    if regulation.variants is not None:
        counts = np.log1p(regulation.variants.reindex(genes, fill_value=0))
        of_regulator |= {f"regulator's {kind}, log": values.to_numpy() for kind, values in counts.items()}
    features |= {name: partial(_of_regulator, values) for name, values in of_regulator.items()}
    terms = incidence(genes, go.annotations["gene"], go.annotations["term"])
    features["shared GO terms, log"] = lambda rows, columns: np.log1p(
        (terms[rows] @ terms[columns].T).toarray()
    )
    features["GO similarity"] = GoSimilarity(go, genes).between
    return features


def listed_feature(regulators: np.ndarray, targets: np.ndarray, values: np.ndarray, genes: int) -> Feature:
    """A user's evidence. Pairs that it does not list get 0, and one listed twice gets its largest value."""
    largest = pd.Series(values).groupby([regulators, targets]).max()
    ends = tuple(largest.index.get_level_values(side) for side in (0, 1))
    matrix = sparse.csr_array((largest.to_numpy(), ends), (genes, genes))
    return lambda rows, columns: matrix[rows][:, columns].toarray()


def motif_feature(motifs: pd.DataFrame, genes: pd.Index) -> Feature:
    """A promoter without the motif gets 0. A regulator whose motif is unknown was not measured."""
    regulators, targets = (genes.get_indexer(motifs[end]) for end in ("regulator", "target"))
    kept = (regulators >= 0) & (targets >= 0)
    scores = listed_feature(regulators[kept], targets[kept], motifs["score"].to_numpy()[kept], len(genes))
    has_motif = genes.isin(motifs["regulator"])
    return lambda rows, columns: np.where(has_motif[rows, None], scores(rows, columns), np.nan)


def of_pairs(feature: Feature, pairs: np.ndarray) -> np.ndarray:
    (rows, row), (columns, column) = (np.unique(side, return_inverse=True) for side in pairs.T)
    return feature(rows, columns)[row, column]


def _correlation(profiles: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.abs(profiles[rows] @ profiles[columns].T)


def _of_regulator(values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    return np.broadcast_to(values[rows, None], (len(rows), len(columns)))
