"""What the evidence finds when it is put to the test: on held-out edges, and on genes whose signal is destroyed."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from priornet.evidence.coregulation import held_out_shares
from priornet.evidence.likeness import blocks_of
from priornet.evidence.regression import Dependence, Surveyed
from priornet.evidence.scrambling import BEYOND_CHANCE
from priornet.model.dataset import Dataset
from priornet.model.experiment import Experiment
from priornet.model.knowledge import REGULATORS_PER_GENE
from priornet.priors.claims import Claims
from priornet.priors.log_odds import expit, logit
from priornet.runtime.seeds import generator


def has_enough_samples(data: Dataset) -> bool:
    """To compare profiles. In fewer dimensions than the log of their number, genes have near twins by chance.

    Where replicates show which genes respond, profiles must do better, and tell all the pairs apart.
    """
    design = data.experiment.design
    rivals = len(data.genes) * (len(data.regulators) if design.factors and design.has_replicates else 1)
    return bool(len(design.sizes) - len(design.adjustment) - 1 > np.log(rivals))


def beats_shuffled_genes(dependence: Dependence, real: Surveyed, shuffled: Surveyed) -> bool:
    """Whether the regression finds over twice as much in the genes as in shuffled ones, or else fits them better.

    A finding counts by its log-odds, so that one sure edge is enough and a few chance ones are not.
    """
    findings, fits = [], []
    for found in (real, shuffled):
        odds = dependence.odds(found.targets)
        # A dependence is a finding even where its direction is open.
        odds = replace(odds, reverse=np.full(odds.reverse.shape, -np.inf))
        hub, own = dependence.evidence(odds, found.log_factors)
        before = odds.edge + hub
        findings.append(np.maximum(before + own, 0).sum(where=before < 0) / len(own))
        fits.append(np.log1p(expit(before) * np.expm1(own)).sum(axis=1))
    by_chance = np.log(real.log_factors.size)  # the best of so many pairs
    if (findings[0] - 2 * findings[1]) * len(real.targets) > by_chance:
        return True
    error = np.sqrt(sum(one.var() / len(one) for one in fits))
    # Weak evidence that is mostly not hidden may refine a table of probabilities. Elsewhere its few chance
    # findings would be the whole network.
    refines = not dependence.belief.claims.is_list and dependence.typical_hidden < 0.5
    is_enough = refines or fits[0].sum() > by_chance
    fits_better = is_enough and fits[0].mean() - fits[1].mean() > BEYOND_CHANCE * error
    return bool(fits_better and findings[0] >= 2 * findings[1])


def held_out_recovery(claims: Claims, genes: np.ndarray, from_data: np.ndarray) -> dict[str, Any]:
    """The share of these genes' listed edges that are among as many best guesses, made without their blocks.

    Of a prior that lists more edges than genes have, the strongest count.
    """
    labels, others = claims.values(genes), genes[:, None] != claims.data.regulators
    ranked = np.sort(labels[labels > 0])[::-1]
    listed = labels >= ranked[: round(REGULATORS_PER_GENE * len(genes))][-1]
    usual = logit(held_out_shares(listed.astype(np.float32), blocks_of(len(claims.studied))[genes]))
    listed = listed[others]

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
        orders = np.tile(np.arange(len(experiment.series)), (len(genes), 1))
        for order, gene in zip(orders, genes, strict=True):
            # A value that a perturbation set stays where the regression leaves it out.
            rng, points = (
                generator(seed, "destroy", experiment.genes[gene]),
                order[experiment.regulated[gene]],
            )
            if experiment.is_time_series:
                order[points] = np.roll(
                    points, rng.integers(len(points) // 4, len(points) - len(points) // 4) or 1
                )
            else:
                order[points] = rng.permutation(points)
        return cls(genes, orders)

    def reordered(self, levels: np.ndarray) -> np.ndarray:
        """These genes' rows of (all genes, points)."""
        return np.take_along_axis(levels[self.genes], self.orders, axis=1)

    def profiles(self, experiment: Experiment) -> np.ndarray:
        """(genes, samples)."""
        return self.reordered(experiment.values)[:, experiment.point_of_sample]
