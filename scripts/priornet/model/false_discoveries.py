"""False discovery rates."""

from typing import Literal

import numpy as np

FALSE_DISCOVERY_RATE = 0.05
"""At which a regulator is called."""


def q_values(p_values: np.ndarray, method: Literal["bh", "by"] = "bh") -> np.ndarray:
    """Benjamini and Hochberg's, or Benjamini and Yekutieli's stricter ones. NaN stands for no test."""
    # scipy.stats has them too, but takes longer to import than a small data set does to analyse.
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    rates, found = p_values[order] * len(order) / np.arange(1, len(order) + 1), p_values.copy()
    if method == "by":
        rates *= (1 / np.arange(1, len(order) + 1)).sum()
    found[order] = np.minimum.accumulate(rates[::-1])[::-1].clip(max=1)
    return found
