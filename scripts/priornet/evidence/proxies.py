"""Whether a regulator drives the genes that depend on it, or only stands in for a hidden cause of them all.

Targets carry noise of their own, so a true driver fits their consensus clearly better than any of them does.
A stand-in is one more member of the group.
"""

import numpy as np

from priornet.design.innovations import Innovations

CLEAR_LEAD, STEEPNESS = 1.5, 10
"""In signal-to-noise over the runner-up. The best member of a group with no driver rarely leads by 1.3."""
MOST_SHARE = 0.97
"""A driver that is measured with much noise has no lead either."""
LIKELY = 0.3
FEWEST_FOR_CONSENSUS = 2
OWN_DOUBT, SHARED_DOUBT = 4, 20
"""In targets: the weight of the other regulators' verdict on one, and that of "no stand-ins" on all."""
REGULATORS_AT_ONCE = 200


def stand_in_chances(
    innovations: Innovations, regulators: np.ndarray, targets: np.ndarray, dependent: np.ndarray
) -> np.ndarray:
    """For each regulator, from the probabilities (targets, regulators) that a target depends on it."""
    weights = np.where(dependent > LIKELY, dependent, 0)
    told = np.maximum(weights.sum(axis=0) - FEWEST_FOR_CONSENSUS, 0)
    chances, busy = np.zeros(len(regulators)), np.flatnonzero(told)
    for slots in np.array_split(busy, len(busy) // REGULATORS_AT_ONCE + 1):
        leads = _leads(innovations, regulators[slots], targets, weights[:, slots])
        chances[slots] = 1 / (1 + (leads / CLEAR_LEAD) ** STEEPNESS)
    usual = told @ chances / (told.sum() + SHARED_DOUBT)
    return MOST_SHARE * (told * chances + OWN_DOUBT * usual) / (told + OWN_DOUBT)


def _leads(
    innovations: Innovations, regulators: np.ndarray, targets: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    responses = innovations.new[targets]
    signed = weights * np.sign(responses @ innovations.past[regulators].T)
    consensus = signed.T @ responses
    products = innovations.past @ consensus.T
    squares = np.tile(np.square(consensus).sum(axis=1), (len(products), 1))
    # A target is compared with the consensus of the others.
    products[targets] -= signed * np.einsum("ij,ij->i", responses, innovations.past[targets])[:, None]
    squares[targets] += signed * (signed - 2 * responses @ consensus.T)
    explained = (np.square(products) / np.maximum(squares, 1e-9)).clip(1e-9, 1 - 1e-9)
    signal = np.sqrt(explained / (1 - explained))
    own = regulators, np.arange(len(regulators))
    leaders = signal[own]
    signal[own] = 0
    return leaders / signal.max(axis=0)
