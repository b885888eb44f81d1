"""What public sources say of human TFs' targets. Matrices are (regulators, genes), in the library's orders."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

CURATED, PERTURBATION = "curated", "perturbation"
BINDING, LITERATURE, COEXPRESSION = "binding", "literature", "co-expression"


@dataclass(frozen=True)
class Listing:
    """One source."""

    name: str
    kind: str
    """Sources of one kind are pooled before anything is learned."""
    weights: sparse.csr_array
    """Negative for repression, where the source has signs."""
    is_kept_whole: bool = False
    """Whether each of its pairs gets a potential, however little it adds."""


@dataclass(frozen=True)
class Perturbations:
    """Experiments that each raised or lowered one TF."""

    responses: sparse.csr_array
    """(experiments, genes): 1 for up and -1 for down. The TF's own gene is 0."""
    regulators: np.ndarray
    """Places in the library's, or -1."""
    directions: np.ndarray
    """1 if the TF was raised, and -1 if it was lowered."""
    series: np.ndarray
    """GEO accessions."""

    def only(self, rows: np.ndarray) -> "Perturbations":
        return Perturbations(
            self.responses[rows], self.regulators[rows], self.directions[rows], self.series[rows]
        )


@dataclass(frozen=True)
class Library:
    genes: np.ndarray
    """Entrez ids."""
    regulators: np.ndarray
    """Entrez ids, and the names of complexes."""
    symbols: np.ndarray
    """Of the regulators."""
    listings: list[Listing]
    perturbations: Perturbations

    def without_series(self, series: "np.ndarray | list[str]") -> "Library":
        kept = np.flatnonzero(~np.isin(self.perturbations.series, series))
        return replace(self, perturbations=self.perturbations.only(kept))

    def pooled(self) -> dict[str, sparse.csr_array]:
        """By kind."""
        pools: dict[str, sparse.csr_array] = {}
        for one in self.listings:
            pools[one.kind] = pools[one.kind] + one.weights if one.kind in pools else one.weights
        # Most peaks do nothing. Those that several experiments share do more than their sum.
        pools[BINDING] = pools[BINDING].power(2)
        return pools
