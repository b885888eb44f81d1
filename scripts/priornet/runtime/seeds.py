"""Random numbers that depend on the seed and a name, never on the order of work."""

from hashlib import sha256

import numpy as np


def _digest(*parts: object) -> bytes:
    return sha256("\t".join(map(str, parts)).encode()).digest()[:16]


def generator(seed: int, *names: object) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(_digest(seed, *names)))


def kernel_state(seed: int, *names: object) -> np.ndarray:
    """The state of the generator that compiled code draws from."""
    return np.array([int.from_bytes(_digest(seed, *names)[:8])], np.uint64)
