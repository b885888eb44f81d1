"""How well scores name the true regulator of each experiment."""

import numpy as np
import pandas as pd

from priornet.assess.curves import Curve

FIRST = 10


def driver_measures(scores: pd.DataFrame, answers: pd.Series, directions: pd.Series) -> dict[str, float]:
    """`scores` are experiments x candidates, and count by their size. Tied candidates share their mean rank."""
    ranks = scores.abs().fillna(-1).rank(axis=1, ascending=False)
    own = np.arange(len(answers)), scores.columns.get_indexer(answers)
    rank = pd.Series(ranks.to_numpy()[own], answers.to_numpy())
    is_right = np.sign(scores.to_numpy()[own]) == directions.to_numpy()
    aurocs = [Curve.of((answers == tf).to_numpy(), -ranks[tf].to_numpy()).auroc() for tf in answers.unique()]
    return {
        "experiments": len(answers),
        "mrr": (1 / rank).groupby(level=0).mean().mean(),
        "in_first_ten": (rank <= FIRST).mean(),
        "median_rank": rank.median(),
        "auroc": float(np.mean(aurocs)),
        "direction_right": is_right[rank <= FIRST].mean()
        if (rank <= FIRST).any() and (scores < 0).any(axis=None)
        else np.nan,
    }
