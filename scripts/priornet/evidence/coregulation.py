"""Evidence from co-regulation: whether a gene moves with a regulator's other listed targets.

A regulator's mRNA often says little of its activity, but its targets do (Mordelet & Vert 2008). Each gene is
judged with the edges of its block held out, and how well that finds them sets the strength of the evidence.
"""

from dataclasses import dataclass, replace

import numpy as np

from priornet.design.levels import sample_covariates
from priornet.design.outliers import ordinary_share
from priornet.evidence.likeness import blocks_of, embedding, predict, teacher_groups
from priornet.evidence.pairs import PairEvidence
from priornet.evidence.scrambling import BEYOND_CHANCE, lead_over_scrambled
from priornet.model.factors import indicators
from priornet.model.vectors import evenly, without
from priornet.priors.claims import Claims
from priornet.priors.log_odds import logit
from priornet.priors.logistic import fit_logistic

PAIRS_SAMPLED, FEWEST_GENES_SAMPLED = 500_000, 200


def sample_of(genes: np.ndarray, regulators: int) -> np.ndarray:
    """As many as are quick to learn from."""
    return evenly(genes, max(PAIRS_SAMPLED // regulators, FEWEST_GENES_SAMPLED))


def held_out_shares(labels: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """(genes, regulators): each regulator's mean label in the other blocks, with half a target added."""
    members = indicators(blocks).astype(np.float32)
    shares = (labels.sum(axis=0) - members @ labels + 0.5) / (len(labels) - members.sum(axis=1)[:, None] + 1)
    return shares[members.argmax(axis=0)]


@dataclass(frozen=True)
class Profiles:
    """The genes as points, and then any further profiles."""

    claims: Claims
    points: np.ndarray
    """Of unit length, or 0 for a gene that is no evidence."""
    trust: np.ndarray
    """(points, 1): the share of each that is not owed to a few extreme samples, such as stray cells."""
    teachers: np.ndarray
    blocks: np.ndarray

    @classmethod
    def of(cls, claims: Claims, more: np.ndarray) -> "Profiles | None":
        data, experiment, knowledge = claims.data, claims.data.experiment, claims.data.knowledge
        if knowledge.prior and not knowledge.prior.directed:
            # Partners move together whoever regulates them, so they would confirm any such prior.
            claims = Claims.of(replace(data, knowledge=replace(knowledge, prior=knowledge.rulings)))
        teachers, blocks = np.flatnonzero(claims.studied & experiment.measurable), blocks_of(len(data.genes))
        if len(set(blocks[teachers])) < 2:
            return None
        values = without(np.vstack([experiment.sample_values, more]), sample_covariates(experiment))
        points = embedding(values, np.flatnonzero(experiment.measurable))
        points[: len(data.genes)] *= experiment.measurable[:, None]
        return cls(
            claims,
            points,
            ordinary_share(values)[:, None] * points.any(axis=1, keepdims=True),
            teachers,
            blocks,
        )

    def coregulation(self) -> PairEvidence:
        """It has nothing to say where likeness does not find the held-out edges."""
        claims, slots = self.claims, self.claims.slots
        likeness, groups = (
            np.zeros((len(self.points), len(slots)), np.float32),
            teacher_groups(self.teachers, self.blocks),
        )
        for group in groups:
            likeness += predict(self.points, group, claims.values(group)[:, slots], self.blocks[group])
        sample = sample_of(self.teachers, len(slots))
        labels = claims.values(sample)[:, slots]
        top = labels.max() + 1e-12
        labels /= top
        # In standard deviations of the labels, a rare regulator's likeness counts as much as a common one's.
        likeness = np.arcsinh(
            likeness / (len(groups) * top * np.sqrt(labels.var(axis=0) + 0.5 / len(sample)))
        )
        if (lead := lead_over_scrambled(labels, likeness[sample], is_mutual=True)) <= BEYOND_CHANCE:
            return PairEvidence.none(len(self.points), len(claims.data.regulators))
        # A second term, in the regulator's own spread, tells those whose targets move together from the others.
        spreads = likeness[: len(self.blocks)].std(axis=0) + 1e-6
        others = sample[:, None] != claims.data.regulators[slots]
        own, usual = likeness[sample][others], np.arcsinh(likeness[sample] / spreads)[others]
        offset = logit(held_out_shares(labels, self.blocks[sample]))[others].astype(float)
        design = np.column_stack([np.ones(len(own)), own, usual])
        # Likeness is small where the ridge is large, so each slope's prior follows its spread among the edges.
        precision = np.average(np.square(design), axis=0, weights=labels[others] + 1e-12) + 1e-12
        line = fit_logistic(design, labels[others], np.zeros(3), offset, precision)[0]
        log_ratios = (line[0] + line[1] * likeness + line[2] * np.arcsinh(likeness / spreads)) * self.trust
        if not claims.is_list:  # nothing else limits what a near-chance lead would add to its probabilities
            log_ratios *= 1 - (BEYOND_CHANCE / lead) ** 2
        return PairEvidence(len(claims.data.regulators), slots, log_ratios.astype(np.float32))
