"""The regulators that drive a whole data set, from the rankings of all its comparisons."""

from dataclasses import dataclass

import numpy as np

from priornet.activity.calls import Ranking, best_first
from priornet.model.false_discoveries import FALSE_DISCOVERY_RATE, q_values
from priornet.model.signature import Signature


@dataclass(frozen=True)
class Drivers:
    """Each array has an entry for every regulator."""

    scores: np.ndarray
    """How many times as much its targets change as other genes like them, in variance."""
    q_values: np.ndarray
    targets: np.ndarray
    explained_by: np.ndarray
    order: np.ndarray

    @classmethod
    def of(cls, rankings: list[Ranking]) -> "Drivers":
        """A comparison counts by how much changes in it. With only one, this is its own ranking."""
        shares = np.array([_amount_of_change(one.comparison.signature) for one in rankings])
        parts = np.array([one.effects**2 for one in rankings]) * (shares / shares.sum())[:, None]
        scores, targets = parts.sum(axis=0), np.max([one.targets for one in rankings], axis=0)
        order = best_first(scores, targets)
        place, every = np.argsort(order), np.arange(len(order))
        better = np.array([one.explained_by for one in rankings])[parts.argmax(axis=0), every]
        rates = _in_any(rankings)
        is_better = (
            (better >= 0)
            & (place[better] < place)
            & ~(rates[better] > np.maximum(rates, FALSE_DISCOVERY_RATE))
        )
        return cls(scores, rates, targets, np.where(is_better, better, -1), order)

    @classmethod
    def untested(cls, activities: np.ndarray, targets: np.ndarray) -> "Drivers":
        """Where nothing tells the samples apart: by the variance of their activities."""
        scores, count = activities.var(axis=1, dtype=float), len(targets)
        order = best_first(scores, targets)
        return cls(scores, np.full(count, np.nan), targets, np.full(count, -1), order)


def _amount_of_change(signature: Signature) -> float:
    squares = np.square(signature.statistics[~np.isnan(signature.statistics)])
    if not len(squares) or np.isnan(signature.changes).all():  # the scale of bare statistics is not known
        return 1.0
    return max(squares.mean() - bool(signature.replicates), 1e-3)


def _in_any(rankings: list[Ranking]) -> np.ndarray:
    """Q-values for changing in some comparison, by Simes' rule with each comparison's allowance."""
    tested = [one for one in rankings if not np.isnan(one.p_values).all()]
    if not tested:
        return rankings[0].q_values
    allowances = np.array([one.comparison.allowance for one in tested])
    p_values = np.array([one.p_values for one in tested]) * (allowances.sum() / allowances)[:, None]
    combined = np.fmin.reduce(np.sort(p_values, axis=0) / np.arange(1, len(tested) + 1)[:, None])
    # No driver is surer than its surest comparison, in which the samples must differ.
    return np.maximum(q_values(combined), np.fmin.reduce([one.q_values for one in tested]))
