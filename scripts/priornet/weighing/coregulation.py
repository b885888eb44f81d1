"""Evidence from co-regulation: whether a gene moves with a regulator's other listed targets.

A regulator's mRNA often says little of its activity, but its targets do (Mordelet & Vert 2008). Each gene is
judged with its own edges held out, and how well that finds them sets the strength of the evidence.
"""

from dataclasses import dataclass, replace

import numpy as np

from priornet.design.levels import sample_covariates
from priornet.model.vectors import evenly, in_slots, without
from priornet.priors.log_odds import logit
from priornet.priors.logistic import fit_logistic
from priornet.weighing.belief import PAIRS_SAMPLED, Belief
from priornet.weighing.likeness import embedding, predict, teacher_groups

FEWEST_TEACHERS = 10
PSEUDO_TARGETS = 0.3
"""Keeps the share of a regulator with one listed target above 0 when that target is held out."""
SLOPE_SPREAD = 0.5
"""In log-odds per standard deviation of likeness. It holds the slope near 0 where there are few edges."""


@dataclass(frozen=True)
class Coregulation:
    """Rows are the genes, then any further profiles that were given."""

    regulators: int
    slots: np.ndarray
    """The regulators that have listed targets."""
    log_ratios: np.ndarray  # (rows, slots)
    signs: np.ndarray | None
    """(rows, slots): the likeness to activated targets, less that to repressed ones."""

    @classmethod
    def of(cls, belief: Belief, more_profiles: np.ndarray) -> "Coregulation":
        data, experiment, knowledge = belief.data, belief.data.experiment, belief.data.knowledge
        if knowledge.prior and not knowledge.prior.directed:
            # Partners move together whoever regulates them, so they would confirm any such prior.
            belief = Belief.of(replace(data, knowledge=replace(knowledge, prior=knowledge.rulings)))
        teachers = np.flatnonzero(belief.studied & experiment.measurable)
        if len(teachers) < FEWEST_TEACHERS:
            return cls.none(belief, more_profiles)
        slots = np.union1d(np.flatnonzero(belief.counts), belief.known.slots)
        values = without(np.vstack([experiment.sample_values, more_profiles]), sample_covariates(experiment))
        measured = np.append(experiment.measurable, np.ones(len(more_profiles), bool))[:, None]
        likeness, signs = _likeness(
            belief, embedding(values, np.flatnonzero(experiment.measurable)), teachers, slots
        )

        sample = evenly(teachers, max(PAIRS_SAMPLED // len(slots), belief.sample_size))
        labels = belief.claims(sample)[:, slots]
        top, pseudo = labels.max() + 1e-12, PSEUDO_TARGETS / len(sample)
        labels /= top
        # In standard deviations of the labels, a rare regulator's likeness counts as much as a common one's.
        spreads = top * np.sqrt(labels.var(axis=0) + pseudo)
        likeness = np.arcsinh(likeness / spreads)
        held_out_share = logit(((labels.sum(axis=0) - labels) / len(sample) + pseudo).clip(max=1 - pseudo))
        others = sample[:, None] != data.regulators[slots]
        intercept, slope = _calibration(likeness[sample][others], held_out_share[others], labels[others])
        log_ratios = (intercept + slope * likeness) * measured
        return cls(
            len(data.regulators),
            slots,
            log_ratios,
            np.arcsinh(signs / spreads) * measured if signs.size else None,
        )

    @classmethod
    def none(cls, belief: Belief, more_profiles: np.ndarray) -> "Coregulation":
        empty = np.empty((len(belief.studied) + len(more_profiles), 0))
        return cls(len(belief.counts), np.empty(0, int), empty, None)

    def evidence(self, rows: np.ndarray | int) -> np.ndarray:
        return in_slots(self.log_ratios[rows], self.slots, self.regulators)

    def sign_evidence(self, rows: np.ndarray | int) -> np.ndarray:
        signs = 0 * self.log_ratios[rows] if self.signs is None else self.signs[rows]
        return in_slots(signs, self.slots, self.regulators)


def _likeness(
    belief: Belief, points: np.ndarray, teachers: np.ndarray, slots: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's predicted claims, plain and signed. Without signs, the latter have no columns."""
    groups, signed = teacher_groups(teachers), belief.has_signs
    total = np.zeros((len(points), len(slots) * (1 + signed)), np.float32)
    for group in groups:
        labels = belief.claims(group)[:, slots]
        if signed:
            labels = np.hstack([labels, labels * [belief.signs(gene)[slots] for gene in group]])
        total += predict(points, group, labels) / len(groups)
    return total[:, : len(slots)], total[:, len(slots) :]


def _calibration(likeness: np.ndarray, offset: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """The line from likeness to a log-likelihood ratio. Unlikeness is never evidence for an edge."""
    design = np.column_stack([np.ones(len(labels)), likeness])
    # Likeness is small where the ridge is large, so the slope's prior follows its spread among the edges.
    spread = np.sqrt(np.average(np.square(likeness), weights=labels + 1e-12))
    precision = np.array([1.0, (spread / SLOPE_SPREAD) ** 2 + 1e-12])
    intercept, slope = fit_logistic(design, labels, np.zeros(2), offset.astype(float), precision)[0].tolist()
    return (intercept, slope) if slope > 0 else (0.0, 0.0)
