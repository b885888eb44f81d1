"""Each comparison's ranking of the regulators, and which of them are called."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from priornet.activity.comparisons import Comparison
from priornet.activity.enrichment import FEWEST_TARGETS, Enrichment, Scores
from priornet.activity.overlap import explained_by
from priornet.model.false_discoveries import FALSE_DISCOVERY_RATE, q_values

LEADING = 10
"""Regulators of each comparison that are described even if they are not called."""


@dataclass(frozen=True)
class Ranking:
    """The arrays have an entry for every regulator."""

    comparison: Comparison
    scores: Scores
    order: np.ndarray
    """The likeliest driver first."""
    p_values: np.ndarray
    """Against other genes. NaN for no test."""
    q_values: np.ndarray
    """The largest of three: against other genes, against the replicates, and that any gene differs at all."""
    leading: np.ndarray
    """The calls and the first few, in order."""
    explained_by: np.ndarray


def rank_regulators(comparisons: list[Comparison], enrichment: Enrichment, can_test: bool) -> list[Ranking]:
    noise_of, rankings = lru_cache(1)(enrichment.replicate_noise), []
    for comparison, difference in zip(comparisons, _differences(comparisons), strict=True):
        signature = comparison.signature
        scores = enrichment.scores(signature.statistics)
        p_values = np.where(signature.is_tested and can_test, scores.p_values, np.nan)
        rates = np.maximum(q_values(p_values), difference)
        if signature.replicates:
            noise = noise_of(signature.replicates)
            of_samples = enrichment.against_replicates(signature.statistics, scores.effects, noise)
            rates = np.maximum(rates, q_values(np.where(np.isnan(p_values), np.nan, of_samples)))
        has_enough, called = scores.targets >= FEWEST_TARGETS, rates <= FALSE_DISCOVERY_RATE
        order = np.lexsort([-np.abs(scores.effects), ~has_enough])
        leading = order[(called[order] | (np.arange(len(order)) < LEADING)) & (scores.targets[order] > 0)]
        enough = -ndtri(FALSE_DISCOVERY_RATE / 2 / max(has_enough.sum(), 1))
        explained = explained_by(
            enrichment.weights, scores.responses, scores.effects, leading, called, enough
        )
        rankings.append(Ranking(comparison, scores, order, p_values, rates, leading, explained))
    return rankings


def _differences(comparisons: list[Comparison]) -> np.ndarray:
    """Simes' test over the genes of each comparison, adjusted over all the comparisons of the data set.

    Genes move together, so in any few samples some regulon stands out. Only replicates show if that means anything.
    """
    each = [one.signature.q_values for one in comparisons]
    p_values = np.array([np.nan if one is None else np.nanmin(one, initial=1) for one in each])
    allowances = np.array([one.allowance for one in comparisons]) * ~np.isnan(p_values)
    if not allowances.any():
        return allowances
    return np.nan_to_num(q_values(p_values * allowances[allowances > 0].mean() / allowances.clip(min=1e-12)))
