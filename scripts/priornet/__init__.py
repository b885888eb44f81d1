"""Gene regulatory networks from expression data and prior knowledge."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from priornet.runtime.errors import InputError

if TYPE_CHECKING:
    from priornet.api import activities, drivers, infer

__all__ = ["InputError", "activities", "drivers", "infer"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # Every job imports this package, and most of them never need pandas.
    if name in ("activities", "drivers", "infer"):
        return getattr(import_module("priornet.api"), name)
    raise AttributeError(f"module 'priornet' has no attribute {name!r}")
