"""What is slow to make and the same for everyone, in one folder that all runs and the API share."""

import fcntl
import os
import pickle
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import platformdirs

from priornet.runtime.files import load, save
from priornet.runtime.fingerprint import fingerprint, module_file
from priornet.runtime.logs import log

Value = TypeVar("Value")


def cache_folder() -> Path:
    return Path(os.environ.get("PRIORNET_CACHE") or platformdirs.user_cache_dir("priornet")).expanduser()


@contextmanager
def one_at_a_time(path: Path) -> Iterator[None]:
    """Waits for whoever is making this file. The lock ends with its process, however that ends."""
    with ExitStack() as stack:
        with suppress(OSError):  # without locks the work is only done twice
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = stack.enter_context(path.with_name(f".{path.name}.lock").open("a"))
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                log.info("Waiting for another run, which is making %s.", path)
                fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def cache_path(name: str, module: str, inputs: object, suffix: str) -> Path:
    """Another for each state of the inputs, of the module's code, and of the libraries that store the result."""
    key = inputs, fingerprint(module_file(module)), [version(one) for one in ("numpy", "pandas", "scipy")]
    return cache_folder() / "made" / sha256(repr(key).encode()).hexdigest()[:16] / f"{name}{suffix}"


def cached(name: str, module: str, inputs: object, make: Callable[[], Value]) -> Value:
    path = cache_path(name, module, inputs, ".pickle")
    with one_at_a_time(path):
        with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
            return load(path)
        value = make()
        try:
            save(path, value)
        except OSError as error:
            log.warning(
                "%s cannot be kept (%s). Set PRIORNET_CACHE to a writable folder.", path, error.strerror
            )
        return value
