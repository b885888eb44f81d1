"""Profiles as vectors along the last axis."""

import numpy as np


def standardise(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row centred and of unit length, and the length that it had."""
    centred = np.ascontiguousarray(values - values.mean(axis=-1, keepdims=True))
    length = np.sqrt(np.einsum("...i,...i", centred, centred))
    centred /= np.where(length > 0, length, 1)[..., None]
    return centred, length


def z_scores(values: np.ndarray) -> np.ndarray:
    return standardise(values)[0] * np.sqrt(values.shape[-1])


def orthonormal(vectors: np.ndarray) -> np.ndarray:
    """Rows that span the same space."""
    sizes, mixes = np.linalg.eigh(vectors @ vectors.T)
    kept = sizes > 1e-10 * sizes.max(initial=0)
    return (mixes[:, kept] / np.sqrt(sizes[kept])).T @ vectors


def without(values: np.ndarray, covariates: np.ndarray) -> np.ndarray:
    """What the covariates leave of each row. The rows keep their means."""
    if not len(covariates):
        return values
    basis = orthonormal(standardise(covariates)[0])
    return values - values @ basis.T @ basis


def evenly(items: np.ndarray, most: int) -> np.ndarray:
    """A sample that no seed decides, so that what is learned from it is the same in every run."""
    return items if len(items) <= most else items[np.arange(most) * len(items) // most]


def in_slots(values: np.ndarray, slots: np.ndarray, length: int) -> np.ndarray:
    """The last axis spread over these places of a longer one, with 0 between them."""
    full = np.zeros((*values.shape[:-1], length))
    full[..., slots] = values
    return full
