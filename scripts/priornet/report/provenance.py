"""What a result was made from."""

import json
import platform
import re
from importlib.metadata import version
from pathlib import Path

from priornet import __version__
from priornet.runtime.records import checksum
from priornet.sources.catalogue import CATALOGUE

RECORD = r"resources/downloads/.*\.json"


def provenance(paths: list[str]) -> list[dict[str, str]]:
    """A row for each input: the record that its download left, or else its checksum."""
    return [
        _record(path)
        if re.fullmatch(RECORD, path)
        else {"file": path, "date": "", "credit": "", "sha256": checksum(path)}
        for path in paths
    ]


def _record(path: str) -> dict[str, str]:
    """With the terms as they are known now, which may be more than when it was downloaded."""
    record = json.loads(Path(path).read_bytes())
    return record | {"credit": CATALOGUE[record["file"]].credit}


def versions() -> dict[str, str]:
    """Of the programs that the results depend on."""
    names = ("numpy", "numba", "scipy", "pandas", "scikit-learn", "igraph", "snakemake")
    return {
        "priornet": __version__,
        "Python": platform.python_version(),
        **{name: version(name) for name in names},
    }
