"""What a result was made from."""

import hashlib
import json
import platform
import re
from importlib.metadata import version
from pathlib import Path

from priornet import __version__

RECORD = r"resources/downloads/.*\.json"


def provenance(paths: list[str]) -> list[dict[str, str]]:
    """A row for each input: the record that its download left, or else its checksum."""
    return [
        json.loads(Path(path).read_bytes()) if re.fullmatch(RECORD, path) else _checksum(path)
        for path in paths
    ]


def _checksum(path: str) -> dict[str, str]:
    with Path(path).open("rb") as file:
        return {
            "file": path,
            "date": "",
            "credit": "",
            "sha256": hashlib.file_digest(file, "sha256").hexdigest(),
        }


def versions() -> dict[str, str]:
    """Of the programs that the results depend on."""
    names = ("numpy", "numba", "scipy", "pandas", "scikit-learn", "igraph", "snakemake")
    return {
        "priornet": __version__,
        "Python": platform.python_version(),
        **{name: version(name) for name in names},
    }
