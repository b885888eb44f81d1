"""The candidates that a target's regression looks at."""

import numpy as np

from priornet.model.ranking import OfRows, best_few, best_first, by_size


def shortlist(candidates: np.ndarray, prior: np.ndarray, correlate: OfRows, length: int) -> np.ndarray:
    """The best candidates by prior, then by absolute correlation. A prior of 0 rules a candidate out."""
    keys: list[OfRows] = [prior.take, by_size(correlate)]
    listed = np.sort(best_few(np.flatnonzero(candidates & (prior > 0)), keys, length))
    return listed[best_first([key(listed) for key in keys])]
