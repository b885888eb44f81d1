"""The hypergeometric test that two genes share more papers than chance would give."""

from math import lgamma

import numpy as np
import pandas as pd
from scipy import sparse

from priornet.runtime.jit import kernel


def incidence(genes: pd.Index, members: pd.Series, sets: pd.Series) -> sparse.csr_array:
    """Genes x sets, from the two columns of a table without repeated rows."""
    rows, (columns, names) = genes.get_indexer(members), pd.factorize(sets)
    kept = rows >= 0
    return sparse.csr_array(
        (np.ones(kept.sum(), np.int32), (rows[kept], columns[kept])), (len(genes), len(names))
    )


class Cocitation:
    """The population is the papers that cite any gene of the organism."""

    def __init__(self, citations: pd.DataFrame, genes: pd.Index) -> None:
        self.cited = incidence(genes, citations["gene"], citations["paper"])
        self.papers = np.diff(self.cited.indptr).astype(np.int64)

    def between(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """-log10 of the p-value."""
        shared = (self.cited[rows] @ self.cited[columns].T).toarray()
        return surprise(shared, self.papers[rows], self.papers[columns], self.cited.shape[1])


@kernel
def surprise(shared: np.ndarray, row_papers: np.ndarray, column_papers: np.ndarray, total: int) -> np.ndarray:
    """-log10 P(at least `shared` papers in common), in logarithms, since it falls below any float."""
    log_factorial = np.empty(total + 1)
    for i in range(total + 1):
        log_factorial[i] = lgamma(i + 1.0)
    result = np.zeros(shared.shape)
    for row, n in enumerate(row_papers):
        for column, m in enumerate(column_papers):
            if shared[row, column] <= max(0, n + m - total):
                continue
            # Sum whichever tail leads away from the mean, so that its terms fall.
            upper = shared[row, column] * total > n * m
            k = shared[row, column] - (not upper)
            first = log_factorial[n] - log_factorial[k] - log_factorial[n - k]
            first += log_factorial[total - n] - log_factorial[m - k] - log_factorial[total - n - m + k]
            first -= log_factorial[total] - log_factorial[m] - log_factorial[total - m]
            term = tail = 1.0
            while term > 1e-17 * tail:
                if upper:
                    term *= (n - k) * (m - k) / ((k + 1) * (total - n - m + k + 1))
                else:
                    term *= k * (total - n - m + k) / ((n - k + 1) * (m - k + 1))
                k += 1 if upper else -1
                tail += term
            log_p = first + np.log(tail) if upper else np.log1p(-np.exp(first) * tail)
            result[row, column] = -log_p / np.log(10.0)
    return result
