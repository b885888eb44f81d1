"""Whether a regulator drives the genes that depend on it, or only stands in for a hidden cause of them all.

Targets carry noise of their own, so a true driver fits their consensus clearly better than any of them does.
A stand-in is one more member of the group.
"""

import numpy as np

from priornet.design.adjusted import Adjusted
from priornet.design.innovations import Innovations
from priornet.model.dataset import Dataset

CLEAR_LEAD = 2.0
"""In signal-to-noise over the runner-up. The best member of a group with no driver leads by little more than 1."""
DOUBT = 20
"""In targets: the weight of the other regulators' verdict on one, and that of "no stand-ins" on all."""
REGULATORS_AT_ONCE = 200


def stand_in_chances(
    data: Dataset, adjusted: Adjusted, targets: np.ndarray, dependent: np.ndarray
) -> np.ndarray:
    """For each regulator, from the probabilities (targets, regulators) that a target depends on it."""
    innovations, regulators = Innovations.of(adjusted.levels, data.experiment), data.regulators
    weights = np.where(dependent > 0.5, dependent, 0)
    told = np.maximum(
        weights.sum(axis=0) - 2, 0
    )  # with two targets, the consensus of the others is a single gene
    chances, busy = np.zeros(len(regulators)), np.flatnonzero(told)
    for slots in np.array_split(busy, len(busy) // REGULATORS_AT_ONCE + 1):
        leads = _leads(innovations, adjusted.reliability, regulators[slots], targets, weights[:, slots])
        chances[slots] = np.interp(leads, [1, CLEAR_LEAD], [1, 0])
    usual = told @ chances / (told.sum() + DOUBT)
    return (told * chances + DOUBT * usual) / (told + DOUBT)


def _leads(
    innovations: Innovations,
    reliability: np.ndarray,
    regulators: np.ndarray,
    targets: np.ndarray,
    weights: np.ndarray,
) -> np.ndarray:
    responses = innovations.new[targets]
    signed = weights * np.sign(responses @ innovations.past[regulators].T)
    consensus = signed.T @ responses
    products = innovations.past @ consensus.T
    squares = np.tile(np.square(consensus).sum(axis=1), (len(products), 1))
    # A target is compared with the consensus of the others.
    products[targets] -= signed * np.einsum("ij,ij->i", responses, innovations.past[targets])[:, None]
    squares[targets] += signed * (signed - 2 * responses @ consensus.T)
    # Counting noise is allowed for, or the best-counted gene would lead.
    explained = (np.square(products) / np.maximum(squares * reliability[:, None], 1e-9)).clip(1e-9, 1 - 1e-9)
    signal = np.sqrt(explained / (1 - explained))
    own = regulators, np.arange(len(regulators))
    leaders = signal[own]
    signal[own] = 0
    return leaders / signal.max(axis=0)
