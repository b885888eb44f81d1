"""How well a signature matches each regulator's targets, by each kind of source."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from priornet.atlas.views import Views
from priornet.model.atlas import BINDING, CURATED, LITERATURE, PERTURBATION, Library
from priornet.model.factors import levels

HOUSEKEEPING = 1000
FEWEST_TO_COMPARE = 30


@dataclass(frozen=True)
class Matcher:
    views: Views
    pooled: dict[str, sparse.csr_array]
    experiments: sparse.csr_array
    """(experiments, genes): the perturbations, weighted as the views are, in rows of unit length."""
    directions: np.ndarray
    owners: sparse.csr_array
    """(regulators, experiments): the weight of each of a regulator's own. A series has the same length in all."""

    @classmethod
    def learn(cls, library: Library) -> "Matcher":
        known = library.perturbations
        views = Views.learn(known.responses)
        weighted = known.responses * views.gene_weights
        experiments = sparse.csr_array(weighted / np.sqrt(weighted.power(2).sum(axis=1))[:, None])
        study, own = levels(known.regulators, known.series), np.flatnonzero(known.regulators >= 0)
        weights = (np.bincount(study)[study] ** -0.5).astype(np.float32)
        owners = sparse.csr_array(
            (weights[own], (known.regulators[own], own)), (len(library.regulators), len(study))
        )
        pooled = library.pooled()
        # Whichever way it points, a curated edge is also a mention in the literature.
        pooled[LITERATURE] = pooled[LITERATURE] + abs(pooled[CURATED]) / 2
        return cls(views, pooled, experiments, known.directions.astype(np.float32), owners)

    @property
    def kinds(self) -> list[str]:
        return [*self.pooled, PERTURBATION]

    @property
    def housekeeping(self) -> np.ndarray:
        """The genes at which most TFs are found, whose promoters are open in every cell."""
        return np.argsort(-self.pooled[BINDING].sum(axis=0), kind="stable")[:HOUSEKEEPING]

    def matches(self, responses: np.ndarray, usable: np.ndarray | None = None) -> np.ndarray:
        """(views, signatures, regulators, kinds), in standard units within a signature. NaN where a kind is silent.

        `usable` (signatures, experiments) says which perturbations each signature may be compared with.
        """
        count, views = len(responses), np.ascontiguousarray(np.vstack(self.views.of(responses)).T)
        gaps, pattern = np.unique(np.packbits(np.isnan(responses), axis=1), axis=0, return_inverse=True)
        measured = 1 - np.unpackbits(gaps, axis=1, count=len(views)).T.astype(np.float32)
        parts = [
            _standardised((weights @ views).T.reshape(2, count, -1), (weights.power(2) @ measured).T[pattern])
            for weights in self.pooled.values()
        ]
        usable = (
            np.ones((count, len(self.directions)), np.float32)
            if usable is None
            else usable.astype(np.float32)
        )
        likeness = (self.experiments @ views).T.reshape(2, count, -1) * usable
        likeness[0] *= self.directions
        sums = np.array([view @ self.owners.T for view in likeness])
        return np.stack([*parts, _standardised(sums, usable @ self.owners.power(2).T)], axis=-1)


def centre_and_spread(values: np.ndarray, axis: int) -> tuple[np.ndarray, np.ndarray]:
    """Of the values that are present. The spread is from absolute deviations, so that real drivers hardly widen it."""
    counts = (~np.isnan(values)).sum(axis, keepdims=True, dtype=np.float32).clip(min=1)
    centre = np.nansum(values, axis, keepdims=True) / counts
    return centre, np.nansum(np.abs(values - centre), axis, keepdims=True) / counts * (np.pi / 2) ** 0.5


def _standardised(sums: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """A few regulators, as in a user's own table, are not compared with each other."""
    values = sums / np.sqrt(np.where(squares > 0, squares, np.nan))
    if (squares > 0).any(axis=0).sum() < FEWEST_TO_COMPARE:
        return values
    centre, spread = centre_and_spread(values, -1)
    return (values - centre) / (spread + 1e-12)
