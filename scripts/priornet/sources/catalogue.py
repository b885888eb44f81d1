"""Every file that priornet can download: its address, checksum and credit."""

import csv
import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    resource: str
    file: str
    sha256: str
    """Empty for a provider's current file, which changes."""
    bytes: str
    url: str
    credit: str

    @property
    def key(self) -> str:
        return f"{self.resource}/{self.file}"


with Path(__file__).with_suffix(".tsv").open(encoding="utf-8") as _rows:
    CATALOGUE = {
        entry.key: entry for entry in (Entry(**row) for row in csv.DictReader(_rows, delimiter="\t"))
    }


def files_of(resource: str) -> list[str]:
    return [key for key, entry in CATALOGUE.items() if entry.resource == resource]


def chosen_mirror(configured: str | None) -> str | None:
    return configured or os.environ.get("PRIORNET_MIRROR") or None


def mirror_folder(mirror: str | None) -> Path | None:
    """None if there is no mirror, or if it is a server."""
    if mirror is None or mirror.startswith(("http://", "https://")):
        return None
    return Path(mirror.removeprefix("file://")).expanduser()
