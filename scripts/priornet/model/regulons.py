"""The targets of regulators that need no row of expression, such as complexes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from priornet.model.names import Outsider


@dataclass(frozen=True)
class Regulons:
    """Regulators are in order of name, and edges in order of regulator and target."""

    names: list[str]
    symbols: list[str]
    expressed: list[str]
    regulators: np.ndarray  # (edges,): places in `names`
    targets: np.ndarray  # (edges,): gene numbers
    values: np.ndarray  # (edges,): probabilities; 1 for a known edge
    signs: np.ndarray  # (edges,): 1, -1, or 0 for unknown


@dataclass(frozen=True)
class Citations:
    """The edges that several papers report."""

    regulators: list[str]
    targets: np.ndarray
    papers: np.ndarray


class DriverRanker(Protocol):
    def effects(self, statistics: Sequence[np.ndarray], curated: np.ndarray) -> np.ndarray:
        """(signatures, regulators), from each signature and the effects of the curated targets in it."""


@dataclass(frozen=True)
class AtlasRegulons:
    """What the regulatory potentials of a vertebrate give its drivers. The arrays have an entry for each edge."""

    names: list[str]
    symbols: list[str]
    expressed: list[str]
    regulators: np.ndarray  # places in `names`
    targets: np.ndarray
    weights: np.ndarray  # negative for repression
    curated: np.ndarray  # the same for curated edges, and 0 for the others
    listed_by: np.ndarray  # a bit for each of `sources`
    sources: list[str]
    ranker: DriverRanker


@dataclass(frozen=True)
class OutsideEdges:
    """A table's rows whose target is a gene and whose regulator is not. A pair may recur."""

    outsiders: list[Outsider]
    regulators: np.ndarray  # places in `outsiders`
    targets: np.ndarray
    values: np.ndarray
    signs: np.ndarray


def agreed_signs(edge: np.ndarray, signs: np.ndarray, edges: int) -> np.ndarray:
    """The sign of each edge from those of its rows; 0 where they disagree."""
    activates, represses = (np.bincount(edge[signs == sign], minlength=edges) > 0 for sign in (1, -1))
    return activates.astype(np.int8) - represses


def gather_regulons(tables: Sequence[OutsideEdges], allowed: set[str] | None) -> Regulons | None:
    """A pair that recurs takes its highest probability. `allowed` holds keys of outsiders."""
    everyone = sorted((one for table in tables for one in table.outsiders), key=lambda one: one.name)
    distinct: dict[str, Outsider] = {}
    for one in everyone:
        if allowed is None or one.key in allowed:
            distinct.setdefault(one.key, one)
    if not distinct:
        return None
    place = {key: i for i, key in enumerate(distinct)}
    regulators = np.concatenate(
        [np.array([place.get(one.key, -1) for one in table.outsiders])[table.regulators] for table in tables]
    )
    targets = np.concatenate([table.targets for table in tables])
    values = np.concatenate([table.values for table in tables])
    signs = np.concatenate([table.signs for table in tables])
    kept = (regulators >= 0) & (values > 0)
    if not kept.any():
        return None
    shape = len(distinct), targets.max() + 1
    pairs, edge = np.unique(
        np.ravel_multi_index((regulators[kept], targets[kept]), shape), return_inverse=True
    )
    highest = np.zeros(len(pairs))
    np.maximum.at(highest, edge, values[kept])
    regulators, targets = np.unravel_index(pairs, shape)
    present, regulators = np.unique(regulators, return_inverse=True)
    outsiders = list(distinct.values())
    return Regulons(
        names=[outsiders[i].name for i in present],
        symbols=[outsiders[i].symbol for i in present],
        expressed=[outsiders[i].expressed for i in present],
        regulators=regulators.astype(np.int32),
        targets=targets.astype(np.int32),
        values=highest,
        signs=agreed_signs(edge, signs[kept], len(pairs)),
    )
