"""All the networks of a data set against its references, each beside the prior alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from priornet.assess.assessment import Assessment, assess
from priornet.assess.universe import Universe
from priornet.loading.reference import ReferenceTables
from priornet.network.selection import Network

BASELINE = "prior-only"


@dataclass(frozen=True)
class Entrant:
    network: Network
    unscored: np.ndarray
    """The pairs that its method, or that method's prior, learned from."""


def compare(
    entrants: dict[str, Entrant],
    shared: np.ndarray,
    references: dict[str, ReferenceTables],
    draws: int,
    seed: int,
) -> tuple[list[Assessment], dict[str, Universe]]:
    """No method is scored on the `shared` pairs. One that learned from more loses those too, and it alone."""
    if not references:
        return [], {}
    genes = len(next(iter(entrants.values())).network.genes)

    def universes_without(unscored: np.ndarray) -> dict[str, Universe]:
        return {name: Universe(one.without(unscored), unscored, genes) for name, one in references.items()}

    common = universes_without(shared)
    assessments: list[Assessment] = []
    for method, entrant in entrants.items():
        universes, unscored = common, _union([shared, entrant.unscored])
        if len(unscored) > len(_union([shared])):
            universes = universes_without(unscored)
        baseline = entrants[BASELINE].network if BASELINE in entrants and method != BASELINE else None
        assessments += [
            assess(entrant.network, universe, method, name, draws, seed, baseline)
            for name, universe in universes.items()
        ]
    return assessments, common


def _union(pairs: Iterable[np.ndarray]) -> np.ndarray:
    return np.unique(np.vstack(list(pairs)), axis=0)
