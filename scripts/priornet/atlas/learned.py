"""All that is learned from the library, made once and kept in the shared cache."""

from dataclasses import dataclass

import numpy as np

from priornet.atlas.potentials import Potentials
from priornet.atlas.ranker import Ranker
from priornet.model.atlas import Library
from priornet.runtime.cache import cached
from priornet.runtime.logs import log
from priornet.sources.library import library_inputs, read_library
from priornet.sources.store import Store


@dataclass(frozen=True)
class Atlas:
    genes: np.ndarray
    regulators: np.ndarray
    """Both as human Entrez ids; complexes by name."""
    potentials: Potentials
    ranker: Ranker
    experiments: int
    series: int

    @classmethod
    def learn(cls, library: Library) -> "Atlas":
        series = library.perturbations.series
        log.info("Learning regulatory potentials from %d TF perturbations.", len(series))
        learned = Potentials.learn(library), Ranker.learn(library)
        return cls(library.genes, library.regulators, *learned, len(series), len(set(series)))


def load_atlas(store: Store) -> Atlas:
    return cached("atlas", __name__, library_inputs(store), lambda: Atlas.learn(read_library(store)))
