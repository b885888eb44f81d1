"""How the hot loops are compiled, and where the machine code is kept."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.cpython.unsafe.numbers import trailing_zeros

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


# One instruction. The lowest set bit of 0 is 64.
lowest_bit = cast(Callable[[Any], int], trailing_zeros)
