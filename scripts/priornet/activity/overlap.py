"""Regulons overlap: which regulators add nothing to a better one."""

import numpy as np
from scipy import sparse

ACCOUNTED_FOR = 0.5
"""The share of a regulator's score that another's targets must carry to explain it."""


def explained_by(
    weights: sparse.csr_array,
    responses: np.ndarray,
    effects: np.ndarray,
    leading: np.ndarray,
    called: np.ndarray,
    enough: float,
) -> np.ndarray:
    """For each regulator, the better one that explains it, or -1. `leading` are those to judge, best first.

    One stays a finding if the targets that it has to itself reach the effect `enough`. Only a call explains a call.
    """
    own = weights[leading]
    parts, pattern = own * responses, own.astype(bool).astype(float)
    squares = own.power(2)
    totals, lengths = parts.sum(axis=1), squares.sum(axis=1)
    shared = (parts @ pattern.T).toarray() / np.where(totals, totals, np.inf)[:, None]
    left = np.maximum(1 - (squares @ pattern.T).toarray() / lengths[:, None], 1e-9)
    by_itself = np.abs(effects[leading, None]) * np.maximum(1 - shared - 1e-6, 0) / np.sqrt(left)
    is_call = called[leading]
    explains = (shared >= ACCOUNTED_FOR) & (by_itself < enough) & (is_call >= is_call[:, None])
    found, findings = np.full(len(effects), -1), np.zeros(len(leading), bool)
    for place, regulator in enumerate(leading):
        if len(better := np.flatnonzero(explains[place] & findings)):
            found[regulator] = leading[better[0]]
        else:
            findings[place] = True
    return found
