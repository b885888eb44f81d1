"""What every run finds when it is put to the test: on held-out edges, and on genes whose signal is destroyed."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from priornet.model.experiment import Experiment
from priornet.model.knowledge import REGULATORS_PER_GENE
from priornet.priors.log_odds import logit
from priornet.runtime.seeds import generator
from priornet.weighing.belief import Belief


def held_out_recovery(belief: Belief, genes: np.ndarray, from_data: np.ndarray) -> dict[str, Any]:
    """The share of these genes' listed edges that are among as many best guesses, made without those edges.

    Of a prior that lists more edges than genes have, the strongest count.
    """
    claims = belief.claims(genes)
    others = genes[:, None] != belief.data.regulators
    ranked = np.sort(claims[claims > 0])[::-1]
    if not len(ranked):
        return {}
    listed = (claims >= ranked[: round(REGULATORS_PER_GENE * len(genes))][-1])[others]
    usual = np.broadcast_to(logit(claims.mean(axis=0).clip(1e-9, 1 - 1e-9)), claims.shape)

    def recovered(scores: np.ndarray) -> float:
        cut = np.sort(scores)[-listed.sum()]
        above, tied = scores > cut, scores == cut
        return float(
            (listed[above].sum() + (listed.sum() - above.sum()) * listed[tied].mean()) / listed.sum()
        )

    return {
        "held_out_edges": int(listed.sum()),
        "held_out_found": recovered((usual + from_data)[others]),
        "held_out_found_without_data": recovered(usual[others]),
    }


@dataclass(frozen=True)
class Destroyed:
    """Some genes, each with its points in an order of its own. A time course is rolled, to stay as smooth."""

    genes: np.ndarray
    orders: np.ndarray  # (genes, points)

    @classmethod
    def of(cls, experiment: Experiment, genes: np.ndarray, seed: int) -> "Destroyed":
        points = len(experiment.series)
        orders = np.empty((len(genes), points), int)
        for order, gene in zip(orders, genes, strict=True):
            rng = generator(seed, "destroy", experiment.genes[gene])
            if experiment.is_time_series:
                order[:] = np.roll(np.arange(points), rng.integers(max(points // 4, 1), points - points // 4))
            else:
                order[:] = rng.permutation(points)
        return cls(genes, orders)

    def reordered(self, levels: np.ndarray) -> np.ndarray:
        """These genes' rows of (all genes, points)."""
        return np.take_along_axis(levels[self.genes], self.orders, axis=1)

    def profiles(self, experiment: Experiment) -> np.ndarray:
        """(genes, samples)."""
        return self.reordered(experiment.values)[:, experiment.point_of_sample]
