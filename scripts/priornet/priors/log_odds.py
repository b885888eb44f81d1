"""Between probabilities and log-odds, without the time that importing scipy would add to every job."""

from typing import Any

import numpy as np


def logit(probability: Any) -> np.ndarray:
    """0 and 1 become infinite."""
    with np.errstate(divide="ignore"):
        return np.log(probability) - np.log1p(-probability)


def expit(log_odds: Any) -> np.ndarray:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-log_odds))
