"""Evidence on an edge's sign, from how a gene follows its regulator's activity."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from priornet.evidence.coregulation import Profiles
from priornet.evidence.likeness import GENES_AT_ONCE
from priornet.model.vectors import in_slots
from priornet.priors.claims import Claims


@dataclass(frozen=True)
class Following:
    """The activity is the mean of the regulator's listed targets, without the gene that is judged."""

    profiles: Profiles
    activities: np.ndarray
    """(slots, patterns). A target of unknown sign counts as activated."""
    covariance: np.ndarray
    """Of all genes' points."""
    clarity: np.ndarray
    """(slots,): how closely a listed target follows, in standard deviations of what other genes do."""

    @classmethod
    def of(cls, profiles: Profiles) -> "Following":
        points, teachers = profiles.points, profiles.teachers
        parts = np.array_split(teachers, len(teachers) // GENES_AT_ONCE + 1)
        activities = np.sum([_votes(profiles.claims, part).T @ points[part] for part in parts], axis=0)
        following = cls(profiles, activities, points.T @ points / len(points), np.empty(0))
        totals = np.zeros((3, len(activities)))
        for part in parts:
            votes = _votes(profiles.claims, part)
            totals += np.sum([votes * following._deviates(part, votes), np.abs(votes), votes**2], axis=1)
        # Less its standard error, so that a few targets that agree by chance teach nothing; and half pooled.
        own = np.maximum(totals[0] - np.sqrt(totals[2]), 0) / (totals[1] + 1e-12)
        return replace(following, clarity=(own + own.mean()) / 2)

    def log_odds(self, genes: np.ndarray) -> np.ndarray:
        """(genes, regulators): for activation against repression, were it an edge."""
        claims = self.profiles.claims
        deviates = self._deviates(genes, _votes(claims, genes))
        return in_slots(2 * self.clarity * deviates, claims.slots, len(claims.data.regulators))

    def _deviates(self, genes: np.ndarray, votes: np.ndarray) -> np.ndarray:
        points, (spread, variances) = self.profiles.points[genes], self._spread
        own = np.einsum("ij,ij->i", points @ self.covariance, points)[:, None]
        variances = variances - 2 * votes * (points @ spread.T) + votes**2 * own
        products = points @ self.activities.T - votes * points.any(axis=1)[:, None]
        return products / np.sqrt(np.maximum(variances, 1e-6))

    @cached_property
    def _spread(self) -> tuple[np.ndarray, np.ndarray]:
        spread = self.activities @ self.covariance
        return spread, np.einsum("ij,ij->i", spread, self.activities)


def _votes(claims: Claims, genes: np.ndarray) -> np.ndarray:
    values = np.maximum(claims.values(genes) - claims.base, 0)
    return np.where(claims.signs(genes) < 0, -values, values)[:, claims.slots]
