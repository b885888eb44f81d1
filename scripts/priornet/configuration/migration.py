"""Configs that were stored in an earlier format."""

from typing import Any

RENAMED_PARTS = {"activity": "coregulation", "doubt": "hidden-causes"}
"""Those that `without` took in format 1."""


def migrated(config: dict[str, Any]) -> dict[str, Any]:
    """Changes it in place. Whatever has the wrong shape is left for the config's model to refuse."""
    methods = config.get("methods")
    for options in methods.values() if isinstance(methods, dict) else ():
        if isinstance(options, dict) and isinstance(parts := options.get("without"), list):
            options["without"] = [RENAMED_PARTS.get(str(part), part) for part in parts]
    return config
