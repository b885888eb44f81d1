"""Lin's similarity on biological process: for two genes, the maximum over their pairs of terms."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy import sparse

from priornet.runtime.jit import kernel
from priornet.sources.gene_ontology import GeneOntology


class GoSimilarity:
    """Two terms score 2 IC(a) / (IC(s) + IC(t)) at their most informative common ancestor a.

    So under each ancestor only a gene's least informative term can win. With that one number per gene and
    ancestor, no pair of terms is ever visited.
    """

    def __init__(self, go: GeneOntology, genes: pd.Index) -> None:
        process = go.annotations[go.annotations["namespace"] == "biological_process"]
        terms_of = process.groupby("gene")["term"].agg(list)
        under = Counter(
            term for terms in terms_of for term in frozenset().union(*(go.ancestors[term] for term in terms))
        )
        content = {term: np.log(len(terms_of) / under[term]) for term in sorted(under)}
        column = {term: i for i, term in enumerate(content)}
        entries = []
        for row, terms in zip(genes.get_indexer(terms_of.index).tolist(), terms_of, strict=True):
            by_content = sorted(terms, key=content.__getitem__, reverse=True) if row >= 0 else []
            lowest = {above: content[term] for term in by_content for above in go.ancestors[term]}
            entries += [(row, column[above], value) for above, value in lowest.items() if content[above]]
        rows, columns, least = np.reshape(entries, (-1, 3)).T
        self.content = np.array(list(content.values()))
        self.least = sparse.csr_array(
            (least, (rows.astype(int), columns.astype(int))), (len(genes), len(content))
        )
        self.annotated = genes.isin(terms_of.index)

    def between(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """NaN where either gene has no annotation."""
        by_gene, by_term = self.least[rows], self.least[columns].tocsc()
        similarity = np.zeros((len(rows), len(columns)))
        _best_ancestors(*_parts(by_gene), *_parts(by_term), self.content, similarity)
        similarity[~self.annotated[rows]] = similarity[:, ~self.annotated[columns]] = np.nan
        return similarity


def _parts(matrix: sparse.csr_array | sparse.csc_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data


@kernel
def _best_ancestors(
    gene_starts: np.ndarray,
    terms: np.ndarray,
    row_least: np.ndarray,
    term_starts: np.ndarray,
    genes: np.ndarray,
    column_least: np.ndarray,
    content: np.ndarray,
    similarity: np.ndarray,
) -> None:
    for row in range(len(similarity)):
        for i in range(gene_starts[row], gene_starts[row + 1]):
            shared, own = 2 * content[terms[i]], row_least[i]
            for j in range(term_starts[terms[i]], term_starts[terms[i] + 1]):
                similarity[row, genes[j]] = max(similarity[row, genes[j]], shared / (own + column_least[j]))
