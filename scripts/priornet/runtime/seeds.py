"""Random numbers that depend on the seed and a name, never on the order of work."""

from hashlib import sha256

import numpy as np


def generator(seed: int, *names: object) -> np.random.Generator:
    digest = sha256("\t".join(map(str, (seed, *names))).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest[:16]))


def kernel_state(seed: int, *names: object) -> np.ndarray:
    """The state of the generator that compiled code draws from."""
    return generator(seed, *names).integers(0, 2**64, (1,), np.uint64)
