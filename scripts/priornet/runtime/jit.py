"""How the hot loops are compiled, and where the machine code is kept."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic

from priornet.runtime.fingerprint import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered for SIMD, but infinities keep their meaning: priors of 0 and 1 rely on them.
_OPTIONS: dict[str, Any] = {
    "no_cfunc_wrapper": True,
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract"},
}


def inner(function: Function) -> Function:
    """Compile a function that only kernels call."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
    return cast(Function, numba.njit(function, **options))


def inline(function: Function) -> Function:
    """As `inner`, for the hottest functions. They cannot make arrays, and so count no references."""
    options: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": True, "_nrt": False}
    return cast(Function, numba.njit(function, **options))


def kernel(function: Function) -> Function:
    """Compile a function on first use, and keep it on disk.

    numba notices edits only in the kernel's own file. A cache folder for each state of the code also covers
    the functions that it calls, and works when the package itself is read-only.
    """
    root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("priornet"))
    config: Any = numba.config
    usual = config.CACHE_DIR
    config.CACHE_DIR = str(root / fingerprint(Path(function.__code__.co_filename)))
    try:
        return cast(Function, numba.njit(function, cache=True, **_OPTIONS))
    finally:
        config.CACHE_DIR = usual


@intrinsic
def _population_count(context: Any, word: Any) -> Any:
    return numba.int64(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


# One instruction each, on 64-bit words. The lowest set bit of 0 is 64.
lowest_bit = cast(Callable[[Any], int], trailing_zeros)
count_bits = cast(Callable[[Any], int], _population_count)


@inline
def next_random(state: np.ndarray) -> int:
    """63 bits from a SplitMix64 generator, whose one-word state inlines where numpy's generators cannot."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (state[0] ^ state[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(1)))


@inline
def uniform(state: np.ndarray) -> float:
    return (next_random(state) >> 10) * 2.0**-53
