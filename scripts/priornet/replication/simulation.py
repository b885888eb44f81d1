"""One replicate of Lo et al.'s simulation study."""

from typing import Any

import numpy as np

from priornet.assess.assessment import assess
from priornet.assess.universe import Universe
from priornet.loading.reference import Reference
from priornet.methods.method import Method
from priornet.model.dataset import Dataset
from priornet.model.knowledge import no_pairs
from priornet.network.selection import Network
from priornet.running.inference import infer_network
from priornet.runtime.seeds import generator
from priornet.simulate.fitted import FittedModel


def replicate(
    data: Dataset, truth: Network, methods: dict[str, Method], seed: int, number: int
) -> list[dict[str, Any]]:
    simulated = FittedModel.of(data, truth).simulate(generator(seed, "replicate", number))
    genes = np.arange(len(data.genes))
    universe = Universe(Reference(truth.selected_pairs(), None, genes, genes), no_pairs(), len(genes))
    return [
        assess(infer_network(method, simulated, seed, name), universe, name, "truth").row
        | {"true_edges": len(universe.positives)}
        for name, method in methods.items()
    ]
