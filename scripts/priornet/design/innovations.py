"""What is new in each gene's next value, and the genomic inflation of these innovations."""

from dataclasses import dataclass

import numpy as np

from priornet.model.experiment import Experiment
from priornet.model.vectors import standardise

GENES_SAMPLED = 400
"""What all genes share is learned from this many."""
INFLATION_BY_REGULATION = 1.5
"""The inflation that regulation alone can cause: that of a hub which reaches two fifths of all genes."""


def by_chance(freedom: np.ndarray | float, quantile: float) -> np.ndarray:
    """A quantile of the squared correlation of unrelated normal vectors with this many free dimensions."""
    from scipy.special import betaincinv

    return betaincinv(0.5, np.maximum(freedom - 1, 1e-3) / 2, quantile)


@dataclass(frozen=True)
class Innovations:
    """Unit rows. At steady state both are the genes' profiles."""

    new: np.ndarray  # (genes, rows): the later value, less what the gene's own past predicts
    past: np.ndarray  # (genes, rows)

    @classmethod
    def of(cls, levels: np.ndarray, experiment: Experiment) -> "Innovations":
        earlier, later = experiment.rows
        past = standardise(levels[:, earlier])[0]
        if not experiment.is_time_series:
            return cls(past, past)
        new = standardise(levels[:, later])[0]
        return cls(standardise(new - past * np.einsum("ij,ij->i", new, past)[:, None])[0], past)

    def inflation(self, lost: int) -> float:
        """The median squared correlation of two genes, in units of what unrelated ones give.

        Regulation correlates few pairs, so it hardly moves the median. `lost` dimensions have been regressed out.
        """
        others = [self.new] if self.past is self.new else [self.new, self.past]
        median = max(float(np.median(np.square(self.new @ other.T))) for other in others)
        return median / float(by_chance(self.new.shape[1] - lost - len(others), 0.5))

    def best_predictors(self) -> np.ndarray:
        """(genes, few): the other genes that each one follows most closely; more where there are more rows."""
        genes, rows = self.new.shape
        closeness = np.abs(self.new @ self.past.T) - 2 * np.eye(genes)
        return np.argsort(-closeness, axis=1, kind="stable")[:, : min(int(np.log(rows)), genes - 1)]

    def residuals(self, predictors: np.ndarray) -> np.ndarray:
        """What least squares on each gene's predictors leaves of its innovations."""
        design = self.past[predictors]
        gram = design @ design.transpose(0, 2, 1) + 1e-9 * np.eye(predictors.shape[1])
        return self.new - np.einsum(
            "gk,gkn->gn", np.linalg.solve(gram, design @ self.new[..., None])[..., 0], design
        )
