"""A digest of the library code that a module or script runs, so that edits make its results stale."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

LIBRARY = Path(__file__).parents[1]
IMPORT = re.compile(r"^\s*from priornet((?:\.\w+)*) import (\([^)]*\)|.*)", re.MULTILINE)


def module_file(module: str) -> Path:
    return LIBRARY.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _imported_files(file: Path) -> list[Path]:
    found = []
    for package, names in IMPORT.findall(file.read_text(encoding="utf-8")):
        modules = [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
        found += [module_file(f"priornet{module}") for module in modules]
    return [path for path in found if path.is_file()]


@cache
def fingerprint(*files: Path) -> str:
    """Covers the files and every library module that they import, directly or not."""
    reached, pending = set(files), list(files)
    while pending:
        new = set(_imported_files(pending.pop())) - reached
        reached |= new
        pending += new
    digests = sorted(sha256(file.read_bytes()).digest() for file in reached)
    return sha256(b"".join(digests)).hexdigest()[:16]
