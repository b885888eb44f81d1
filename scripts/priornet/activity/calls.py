"""Each comparison's ranking of the regulators, and which of them are called."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import ndtri

from priornet.activity.comparisons import Comparison
from priornet.activity.enrichment import FEWEST_TARGETS, Enrichment, Scores
from priornet.activity.overlap import explained_by
from priornet.activity.targets import Targets
from priornet.model.false_discoveries import FALSE_DISCOVERY_RATE, q_values
from priornet.model.signature import Signature

LEADING = 10
"""Regulators of each comparison that are described even if they are not called."""


@dataclass(frozen=True)
class Ranking:
    """The arrays have an entry for every regulator."""

    comparison: Comparison
    scores: Scores
    effects: np.ndarray
    """Those of the scores, or of the learned ranking."""
    targets: np.ndarray
    order: np.ndarray
    """The likeliest driver first."""
    p_values: np.ndarray
    """Against other genes. NaN for no test."""
    q_values: np.ndarray
    """The largest of three: against other genes, against the replicates, and that the samples differ at all."""
    leading: np.ndarray
    """The calls and the first few, in order."""
    explained_by: np.ndarray

    @property
    def is_called(self) -> np.ndarray:
        return self.q_values <= FALSE_DISCOVERY_RATE


def best_first(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Regulators with too few targets come after all the others."""
    return np.lexsort([-scores, targets < FEWEST_TARGETS])


def rank_regulators(
    comparisons: list[Comparison], targets: Targets, enrichment: Enrichment, can_test: bool
) -> list[Ranking]:
    each = [enrichment.scores(one.signature.statistics) for one in comparisons]
    effects, pattern = _effects(comparisons, each, targets), targets.weights.astype(bool).astype(np.float32).T
    noise_of = lru_cache(1)(enrichment.replicate_noise)

    def against_replicates(signature: Signature, scores: Scores) -> np.ndarray | None:
        if not signature.replicates:
            return None
        p_values = enrichment.against_replicates(
            signature.statistics, scores.effects, noise_of(signature.replicates)
        )
        # One changed regulon shows in all that overlap it, and these must not lower the bar for the rest.
        return q_values(np.where(np.isnan(scores.p_values), np.nan, p_values), "by")

    of_samples = [
        against_replicates(one.signature, scores) for one, scores in zip(comparisons, each, strict=True)
    ]
    rankings = []
    for i, difference in enumerate(_differences(comparisons, of_samples)):
        comparison, scores, replicated = comparisons[i], each[i], of_samples[i]
        # Targets that moved one way cannot vouch for a ranking that says the other.
        p_values = np.maximum(scores.p_values, scores.effects * effects[i] < 0)
        p_values = np.where(comparison.signature.is_tested and can_test, p_values, np.nan)
        rates = np.maximum(
            q_values(p_values), difference if replicated is None else np.maximum(replicated, difference)
        )
        counts = (pattern @ ~np.isnan(comparison.signature.statistics)).astype(int)
        order, called = best_first(np.abs(effects[i]), counts), rates <= FALSE_DISCOVERY_RATE
        leading = order[(called[order] | (np.arange(len(order)) < LEADING)) & (counts[order] > 0)]
        enough = -ndtri(FALSE_DISCOVERY_RATE / 2 / max((scores.targets >= FEWEST_TARGETS).sum(), 1))
        explained = explained_by(
            enrichment.weights, scores.responses, scores.effects, leading, called, enough
        )
        rankings.append(
            Ranking(comparison, scores, effects[i], counts, order, p_values, rates, leading, explained)
        )
    return rankings


def _effects(comparisons: list[Comparison], each: list[Scores], targets: Targets) -> np.ndarray:
    """(comparisons, regulators): those of the learned ranking where there is one, and else each regulon's own."""
    own = np.array([one.effects for one in each])
    if not (targets.atlas and each):
        return own
    ranked, curated = targets.ranked_as >= 0, np.zeros((len(each), len(targets.atlas.names)))
    curated[:, targets.ranked_as[ranked]] = [one.tested_effects[ranked] for one in each]
    learned = targets.atlas.ranker.effects([one.signature.statistics for one in comparisons], curated)
    return np.where(ranked, learned[:, targets.ranked_as], own)


def _differences(comparisons: list[Comparison], of_regulons: list[np.ndarray | None]) -> np.ndarray:
    """The q-values that the samples differ at all, over the data set's comparisons; 0 where that cannot be checked.

    Genes move together, so in any few samples some regulon stands out. Only replicates show if that means anything.
    The least q-value of the genes, or of the regulons, is Simes' test, and each has half the allowance.
    """

    def simes(*families: np.ndarray | None) -> float:
        least = [np.nanmin(rates, initial=1) for rates in families if rates is not None]
        return min(least) * len(least) if least else np.nan

    p_values = np.array(
        [simes(one.signature.q_values, own) for one, own in zip(comparisons, of_regulons, strict=True)]
    )
    allowances = np.array([one.allowance for one in comparisons]) * ~np.isnan(p_values)
    if not allowances.any():
        return allowances
    return np.nan_to_num(q_values(p_values * allowances[allowances > 0].mean() / allowances.clip(min=1e-12)))
