"""From matrices over (children, parents) to the edge table."""

from functools import partial

import numpy as np

from priornet.design.design import Design
from priornet.model.dataset import Dataset
from priornet.model.edges import Edges, join, target_edges


def allowed_edges(data: Dataset) -> np.ndarray:
    return (data.slot >= 0) & ~np.eye(len(data.genes), dtype=bool)


def prior_matrix(data: Dataset) -> np.ndarray:
    prior = np.zeros((len(data.genes),) * 2)
    prior[:, data.regulators] = [data.prior_of(target) for target in range(len(data.genes))]
    return prior


def graph_edges(data: Dataset, **matrices: np.ndarray) -> Edges:
    design, allowed = Design.of(data.without_times()), allowed_edges(data)
    return join(
        [
            target_edges(
                data,
                target,
                allowed[target, data.regulators],
                partial(design.correlations, target),
                **{name: matrix[target, data.regulators] for name, matrix in matrices.items()},
            )
            for target in range(len(data.genes))
        ]
    )
