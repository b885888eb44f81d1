"""Regulons overlap: which regulators add nothing to a better one."""

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from priornet.model.false_discoveries import FALSE_DISCOVERY_RATE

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

    A target is shared if both would move it the same way. A regulator stays a finding if the targets that it has to
    itself reach the effect `enough`. Only a call explains a call.
    """
    own, sizes = weights[leading], np.abs(effects[leading, None])
    genes, columns = np.unique(own.indices, return_inverse=True)
    rows = np.repeat(np.arange(len(leading)), np.diff(own.indptr))
    expected = own.data * np.sign(effects[leading])[rows]

    def by_way(values: np.ndarray) -> sparse.csr_array:
        """With a column for each gene's rise, and one for its fall."""
        return sparse.csr_array(
            (values, 2 * columns + (expected < 0), own.indptr), (len(leading), 2 * len(genes))
        )

    def shares(values: np.ndarray) -> np.ndarray:
        totals = np.bincount(rows, values, len(leading))
        return (by_way(values) @ by_way(np.abs(np.sign(expected))).T).toarray() / np.where(
            totals > 0, totals, np.inf
        )[:, None]

    shared, left = shares(expected * responses[own.indices]), np.maximum(1 - shares(expected**2), 1e-9)
    by_itself = sizes * np.maximum(1 - shared - 1e-6, 0) / np.sqrt(left)
    # An effect that would not be called even as the only test may be chance, and its shares are noise.
    is_call, has_score = called[leading], sizes >= -ndtri(FALSE_DISCOVERY_RATE / 2)
    explains = (
        (shared >= ACCOUNTED_FOR)
        & (by_itself < enough)
        & (is_call >= is_call[:, None])
        & has_score
        & has_score.T
    )
    found, findings = np.full(len(effects), -1), np.zeros(len(leading), bool)
    for place, regulator in enumerate(leading):
        if len(better := np.flatnonzero(explains[place] & findings)):
            found[regulator] = leading[better[0]]
        else:
            findings[place] = True
    return found
